; -0.0 is not below 0.0, so the select gives 0.0.
; RIGHT: 0x0

define float @f(float %x) {
  %c = fcmp ult float %x, 0.0
  %r = select i1 %c, float %x, float 0.0
  ret float %r
}

define i64 @run() {
  %r = call float @f(float -0.0)
  %word = bitcast float %r to i32
  %bits = zext i32 %word to i64
  ret i64 %bits
}
