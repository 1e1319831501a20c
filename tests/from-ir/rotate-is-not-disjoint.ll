; A rotate by zero changes nothing.
; RIGHT: 0x500000003

define <2 x i32> @f(<2 x i32> %x, <2 x i32> %n) {
  %r = call <2 x i32> @llvm.fshl.v2i32(<2 x i32> %x, <2 x i32> %x, <2 x i32> %n)
  ret <2 x i32> %r
}

define i64 @run() {
  %r = call <2 x i32> @f(<2 x i32> <i32 3, i32 5>, <2 x i32> zeroinitializer)
  %bits = bitcast <2 x i32> %r to i64
  ret i64 %bits
}
