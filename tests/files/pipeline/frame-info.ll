; RUN: gisel -mtriple=aarch64-linux-gnu -start-before=irtranslator -stop-after=instruction-select -simplify-mir
; Without hasTailCall, llc would read %j after the call's own arguments have overwritten it.
declare void @callee([8 x i64], i32, i32)

define void @exchanges([8 x i64] %registers, i32 %i, i32 %j) {
  tail call void @callee([8 x i64] poison, i32 %j, i32 %i)
  ret void
}

define ptr @calls() {
  call void @calls()
  %r = call ptr @llvm.frameaddress.p0(i32 0)
  ret ptr %r
}
