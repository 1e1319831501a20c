; The low half of the factor is a zero that only the legalizer brings out.
; RIGHT: 0x15

define i128 @f(i128 %x) {
  %r = mul i128 %x, 55340232221128654848
  ret i128 %r
}

define i64 @run() {
  %r = call i128 @f(i128 7)
  %low = trunc i128 %r to i64
  %up = lshr i128 %r, 64
  %high = trunc i128 %up to i64
  %bits = add i64 %low, %high
  ret i64 %bits
}
