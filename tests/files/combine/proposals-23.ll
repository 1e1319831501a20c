; Each proposal works on top of LLVM 23: poison stays poison, no flag is inherited, and CSE merges flags.
; RUN: gisel --llvm=23 -mtriple=aarch64 -start-before=irtranslator --proposals
; RUN: gisel --llvm=23 -mtriple=aarch64 -start-before=irtranslator --proposals -run-pass=cse
define i32 @flags(i32 %x, i32 %y) {
  %differ = xor i32 %x, %y
  %both = and i32 %x, %y
  %r = or disjoint i32 %differ, %both
  ret i32 %r
}

define float @twins(float %x, float %y) {
  %a = fadd nnan ninf float %x, %y
  %b = fadd nnan float %x, %y
  %r = fdiv float %a, %b
  ret float %r
}

define <4 x float> @lanes(float %x) {
  %r = insertelement <4 x float> poison, float %x, i32 1
  ret <4 x float> %r
}
