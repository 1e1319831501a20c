; A float zero is stored from the zero register, unless the offset is a register.
; RUN: llc --llvm=23 -mtriple=aarch64 -global-isel -start-before=irtranslator -stop-after=instruction-select
define void @zeros(ptr %p, ptr %q, i64 %i) {
  store float 0.0, ptr %p
  %before = getelementptr double, ptr %q, i64 -1
  store double 0.0, ptr %before
  %at = getelementptr float, ptr %q, i64 %i
  store float 0.0, ptr %at
  ret void
}
