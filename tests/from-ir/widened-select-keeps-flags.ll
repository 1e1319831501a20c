; The half is 1.0, and the bits above it are those of a NaN.
; RIGHT: 0x3c00

define half @f(i1 %c, i32 %bits) {
  %low = trunc i32 %bits to i16
  %x = bitcast i16 %low to half
  %r = select nnan i1 %c, half %x, half 2.0
  ret half %r
}

define i64 @run() {
  %r = call half @f(i1 true, i32 2147433472)
  %word = bitcast half %r to i16
  %bits = zext i16 %word to i64
  ret i64 %bits
}
