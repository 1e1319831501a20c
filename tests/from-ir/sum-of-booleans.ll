; Each of eight lanes is equal, and counts -1.
; RIGHT: 0xfff8
define i16 @f(<8 x i16> %a, <8 x i16> %b) {
  %same = icmp eq <8 x i16> %a, %b
  %lanes = sext <8 x i1> %same to <8 x i16>
  %r = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %lanes)
  ret i16 %r
}

define i64 @run() {
  %r = call i16 @f(<8 x i16> zeroinitializer, <8 x i16> zeroinitializer)
  %bits = zext i16 %r to i64
  ret i64 %bits
}
