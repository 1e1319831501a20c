; The top half is lost on the way.
; RIGHT: 0x2

define ptr @f(ptr %p) {
  %i = ptrtoint ptr %p to i32
  %r = inttoptr i32 %i to ptr
  ret ptr %r
}

define i64 @run() {
  %r = call ptr @f(ptr inttoptr (i64 4294967298 to ptr))
  %bits = ptrtoint ptr %r to i64
  ret i64 %bits
}
