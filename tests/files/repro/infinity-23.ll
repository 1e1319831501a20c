; llc-23 prints -inf and cannot read it, so the input has the bits and the checks have the word.
; RUN: gisel export --llvm=23 -mtriple=aarch64 -run-pass=legalizer
define float @f(float %x) {
  %r = fadd float %x, 0xFFF0000000000000
  ret float %r
}
