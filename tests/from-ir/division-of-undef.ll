; Whatever the undef is, the remainder is below 7.
; RIGHT: 0x0

define i32 @f(i32 %a, i32 %b) {
  %r = urem i32 undef, 7
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(i32 -1, i32 12345)
  %large = icmp uge i32 %r, 7
  %bits = zext i1 %large to i64
  ret i64 %bits
}
