; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=instruction-select
; The module's own flags choose the code model, and sign the table of addresses.
@near = dso_local global i32 0
@far = external global i32
@tagged = dso_local global i32 0, sanitize_memtag

define [3 x ptr] @addresses() {
  ret [3 x ptr] [ptr @near, ptr @far, ptr @tagged]
}

!llvm.module.flags = !{!0, !1}
!0 = !{i32 1, !"Code Model", i32 4}
!1 = !{i32 1, !"ptrauth-elf-got", i32 1}
