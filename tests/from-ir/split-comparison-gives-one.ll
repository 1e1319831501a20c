; A lane that compares true is extended to all ones.
; RIGHT: 0xffffffffffffffff
define <2 x i64> @f(<2 x fp128> %a, <2 x fp128> %b) {
  %same = fcmp oeq <2 x fp128> %a, %b
  %r = sext <2 x i1> %same to <2 x i64>
  ret <2 x i64> %r
}

define i64 @run() {
  %r = call <2 x i64> @f(<2 x fp128> zeroinitializer, <2 x fp128> zeroinitializer)
  %bits = extractelement <2 x i64> %r, i64 0
  ret i64 %bits
}
