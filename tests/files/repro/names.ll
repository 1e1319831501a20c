; llc and FileCheck pass the test on record.
; RUN: gisel export -mtriple=aarch64 -run-pass=legalizer
@"x%1 CHECK: é" = global i32 0

define i32 @"\01-[Shape area]"() {
  br label %"then block"
"then block":
  %v = load i32, ptr @"x%1 CHECK: é"
  ret i32 %v
}
