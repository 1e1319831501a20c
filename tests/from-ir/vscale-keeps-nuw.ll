; The subtraction does not wrap, nor does adding back what it took.
; RIGHT: 0x3e8
; FLAGS: -mattr=+sve
@sum = global i64 0

define i64 @f(i64 %x) {
  %v = call i64 @llvm.vscale.i64()
  %n = shl i64 %v, 1
  %s = sub nuw i64 %x, %n
  store volatile i64 %s, ptr @sum
  %t = load volatile i64, ptr @sum
  %r = add i64 %t, %n
  ret i64 %r
}

define i64 @run() {
  %r = call i64 @f(i64 1000)
  ret i64 %r
}
