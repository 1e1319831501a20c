; 1 * 1 - 1 is 0.0, and its negation is -0.0.
; RIGHT: 0x80000000
define float @f(float %a, float %b, float %c) {
  %sum = call float @llvm.fma.f32(float %a, float %b, float %c)
  %r = fneg float %sum
  ret float %r
}

define i64 @run() {
  %r = call float @f(float 1.0, float 1.0, float -1.0)
  %word = bitcast float %r to i32
  %bits = zext i32 %word to i64
  ret i64 %bits
}
