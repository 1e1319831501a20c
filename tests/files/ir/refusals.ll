; RUN: gisel -stop-after=irtranslator -global-isel-abort=2
define void @assembly() {
  call void asm sideeffect "nop", ""()
  ret void
}
define ghccc void @convention() {
  ret void
}
define i8 @fine(i8 %x) sspreq {
  %slot = alloca i8
  ret i8 %x
}
