; Any 32 bits out of 64 ones are all ones.
; RIGHT: 0xffffffff

define i32 @f(i32 %x, i32 %y) {
  %r = call i32 @llvm.fshl.i32(i32 %x, i32 %y, i32 undef)
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(i32 -1, i32 -1)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
