; The two loads share a byte.
; RIGHT: 0x3020201
@bytes = global [8 x i8] c"\01\02\03\04\05\06\07\08", align 8

define i32 @f(ptr %p) {
  %q = getelementptr i8, ptr %p, i64 1
  %a = load i16, ptr %p, align 1
  %b = load i16, ptr %q, align 1
  %low = zext i16 %a to i32
  %high = zext i16 %b to i32
  %up = shl i32 %high, 16
  %r = or i32 %low, %up
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(ptr @bytes)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
