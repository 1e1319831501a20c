; Whatever the undef is, the top half of the pointer is zero.
; RIGHT: 0x0

define ptr @f(i64 %unused) {
  %r = inttoptr i32 undef to ptr
  ret ptr %r
}

define i64 @run() {
  %r = call ptr @f(i64 -1)
  %all = ptrtoint ptr %r to i64
  %bits = lshr i64 %all, 32
  ret i64 %bits
}
