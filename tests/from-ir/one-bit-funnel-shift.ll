; A funnel shift of one bit gives its first operand.
; RIGHT: 0x0

define i1 @f(i1 %a, i1 %b, i1 %n) {
  %r = call i1 @llvm.fshl.i1(i1 %a, i1 %b, i1 %n)
  ret i1 %r
}

define i64 @run() {
  %r = call i1 @f(i1 false, i1 true, i1 true)
  %bits = zext i1 %r to i64
  ret i64 %bits
}
