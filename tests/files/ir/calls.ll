; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc -mtriple=arm64-apple-ios -global-isel -start-before=irtranslator -stop-after=irtranslator
@g = global [4 x i32] zeroinitializer
@t = thread_local global i32 0
%S = type { i8, i32, [2 x double] }
declare i32 @v(i32, ...)
declare signext i8 @e(i8 signext, i1, i16 zeroext)
declare void @bv(ptr byval(%S))
declare [2 x i64] @many(i64,i64,i64,i64,i64,i64,i64,i8,i8,i16,i128,float, [2 x float])
declare %S @big()
declare [10 x i64] @huge()
define zeroext i1 @args(i1 %b, i8 signext %c, i16 zeroext %d, i128 %w, half %h, ptr nonnull align 8 dereferenceable(4) %p, i32 %x, i8 %s1, i16 signext %s2, i32 %s3, ptr byval(%S) %q, <3 x float> %v3, <2 x i8> %v2, i1 zeroext %z, i24 %odd) {
  %r = call signext i8 @e(i8 signext %c, i1 %b, i16 zeroext %d)
  call void @bv(ptr byval(%S) %q)
  %m = call [2 x i64] @many(i64 1,i64 1,i64 1,i64 1,i64 1,i64 1,i64 1,i8 1,i8 2,i16 3,i128 %w,float 1.0, [2 x float] zeroinitializer)
  %n = call i32 (i32, ...) @v(i32 1, double 2.0, i32 %x)
  %bb = call %S @big()
  %hh = call [10 x i64] @huge()
  %l = load i32, ptr %p, !range !0
  %l2 = load %S, ptr %q
  %l3 = load i32, ptr getelementptr inbounds ([4 x i32], ptr @g, i64 0, i64 2)
  %l4 = load i32, ptr @t
  store %S %l2, ptr null
  call void %p()
  ret i1 %b
}
define [10 x i64] @demote(i32 %n, ...) {
  %a = alloca [4 x i32]
  %c = alloca i8
  %d = alloca i32, i32 %n
  call void @llvm.va_start(ptr %a)
  call void @llvm.lifetime.start(ptr %a)
  %e = getelementptr inbounds [4 x i32], ptr %a, i32 %n, i64 2
  %f = getelementptr inbounds nuw %S, ptr %a, i64 1, i32 2, i32 %n
  call void @llvm.memcpy.p0.p0.i32(ptr align 4 %a, ptr @g, i32 8, i1 false)
  tail call void @llvm.memset.p0.i64(ptr %a, i8 0, i64 8, i1 true)
  %x = cmpxchg ptr %a, i32 0, i32 1 acq_rel monotonic
  %y = atomicrmw add ptr %a, i32 1 syncscope("singlethread") seq_cst
  fence acquire
  ret [10 x i64] undef
}
declare i32 @nine(i64, i64, i64, i64, i64, i64, i64, i64, i32, i32)
define i32 @reuses_stack(i64 %a, i64, i64, i64, i64, i64, i64, i64, i32 %same, i32 %other) {
  %r = tail call i32 @nine(i64 %a, i64 %a, i64 %a, i64 %a, i64 %a, i64 %a, i64 %a, i64 %a, i32 %same, i32 %same)
  ret i32 %r
}
define <1 x i1> @vectors(<1 x i1> %flag, <1 x float> %lone, <8 x i32> %wide, <3 x i8> %odd) {
  %r = call <1 x i1> @vectors(<1 x i1> %flag, <1 x float> %lone, <8 x i32> %wide, <3 x i8> %odd)
  ret <1 x i1> %r
}
!0 = !{i32 0, i32 5}
