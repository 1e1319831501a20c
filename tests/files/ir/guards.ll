; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=arm64-apple-macos14 -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc -mtriple=aarch64-linux-android -global-isel -start-before=irtranslator -stop-after=irtranslator
declare void @use(ptr)

define i32 @buffer(i1 %early) ssp {
  %bytes = alloca [8 x i8]
  call void @use(ptr %bytes)
  br i1 %early, label %one, label %two
one:
  ret i32 1
two:
  ret i32 2
}

define void @too_small() ssp {
  %bytes = alloca [7 x i8]
  ret void
}

define void @address_taken() sspstrong {
  %word = alloca i32
  call void @use(ptr %word)
  ret void
}

; llc does not notice that its pass has run before.
define void @guarded_already() sspreq {
  %StackGuardSlot = alloca ptr
  call void @llvm.stackprotector(ptr null, ptr %StackGuardSlot)
  ret void
}
