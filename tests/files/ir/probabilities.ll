; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
declare void @rare() cold

define void @weighted(i32 %x, i1 %a, i1 %b) {
  %both = and i1 %a, %b
  br i1 %both, label %choose, label %done, !prof !0
choose:
  switch i32 %x, label %done [ i32 1, label %one
                               i32 9, label %two ], !prof !1
one:
  br label %two
two:
  br label %done
done:
  ret void
}

define void @guessed(ptr %p, i32 %x, double %d) {
entry:
  %is_null = icmp eq ptr %p, null
  br i1 %is_null, label %done, label %loop
loop:
  %count = phi i32 [ %x, %entry ], [ %next, %latch ]
  %is_negative = icmp slt i32 %count, 0
  br i1 %is_negative, label %check, label %latch
check:
  %is_nan = fcmp uno double %d, %d
  br i1 %is_nan, label %latch, label %choose
choose:
  switch i32 %count, label %latch [ i32 -3, label %cold
                                    i32 -9, label %never ]
latch:
  %next = add i32 %count, 1
  %goes_on = icmp ult i32 %next, %x
  br i1 %goes_on, label %loop, label %done
cold:
  call void @rare()
  br label %done
never:
  unreachable
done:
  ret void
}

define i32 @indirect(i1 %which) {
  %target = select i1 %which, ptr blockaddress(@indirect, %one), ptr blockaddress(@indirect, %two)
  indirectbr ptr %target, [label %one, label %two, label %one]
one:
  ret i32 1
two:
  ret i32 2
}

!0 = !{!"branch_weights", i32 30, i32 1}
!1 = !{!"branch_weights", i32 5, i32 1, i32 100}
