; Only the second product overflows.
; RIGHT: 0xffffffff00000000

define <2 x i32> @f(<2 x i32> %x, <2 x i32> %y) {
  %o = call {<2 x i32>, <2 x i1>} @llvm.smul.with.overflow.v2i32(<2 x i32> %x, <2 x i32> %y)
  %c = extractvalue {<2 x i32>, <2 x i1>} %o, 1
  %r = sext <2 x i1> %c to <2 x i32>
  ret <2 x i32> %r
}

define i64 @run() {
  %r = call <2 x i32> @f(<2 x i32> <i32 -3, i32 65536>, <2 x i32> <i32 5, i32 65536>)
  %bits = bitcast <2 x i32> %r to i64
  ret i64 %bits
}
