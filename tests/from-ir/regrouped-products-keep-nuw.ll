; The products add up to 0, so nothing is taken from 5.
; RIGHT: 0x5
define i32 @f(i32 %x, i32 %a, i32 %b, i32 %c, i32 %d) {
  %p = mul i32 %a, %b
  %q = mul i32 %c, %d
  %sum = add i32 %p, %q
  %r = sub nuw i32 %x, %sum
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(i32 5, i32 -1, i32 9, i32 1, i32 9)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
