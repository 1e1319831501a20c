; Undef with all its bits set is -1, whatever the memory held.
; RIGHT: 0xffffffff
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8

define i32 @f(ptr %p, i32 %ones) {
  store i32 poison, ptr %p
  store i32 undef, ptr %p
  %v = load volatile i32, ptr %p
  %r = or i32 %v, %ones
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(ptr @bytes, i32 -1)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
