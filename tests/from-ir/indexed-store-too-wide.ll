; A store of three bytes through a pointer that moves on must leave the fourth alone.
; RIGHT: 0x11111111665544aa
@bytes = global i64 u0x11111111111111aa

define ptr @f(ptr %p, i32 %x) {
  %next = getelementptr i8, ptr %p, i64 1
  %low = trunc i32 %x to i24
  store i24 %low, ptr %next, align 1
  ret ptr %next
}

define i64 @run() {
  call ptr @f(ptr @bytes, i32 u0x77665544)
  %r = load i64, ptr @bytes
  ret i64 %r
}
