; The least number is not above -1, and has its sign.
; RIGHT: 0x0
define i1 @f(i64 %x) {
  %r = icmp samesign sgt i64 %x, -1
  ret i1 %r
}

define i64 @run() {
  %r = call i1 @f(i64 -9223372036854775808)
  %bits = zext i1 %r to i64
  ret i64 %bits
}
