; The low byte is the last.
; RIGHT: 0x4
; FLAGS: -mtriple=aarch64_be
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8

define i32 @f(ptr %p) {
  %v = load i32, ptr %p
  %r = and i32 %v, 255
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(ptr @bytes)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
