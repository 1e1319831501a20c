; RUN: llc -mtriple=aarch64 -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc -mtriple=aarch64 -global-isel -start-before=irtranslator -stop-after=irtranslator -O0
define i32 @sw(i32 %x, i8 %y, i1 %p) {
entry:
  switch i32 %x, label %d [ i32 1, label %a  i32 2, label %b  i32 3, label %c  i32 4, label %a i32 5, label %a i32 100, label %b i32 200, label %c i32 201, label %c  i32 300, label %a]
a:
  switch i8 %y, label %d [ i8 1, label %b  i8 7, label %b i8 19, label %b i8 40, label %b]
b:
  %k = icmp slt i32 %x, 3
  %l = icmp eq i8 %y, 3
  %o = select i1 %k, i1 true, i1 %l
  br i1 %o, label %c, label %d
c:
  %t = tail call i32 @sw(i32 %x, i8 0, i1 %p)
  ret i32 %t
d:
  %r = phi i32 [1, %entry], [2, %a], [%x, %b]
  br i1 %p, label %u, label %0
0:
  ret i32 %r
u:
  unreachable
}
define i32 @table(i32 %x) {
  switch i32 %x, label %d [
    i32 1, label %a
    i32 2, label %b
    i32 3, label %c
    i32 4, label %e
    i32 5, label %a
    i32 6, label %b
    i32 8, label %c
    i32 9, label %e
    i32 10, label %a
    i32 11, label %b
    i32 12, label %c
    i32 13, label %e
    i32 900, label %a
  ]
a:
  br label %d
b:
  %is_zero = icmp eq i32 %x, 0
  %is_small = icmp slt i32 %x, 0
  %either = or i1 %is_zero, %is_small
  br i1 %either, label %c, label %d
c:
  ret i32 3
e:
  ret i32 5
d:
  %r = phi i32 [ 0, %0 ], [ 1, %a ], [ 2, %b ]
  ret i32 %r
}
