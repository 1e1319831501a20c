; The arm without nsw is picked, and wraps. Adding 10 then overflows.
; RIGHT: 0x1
@sum = global i32 0

define i1 @f(i1 %c, i32 %x) {
  %p = add nsw i32 %x, -5
  %q = add i32 %x, -5
  %s = select i1 %c, i32 %p, i32 %q
  %o = call {i32, i1} @llvm.sadd.with.overflow.i32(i32 %s, i32 10)
  %sum = extractvalue {i32, i1} %o, 0
  store i32 %sum, ptr @sum
  %r = extractvalue {i32, i1} %o, 1
  ret i1 %r
}

define i64 @run() {
  %r = call i1 @f(i1 false, i32 -2147483648)
  %bits = zext i1 %r to i64
  ret i64 %bits
}
