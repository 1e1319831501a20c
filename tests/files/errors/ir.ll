; RUN: gisel -stop-after=irtranslator
define i32 @misspelt(i32 %x) {
  %r = ad i32 %x, 1
  ret i32 %r
}
define i32 @mistyped(i64 %x) {
  %r = add i32 %x, 1
  ret i32 %r
}
define i32 @unfinished(i32 %x) {
  %r = add i32 %x, 1
}
define i8 @backwards(i32 %x) {
  %r = zext i32 %x to i8
  ret i8 %r
}
define void @lost() {
  br label %exti
exit:
  ret void
}
