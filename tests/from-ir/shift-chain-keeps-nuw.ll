; Only the first shift loses a bit.
; RIGHT: 0x1

define i32 @f(i32 %x) {
  %a = shl i32 %x, 3
  %s = shl nuw i32 %a, 3
  %r = lshr i32 %s, 6
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(i32 -2147483647)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
