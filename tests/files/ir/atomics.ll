; RUN: llc -mtriple=aarch64-linux-gnu -O0 -global-isel -stop-after=irtranslator
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -mattr=+lse,+lse2 -global-isel -stop-after=irtranslator
define i8 @nand(ptr %p, i8 %x) {
  %old = atomicrmw nand ptr %p, i8 %x seq_cst
  ret i8 %old
}

define float @float(ptr %p, float %x) {
  %old = atomicrmw fadd ptr %p, float %x acquire
  store atomic float %old, ptr %p release, align 4
  ret float %old
}

define i128 @pair(ptr %p) {
  %old = load atomic i128, ptr %p seq_cst, align 16
  ret i128 %old
}

define { i64, i1 } @compare(ptr %p, i64 %old, i64 %new) {
  %pair = cmpxchg ptr %p, i64 %old, i64 %new acq_rel monotonic
  ret { i64, i1 } %pair
}
