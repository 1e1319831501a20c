; An or with disjoint may be taken for an addition.
; RIGHT: 0x1
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8

define i8 @f(i1 %c, ptr %p) {
  %s = select i1 %c, i64 -2, i64 8
  %i = or disjoint i64 %s, 1
  %q = getelementptr i8, ptr %p, i64 %i
  %r = load i8, ptr %q
  ret i8 %r
}

define i64 @run() {
  %r = call i8 @f(i1 true, ptr getelementptr (i8, ptr @bytes, i64 1))
  %bits = zext i8 %r to i64
  ret i64 %bits
}
