; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize
; RUN: llc -global-isel -global-isel-abort=2 -start-before=irtranslator -mtriple=arm64-apple-macosx -stop-after=instruction-select
; RUN: llc --llvm=23 -global-isel -global-isel-abort=2 -start-before=irtranslator -mtriple=arm64-apple-macosx -stop-after=instruction-select
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -code-model=large -stop-after=instruction-select
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -code-model=large -stop-after=instruction-select

@table = dso_local global [64 x i32] zeroinitializer, align 4
@elsewhere = external global i64

define i64 @modes(ptr %p, i64 %i, i32 %j) {
  %a = getelementptr i64, ptr %p, i64 %i
  %b = getelementptr i16, ptr %p, i32 %j
  %c = getelementptr i8, ptr %p, i64 -3
  %d = getelementptr i64, ptr %p, i64 4095
  %x = load i64, ptr %a
  %y = load i16, ptr %b
  %wide = sext i16 %y to i64
  %byte = trunc i64 %x to i8
  store i8 %byte, ptr %c
  store i64 0, ptr %d
  ret i64 %wide
}

define i32 @globals(i64 %x) {
  store i64 %x, ptr @elsewhere
  %r = load i32, ptr getelementptr (i32, ptr @table, i64 3)
  ret i32 %r
}

define void @merged_constants(ptr %p) {
  %q = getelementptr i16, ptr %p, i64 1
  store i16 1, ptr %p
  store i16 2, ptr %q
  ret void
}

define void @merged_pieces(ptr %p, i16 %x) {
  %low = trunc i16 %x to i8
  %shifted = lshr i16 %x, 8
  %high = trunc i16 %shifted to i8
  %q = getelementptr i8, ptr %p, i64 1
  store i8 %low, ptr %p
  store i8 %high, ptr %q
  ret void
}

define i32 @atomics(ptr %p, i32 %x) "target-features"="+lse" {
  %seen = load atomic i32, ptr %p acquire, align 4
  %old = atomicrmw and ptr %p, i32 %x seq_cst
  %pair = cmpxchg ptr %p, i32 %seen, i32 %old acq_rel monotonic
  fence release
  %r = extractvalue { i32, i1 } %pair, 0
  store atomic i32 %r, ptr %p release, align 4
  ret i32 %r
}
