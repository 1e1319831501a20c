; Only another lane is poison.
; RIGHT: 0x3
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8

define i8 @f(ptr %p) {
  store volatile i8 poison, ptr %p
  %v = load volatile <4 x i8>, ptr %p
  %r = extractelement <4 x i8> %v, i64 2
  ret i8 %r
}

define i64 @run() {
  %r = call i8 @f(ptr @bytes)
  %bits = zext i8 %r to i64
  ret i64 %bits
}
