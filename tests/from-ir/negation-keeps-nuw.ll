; 1 * -1 does not wrap. Adding 10 then carries.
; RIGHT: 0x1
@sum = global i32 0

define i1 @f(i32 %x) {
  %s = mul nuw i32 %x, -1
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %s, i32 10)
  %sum = extractvalue {i32, i1} %o, 0
  store i32 %sum, ptr @sum
  %r = extractvalue {i32, i1} %o, 1
  ret i1 %r
}

define i64 @run() {
  %r = call i1 @f(i32 1)
  %bits = zext i1 %r to i64
  ret i64 %bits
}
