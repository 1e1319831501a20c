; The lanes are reversed, so the first is 3.
; RIGHT: 0x3

define <3 x i16> @f(<3 x i32> %v) {
  %e0 = extractelement <3 x i32> %v, i64 0
  %t0 = trunc i32 %e0 to i16
  %e1 = extractelement <3 x i32> %v, i64 1
  %t1 = trunc i32 %e1 to i16
  %e2 = extractelement <3 x i32> %v, i64 2
  %t2 = trunc i32 %e2 to i16
  %b0 = insertelement <3 x i16> poison, i16 %t2, i64 0
  %b1 = insertelement <3 x i16> %b0, i16 %t1, i64 1
  %r = insertelement <3 x i16> %b1, i16 %t0, i64 2
  ret <3 x i16> %r
}

define i64 @run() {
  %r = call <3 x i16> @f(<3 x i32> <i32 1, i32 2, i32 3>)
  %first = extractelement <3 x i16> %r, i64 0
  %bits = zext i16 %first to i64
  ret i64 %bits
}
