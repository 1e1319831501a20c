; The lanes that are not picked are poison.
; RIGHT: 0x200000001

define <2 x i32> @f(<2 x i32> %x, <2 x i32> %n) {
  %c = icmp ugt <2 x i32> %n, splat (i32 31)
  %s = shl <2 x i32> %x, %n
  %r = select <2 x i1> %c, <2 x i32> %x, <2 x i32> %s
  ret <2 x i32> %r
}

define i64 @run() {
  %r = call <2 x i32> @f(<2 x i32> <i32 1, i32 2>, <2 x i32> splat (i32 40))
  %bits = bitcast <2 x i32> %r to i64
  ret i64 %bits
}
