; The first lane is 0. Only the second is poison.
; RIGHT: 0x0

define <2 x i32> @f(<2 x i32> %x) {
  %bits = and <2 x i32> %x, splat (i32 255)
  %r = lshr <2 x i32> %bits, <i32 8, i32 32>
  ret <2 x i32> %r
}

define i64 @run() {
  %r = call <2 x i32> @f(<2 x i32> splat (i32 -1))
  %first = extractelement <2 x i32> %r, i64 0
  %bits = zext i32 %first to i64
  ret i64 %bits
}
