; The low half of the integer is 1.5.
; RIGHT: 0x40000000

define float @f(i64 %x) {
  %v = bitcast i64 %x to <2 x float>
  %low = extractelement <2 x float> %v, i64 0
  %high = extractelement <2 x float> %v, i64 1
  %sum = fadd float %low, %high
  %r = call float @llvm.ceil.f32(float %sum)
  ret float %r
}

define i64 @run() {
  %r = call float @f(i64 1069547520)
  %word = bitcast float %r to i32
  %bits = zext i32 %word to i64
  ret i64 %bits
}
