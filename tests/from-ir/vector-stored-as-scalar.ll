; Only the other lanes are poison.
; RIGHT: 0x9
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8

define i8 @f(ptr %p, i8 %x) {
  %v = insertelement <4 x i8> poison, i8 %x, i64 2
  store volatile <4 x i8> %v, ptr %p
  %q = getelementptr i8, ptr %p, i64 2
  %r = load volatile i8, ptr %q
  ret i8 %r
}

define i64 @run() {
  %r = call i8 @f(ptr @bytes, i8 9)
  %bits = zext i8 %r to i64
  ret i64 %bits
}
