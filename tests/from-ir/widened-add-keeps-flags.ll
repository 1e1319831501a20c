; The low bytes do not wrap, though the whole registers do.
; RIGHT: 0x0
@sum = global i32 0

define i1 @f(i32 %x) {
  %a = trunc i32 %x to i8
  %b = add nuw i8 %a, 100
  %s = zext i8 %b to i32
  %o = call {i32, i1} @llvm.uadd.with.overflow.i32(i32 %s, i32 10)
  %sum = extractvalue {i32, i1} %o, 0
  store i32 %sum, ptr @sum
  %r = extractvalue {i32, i1} %o, 1
  ret i1 %r
}

define i64 @run() {
  %r = call i1 @f(i32 -250)
  %bits = zext i1 %r to i64
  ret i64 %bits
}
