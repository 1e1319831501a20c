; Infinity saturates to all ones, in the top half too.
; RIGHT: 0xffffffffffffffff
define i128 @f(half %x) {
  %r = call i128 @llvm.fptoui.sat.i128.f16(half %x)
  ret i128 %r
}

define i64 @run() {
  %r = call i128 @f(half 0xH7C00)
  %high = lshr i128 %r, 64
  %bits = trunc i128 %high to i64
  ret i64 %bits
}
