; RUN: llc -mtriple=arm64-apple-macos14 -global-isel -start-before=irtranslator -stop-after=instruction-select
; The list starts at the registers that were saved, although Apple's own convention saves none.
define win64cc void @starts(ptr %list, [6 x i64] %named, ...) {
  call void @llvm.va_start.p0(ptr %list)
  ret void
}
