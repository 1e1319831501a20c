; A frozen value is the same at each read, so the two that are stored must be equal.
; RIGHT: 0x0
@first = global i64 0
@second = global i64 0

define void @other(i64 %x) noinline {
  store volatile i64 %x, ptr @second
  ret void
}

define i64 @one() noinline {
  ret i64 1
}

define void @f(i64 %unused) {
  %r = freeze i64 undef
  store volatile i64 %r, ptr @first
  call i64 @one()
  call void @other(i64 %r)
  ret void
}

define i64 @run() {
  call void @f(i64 5)
  %a = load volatile i64, ptr @first
  %b = load volatile i64, ptr @second
  %differ = icmp ne i64 %a, %b
  %r = zext i1 %differ to i64
  ret i64 %r
}
