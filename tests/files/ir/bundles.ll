; RUN: llc -mtriple=arm64e-apple-ios -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=arm64e-apple-ios -global-isel -start-before=irtranslator -stop-after=irtranslator
declare ptr @make()
declare ptr @objc_retainAutoreleasedReturnValue(ptr)

define void @signed(ptr %callee, i64 %address) {
  call void %callee() [ "ptrauth"(i32 0, i64 42) ]
  %blend = call i64 @llvm.ptrauth.blend(i64 %address, i64 7)
  tail call void %callee() [ "ptrauth"(i32 1, i64 %blend) ]
  ret void
}

define ptr @attached(ptr %callee) {
  call void %callee() [ "kcfi"(i32 1234) ]
  call void @llvm.assume(i1 true) [ "align"(ptr %callee, i64 16) ]
  %object = call ptr @make() [ "clang.arc.attachedcall"(ptr @objc_retainAutoreleasedReturnValue) ]
  ret ptr %object
}
