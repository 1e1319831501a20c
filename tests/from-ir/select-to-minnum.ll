; A signalling NaN is not below 1.0, so the select gives 1.0.
; RIGHT: 0x3f800000

define float @f(float %x) {
  %c = fcmp olt float %x, 1.0
  %r = select i1 %c, float %x, float 1.0
  ret float %r
}

define i64 @run() {
  %r = call float @f(float 0x7FF4000000000000)
  %word = bitcast float %r to i32
  %bits = zext i32 %word to i64
  ret i64 %bits
}
