; Any two floats are ordered or unordered.
; RIGHT: 0x1
define i32 @f(float %x, float %y) {
  %ordered = fcmp ord float %x, %y
  %unordered = fcmp uno float %x, %y
  %either = or i1 %ordered, %unordered
  %r = zext i1 %either to i32
  ret i32 %r
}

define i64 @run() {
  %r = call i32 @f(float 1.0, float 2.0)
  %bits = zext i32 %r to i64
  ret i64 %bits
}
