; RUN: gisel -mtriple=aarch64 -start-before=irtranslator -stop-after=irtranslator -o /dev/null
declare i64 @llvm.expect.i64(i64, i64)

define i32 @float_operation(i32 %x) {
  %r = frem i32 %x, %x
  ret i32 %r
}
define i32 @flag(i32 %x) {
  %r = and nsw i32 %x, %x
  ret i32 %r
}
define i32 @cast(i32 %x) {
  %r = zext i32 %x to i32
  ret i32 %r
}
define i32 @phi(i1 %c) {
entry:
  br i1 %c, label %one, label %two
one:
  br label %two
two:
  %r = phi i32 [ 0, %entry ]
  ret i32 %r
}
define void @ordering(ptr %p) {
  store atomic i32 0, ptr %p acquire, align 4
  ret void
}
define void @attribute(ptr %f) {
  call void %f() nounwin
  ret void
}
define void @intrinsic(i32 %x) {
  call i64 @llvm.expect.i64(i32 %x, i64 0)
  ret void
}
define void @two_strings() {
  call i1 @llvm.allow.runtime.check(metadata !"a" "b")
  ret void
}
