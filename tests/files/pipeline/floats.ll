; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=regbankselect
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=regbankselect
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize

define float @constants(float %x, double %y) {
  %short = fadd float %x, 1.5
  %long = fmul float %short, 0xBFB99999A0000000
  %pooled = fadd double %y, 0.1
  %narrow = fptrunc double %pooled to float
  %r = call float @llvm.fma.f32(float %long, float %narrow, float %x)
  ret float %r
}

define i32 @rounded(double %x, double %y) {
  %unordered = fcmp ueq double %x, %y
  %chosen = select i1 %unordered, double 0.0, double %y
  %floor = call double @llvm.floor.f64(double %chosen)
  %r = fptosi double %floor to i32
  ret i32 %r
}

define float @loaded_where_it_is_used(ptr %p, i32 %bits) {
  %x = load i32, ptr %p
  %converted = sitofp i32 %x to float
  %cast = bitcast i32 %bits to float
  %r = fdiv float %converted, %cast
  ret float %r
}

define fp128 @quad_zero() {
  ret fp128 0xL00000000000000000000000000000000
}

define <2 x i32> @rounded_lanes(<2 x float> %x) {
  %ceiling = call <2 x float> @llvm.ceil.v2f32(<2 x float> %x)
  %r = fptosi <2 x float> %ceiling to <2 x i32>
  ret <2 x i32> %r
}
