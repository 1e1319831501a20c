; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc -mtriple=arm64-apple-macos14 -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-pc-windows-msvc -global-isel -start-before=irtranslator -stop-after=irtranslator
declare void @takes(ptr, ...)

define void @starts(i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, [6 x double] %f, ...) {
  %list = alloca [32 x i8]
  call void @llvm.va_start.p0(ptr %list)
  call void (ptr, ...) @takes(ptr %list, double 1.0, i8 2, i128 3)
  call void @llvm.va_end.p0(ptr %list)
  ret void
}
