; A handler plays a device at an unmapped address: it counts each read, and steps over it.
; RIGHT: 0x1
@reads = global i64 0
; A sigaction with SA_SIGINFO.
@action = constant {ptr, [16 x i64], i32, ptr} {ptr @device, [16 x i64] zeroinitializer, i32 4, ptr null}

declare i32 @sigaction(i32, ptr, ptr)

define <2 x i32> @f(ptr %p) {
  %x = load volatile i32, ptr %p
  %one = insertelement <2 x i32> poison, i32 %x, i64 0
  %r = shufflevector <2 x i32> %one, <2 x i32> poison, <2 x i32> zeroinitializer
  ret <2 x i32> %r
}

define void @device(i32 %signal, ptr %details, ptr %context) {
  %count = load volatile i64, ptr @reads
  %more = add i64 %count, 1
  store volatile i64 %more, ptr @reads
  %pc = getelementptr i8, ptr %context, i64 440
  %here = load i64, ptr %pc
  %next = add i64 %here, 4
  store i64 %next, ptr %pc
  ret void
}

define i64 @run() {
  call i32 @sigaction(i32 11, ptr @action, ptr null)
  call <2 x i32> @f(ptr inttoptr (i64 64 to ptr))
  %count = load volatile i64, ptr @reads
  ret i64 %count
}
