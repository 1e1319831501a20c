; What is assumed, skipped or ignored is said.
; RUN: gisel -stop-after=irtranslator -o /dev/null
; RUN: gisel -mtriple=aarch64 -O0 -asm-verbose=0 -pass-remarks-missed=gisel -stop-after=irtranslator -o /dev/null
; RUN: gisel -mtriple=aarch64-none-macho -mcpu=cortex-a5 -mattr=+neon -start-before=irtranslator -o /dev/null
; RUN: gisel -mtriple=riscv64 -o /dev/null
define i32 @loads(ptr %p) {
  %x = load i32, ptr %p
  ret i32 %x
}
