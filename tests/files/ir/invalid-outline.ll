; RUN: gisel -mtriple=aarch64 -o /dev/null
declare void @unclosed(i32
define void @unended() {
  ret void
define void @last() {
  ret void
}
!0 = !{}
!0 = !{}
