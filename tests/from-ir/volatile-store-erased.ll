; The store goes to an address that is not mapped, so it must be seen to fault.
; RIGHT: a crash

define i64 @f(ptr %p) {
  store volatile i32 undef, ptr %p
  ret i64 0
}

define i64 @run() {
  %r = call i64 @f(ptr inttoptr (i64 16 to ptr))
  ret i64 %r
}
