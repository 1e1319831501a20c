; Both lanes carry. In IR a carry has one bit, so 1 is all ones.
; RIGHT: 0xffffffffffffffff

define <2 x i32> @f() {
  %o = call {<2 x i32>, <2 x i1>} @llvm.uadd.with.overflow.v2i32(<2 x i32> splat (i32 -1), <2 x i32> splat (i32 -1))
  %c = extractvalue {<2 x i32>, <2 x i1>} %o, 1
  %r = sext <2 x i1> %c to <2 x i32>
  ret <2 x i32> %r
}

define i64 @run() {
  %r = call <2 x i32> @f()
  %bits = bitcast <2 x i32> %r to i64
  ret i64 %bits
}
