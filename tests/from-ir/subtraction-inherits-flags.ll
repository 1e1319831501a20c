; %s is %b - 5, which wraps, though the addition with nsw does not. Adding 10 then overflows.
; RIGHT: 0x1
@sum = global i32 0

define i1 @f(i32 %a, i32 %b) {
  %p = add i32 %a, 5
  %q = sub i32 %b, %p
  %s = add nsw i32 %a, %q
  %o = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %s, i32 10)
  %sum = extractvalue {i32, i1} %o, 0
  store i32 %sum, ptr @sum
  %r = extractvalue {i32, i1} %o, 1
  ret i1 %r
}

define i64 @run() {
  %r = call i1 @f(i32 0, i32 -2147483648)
  %bits = zext i1 %r to i64
  ret i64 %bits
}
