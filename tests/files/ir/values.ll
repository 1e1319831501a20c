; RUN: llc -mtriple=aarch64 -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc -mtriple=aarch64 -global-isel -start-before=irtranslator -stop-after=irtranslator -fp-contract=off
@text = constant [3 x i8] c"ab\00"
@other = alias i32 (i32, i32), ptr @integers
define i32 @integers(i32 %a, i32 %b) {
  %sum = add nuw nsw i32 %a, 7
  %both = call { i32, i1 } @llvm.smul.with.overflow.i32(i32 %sum, i32 %b)
  %product = extractvalue { i32, i1 } %both, 0
  %overflows = extractvalue { i32, i1 } %both, 1
  %zeros = call i32 @llvm.ctlz.i32(i32 %product, i1 true)
  %letter = load i8, ptr getelementptr (i8, ptr @text, i64 1)
  %wide = zext nneg i8 %letter to i32
  %chosen = select i1 %overflows, i32 %zeros, i32 %wide
  %frozen = freeze i32 %chosen
  %r = call i32 @other(i32 %frozen, i32 poison)
  ret i32 %r
}
define float @floats(<4 x float> %v, float %x, i32 %lane) {
  %w = insertelement <4 x float> %v, float 1.5, i32 %lane
  %s = shufflevector <4 x float> %w, <4 x float> splat (float 2.0), <4 x i32> <i32 0, i32 5, i32 poison, i32 1>
  %sum = call reassoc float @llvm.vector.reduce.fadd.v4f32(float %x, <4 x float> %s)
  %fused = call nnan float @llvm.fmuladd.f32(float %sum, float %x, float %x)
  %root = call fast float @llvm.sqrt.f32(float %fused)
  ret float %root
}
