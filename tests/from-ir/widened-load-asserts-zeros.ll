; What a store of i7 wrote is read back.
; RIGHT: 0x7f
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8

define i32 @f(ptr %p, i7 %x) {
  store volatile i7 %x, ptr %p
  %v = load volatile i7, ptr %p
  %r = zext i7 %v to i32
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(ptr @bytes, i7 -1)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
