; 1.0 with 15 bits of fraction is 32768, which fits in 32 bits.
; RIGHT: 0x8000
; FLAGS: -mattr=+fullfp16
define i32 @f(half %x) {
  %r = call i32 @llvm.aarch64.neon.vcvtfp2fxs.i32.f16(half %x, i32 15)
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(half 1.0)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
