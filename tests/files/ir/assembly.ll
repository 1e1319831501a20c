; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
@table = global i32 0

define i64 @registers(i64 %x, i8 %narrow, double %d) {
  %sum = call i64 asm "add $0, $1, $2", "=&r,r,r"(i64 %x, i8 %narrow)
  %tied = call i64 asm "neg $0, $0", "=r,0"(i64 %sum)
  %pair = call { i16, double } asm "fabs ${1:d}, ${2:d}", "=r,=w,w"(double %d)
  %named = call i64 asm sideeffect "svc 0", "={x0},{x8},~{x1},~{x30},~{cc},~{memory}"(i64 %tied)
  ret i64 %named
}

define void @memory_and_constants(ptr %p) {
  call void asm "str wzr, $0", "=*m"(ptr elementtype(i32) %p)
  call void asm sideeffect "prfm pldl1keep, $0", "*Q"(ptr elementtype(i8) %p)
  call void asm sideeffect alignstack unwind "brk $0\0A\09// \22$1\22", "n,i"(i32 -7, ptr @table)
  ret void
}
