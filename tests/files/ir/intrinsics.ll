; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
@own = thread_local global i32 0

define void @structures(ptr %p, <4 x i32> %v, <8 x i8> %b) {
  %two = call { <4 x i32>, <4 x i32> } @llvm.aarch64.neon.ld2.v4i32.p0(ptr %p)
  %copies = call { <8 x i8>, <8 x i8>, <8 x i8> } @llvm.aarch64.neon.ld3r.v8i8.p0(ptr %p)
  call void @llvm.aarch64.neon.st3.v4i32.p0(<4 x i32> %v, <4 x i32> %v, <4 x i32> %v, ptr %p)
  call void @llvm.aarch64.neon.st2lane.v8i8.p0(<8 x i8> %b, <8 x i8> %b, i64 3, ptr %p)
  ret void
}

define i32 @exclusives(ptr %p) {
  %half = call i64 @llvm.aarch64.ldaxr.p0(ptr elementtype(i16) %p)
  %pair = call { i64, i64 } @llvm.aarch64.ldxp(ptr %p)
  call void @llvm.aarch64.clrex()
  %status = call i32 @llvm.aarch64.stlxp(i64 %half, i64 %half, ptr %p)
  ret i32 %status
}

%named = type { <2 x i64>, <2 x i64> }
define %named @as_once_written(ptr %p) {
  %both = call %named @llvm.aarch64.neon.ld2.v2i64.p0(ptr %p)
  ret %named %both
}
declare %named @llvm.aarch64.neon.ld2.v2i64.p0(ptr)

define ptr @system(i64 %x, double %d) {
  call void @llvm.aarch64.dmb(i32 11)
  %stack = call i64 @llvm.read_register.i64(metadata !0)
  %frame = call ptr @llvm.frameaddress.p0(i32 1)
  %rounded = call float @llvm.fptrunc.round.f32.f64(double %d, metadata !"round.upward")
  call void (...) @llvm.fake.use(i64 %x)
  call void @llvm.ubsantrap(i8 3)
  %address = call ptr @llvm.threadlocal.address.p0(ptr @own)
  ret ptr %address
}

; Only an earlier pass can answer these, so that they stay.
define i64 @unanswered(ptr %p) {
  %is_known = call i1 @llvm.is.constant.p0(ptr %p)
  %size = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 false, i1 true, i1 false)
  ret i64 %size
}

; The padding after three lanes is not known to be there in LLVM 22.
define <4 x float> @padding() {
  %slot = alloca <3 x float>
  %all = load <4 x float>, ptr %slot
  ret <4 x float> %all
}

@fixed = constant i32 0
@other_name = alias i32, ptr @fixed
define void @annotated(ptr %p) {
  %constant = load i32, ptr @other_name
  %promising = load ptr, ptr %p, !dereferenceable !1
  store <2 x ptr> zeroinitializer, ptr null
  fence syncscope("cluster") acquire, !mmra !2
  store i64 add (i64 ptrtoint (ptr null to i64), i64 bitcast (double 1.0 to i64)), ptr %p
  ret void
}

!0 = !{!"sp"}
!1 = !{i64 8}
!2 = !{!"kind", !"local"}
