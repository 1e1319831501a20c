; The low half of the root of 2.
; RIGHT: 0xc908b2fb1366ea95

define fp128 @f() {
  %r = call fp128 @llvm.sqrt.f128(fp128 0xL00000000000000004000000000000000)
  ret fp128 %r
}

define i64 @run() {
  %r = call fp128 @f()
  %all = bitcast fp128 %r to i128
  %bits = trunc i128 %all to i64
  ret i64 %bits
}
