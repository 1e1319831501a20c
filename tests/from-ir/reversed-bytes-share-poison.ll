; The byte beside a poison one is not poison.
; RIGHT: 0x7
define i8 @f(i8 %x) {
  %v = insertelement <8 x i8> poison, i8 %x, i64 0
  %swapped = shufflevector <8 x i8> %v, <8 x i8> poison, <8 x i32> <i32 1, i32 0, i32 3, i32 2, i32 5, i32 4, i32 7, i32 6>
  %sum = add <8 x i8> %swapped, %swapped
  %back = sub <8 x i8> %sum, %swapped
  %r = extractelement <8 x i8> %back, i64 1
  ret i8 %r
}

define i64 @run() {
  %r = call i8 @f(i8 7)
  %bits = zext i8 %r to i64
  ret i64 %bits
}
