; The undef lane, with all its bits set, is -1.
; RIGHT: 0xffffffffffffffff

define <2 x i32> @f(<2 x i32> %v, <2 x i32> %ones) {
  %bits = bitcast <2 x i32> %v to i64
  %low = trunc i64 %bits to i32
  %a = insertelement <2 x i32> undef, i32 %low, i64 0
  %r = or <2 x i32> %a, %ones
  ret <2 x i32> %r
}

define i64 @run() {
  %r = call <2 x i32> @f(<2 x i32> <i32 1, i32 poison>, <2 x i32> splat (i32 -1))
  %bits = bitcast <2 x i32> %r to i64
  ret i64 %bits
}
