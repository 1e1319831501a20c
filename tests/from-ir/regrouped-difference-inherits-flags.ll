; %s is 99, and adding 10 does not carry. %c - %b is -1, to which 100 cannot be added without a wrap.
; RIGHT: 0x0
@sum = global i32 0

define i1 @f(i32 %b, i32 %c) {
  %d = sub i32 %b, %c
  %s = sub nuw i32 100, %d
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %s, i32 10)
  %sum = extractvalue {i32, i1} %o, 0
  store i32 %sum, ptr @sum
  %r = extractvalue {i32, i1} %o, 1
  ret i1 %r
}

define i64 @run() {
  %r = call i1 @f(i32 1, i32 0)
  %bits = zext i1 %r to i64
  ret i64 %bits
}
