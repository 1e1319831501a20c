; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=localizer
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=localizer
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize

declare void @note(i32)

define i32 @branches(i32 %a, i64 %b) {
entry:
  %bit = and i32 %a, 8
  %is_clear = icmp eq i32 %bit, 0
  br i1 %is_clear, label %second, label %done
second:
  %is_zero = icmp eq i64 %b, 0
  br i1 %is_zero, label %done, label %loop
loop:
  %i = phi i32 [ 7, %second ], [ %next, %loop ]
  call void @note(i32 7)
  %next = add i32 %i, 3
  %goes_on = icmp slt i32 %next, %a
  br i1 %goes_on, label %loop, label %done
done:
  %r = phi i32 [ 1, %entry ], [ 7, %second ], [ %next, %loop ]
  ret i32 %r
}

define i32 @table(i32 %n) {
entry:
  switch i32 %n, label %none [ i32 0, label %a  i32 1, label %b  i32 2, label %c  i32 3, label %d
                               i32 4, label %a  i32 5, label %b  i32 6, label %c  i32 7, label %d
                               i32 8, label %c  i32 9, label %a  i32 10, label %d ]
a:
  ret i32 11
b:
  ret i32 25
c:
  ret i32 39
d:
  ret i32 42
none:
  ret i32 0
}

define ptr @caller() {
  %r = call ptr @llvm.returnaddress(i32 1)
  ret ptr %r
}

define void @unselectable(i32 %x) "target-features"="+strict-align" {
  call void @note(i32 %x)
  ret void
}
