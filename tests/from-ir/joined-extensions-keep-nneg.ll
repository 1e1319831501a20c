; A zero-extended byte is never negative.
; RIGHT: 0xff
@word = global i32 0

define i64 @f(i8 %x) {
  %word = zext i8 %x to i32
  store i32 %word, ptr @word
  %r = zext nneg i32 %word to i64
  ret i64 %r
}

define i64 @run() {
  %r = call i64 @f(i8 -1)
  ret i64 %r
}
