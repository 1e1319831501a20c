; RUN: gisel -mtriple=aarch64 -start-before=irtranslator -stop-after=irtranslator -global-isel-abort=2 -o /dev/null
define void @constraint() {
  call void asm sideeffect "brk $0", "I"(i32 1)
  ret void
}
define void @assembly_goto() {
  callbr void asm "", ""() to label %next []
next:
  ret void
}
define anyregcc void @convention() {
  ret void
}
define void @scalable(<vscale x 4 x i32> %v) {
  ret void
}
define void @streaming() "aarch64_pstate_sm_enabled" {
  ret void
}
define void @too_early() personality ptr null {
  resume { ptr, i32 } poison
}
define i8 @fine(i8 %x) {
  ret i8 %x
}
