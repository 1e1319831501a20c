; The undef lane, with all its bits set, is -1.
; RIGHT: 0xffffffff

define i32 @f(<4 x i32> %v) {
  %a = shufflevector <4 x i32> %v, <4 x i32> poison, <3 x i32> <i32 0, i32 1, i32 2>
  %b = shufflevector <3 x i32> %a, <3 x i32> undef, <4 x i32> <i32 0, i32 1, i32 2, i32 3>
  %c = or <4 x i32> %b, %v
  %r = extractelement <4 x i32> %c, i64 3
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(<4 x i32> splat (i32 -1))
  %bits = zext i32 %r to i64
  ret i64 %bits
}
