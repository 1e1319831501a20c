; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=aarch64-postlegalizer-lowering
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=instruction-select

; A dead copy hands its variable to the register, and a truncation that is combined away loses its own.
define i32 @salvaged(i64 %unused, i8 %narrow) !dbg !3 {
    #dbg_value(i64 %unused, !4, !DIExpression(), !6)
    #dbg_value(i8 %narrow, !4, !DIExpression(), !6)
  %wide = zext i8 %narrow to i32, !dbg !6
  ret i32 %wide, !dbg !6
}

; A constant that is shared keeps what its uses have in common.
define i32 @shared(i1 %flag, i32 %x, ptr %p) !dbg !7 {
  %next = add i32 %x, 1, !dbg !8
  %bit = zext i1 %flag to i32, !dbg !9
  %sum = mul i32 %next, %bit, !dbg !9
  call void @llvm.memset.p0.i64(ptr align 16 %p, i8 0, i64 48, i1 false), !dbg !9
  ret i32 %sum, !dbg !9
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "debug.c", directory: "")
!3 = distinct !DISubprogram(name: "salvaged", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DISubroutineType(types: !{})
!6 = !DILocation(line: 1, column: 3, scope: !3)
!7 = distinct !DISubprogram(name: "shared", file: !2, type: !5, spFlags: DISPFlagDefinition, unit: !1)
!8 = !DILocation(line: 5, column: 1, scope: !7)
!9 = !DILocation(line: 5, column: 9, scope: !7)
