; The top half is lost on the way.
; RIGHT: 0x0

define i128 @f(i128 %x) {
  %p = inttoptr i128 %x to ptr
  %r = ptrtoint ptr %p to i128
  ret i128 %r
}

define i64 @run() {
  %r = call i128 @f(i128 -1)
  %high = lshr i128 %r, 64
  %bits = trunc i128 %high to i64
  ret i64 %bits
}
