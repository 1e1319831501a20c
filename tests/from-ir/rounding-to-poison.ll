; A value that does not fit gives some integer, which is equal to itself.
; RIGHT: 0x0
@sum = global i64 0

define i64 @f(<2 x double> %x) {
  %v = call <2 x i64> @llvm.lround.v2i64.v2f64(<2 x double> %x)
  %a = extractelement <2 x i64> %v, i64 0
  store volatile i64 %a, ptr @sum
  %b = load volatile i64, ptr @sum
  %r = xor i64 %a, %b
  ret i64 %r
}

define i64 @run() {
  %r = call i64 @f(<2 x double> splat (double 1.0e300))
  ret i64 %r
}
