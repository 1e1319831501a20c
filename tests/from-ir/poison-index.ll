; The lane at a poison index is not picked.
; RIGHT: 0x7

define i64 @f(<2 x i64> %v, i64 %i, i1 %c) {
  %j = add nuw i64 %i, -1
  %e = extractelement <2 x i64> %v, i64 %j
  %r = select i1 %c, i64 %e, i64 7
  ret i64 %r
}

define i64 @run() {
  %r = call i64 @f(<2 x i64> zeroinitializer, i64 99999999999, i1 false)
  ret i64 %r
}
