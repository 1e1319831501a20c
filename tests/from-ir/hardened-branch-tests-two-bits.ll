; Only the lowest bit of 2 is the condition.
; RIGHT: 0x2
@taken = global i64 0

define void @f(i32 %x) speculative_load_hardening {
  %low = trunc i32 %x to i1
  %c = freeze i1 %low
  br i1 %c, label %odd, label %even
odd:
  store volatile i64 1, ptr @taken
  ret void
even:
  store volatile i64 2, ptr @taken
  ret void
}

define i64 @run() {
  call void @f(i32 2)
  %r = load volatile i64, ptr @taken
  ret i64 %r
}
