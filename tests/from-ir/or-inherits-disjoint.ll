; The result is %x | %y, and an or that is disjoint may be selected as an addition.
; RIGHT: 0x1
define <2 x i64> @f(<2 x i64> %x, <2 x i32> %narrow) {
  %y = zext <2 x i32> %narrow to <2 x i64>
  %differ = xor <2 x i64> %x, %y
  %both = and <2 x i64> %x, %y
  %r = or disjoint <2 x i64> %differ, %both
  ret <2 x i64> %r
}

define i64 @run() {
  %r = call <2 x i64> @f(<2 x i64> <i64 1, i64 1>, <2 x i32> <i32 1, i32 1>)
  %lane = extractelement <2 x i64> %r, i32 0
  ret i64 %lane
}
