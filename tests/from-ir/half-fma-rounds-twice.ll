; The product is halfway between two halves, and the tiny addend decides.
; RIGHT: 0x3e01

define half @f(half %x, half %y, half %z) {
  %r = call half @llvm.fma.f16(half %x, half %y, half %z)
  ret half %r
}

define i64 @run() {
  %r = call half @f(half 0xH3E00, half 0xH3C01, half 0xH8001)
  %word = bitcast half %r to i16
  %bits = zext i16 %word to i64
  ret i64 %bits
}
