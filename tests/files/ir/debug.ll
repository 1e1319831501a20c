; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
define void @records(i32 %x, ptr %p) !dbg !3 {
  %slot = alloca i32
    #dbg_declare(ptr %slot, !4, !DIExpression(), !10)
    #dbg_value(i32 %x, !4, !DIExpression(), !10)
    #dbg_value(i8 -1, !4, !DIExpression(DW_OP_LLVM_fragment, 0, 8), !10)
    #dbg_value(!DIArgList(i32 %x, ptr %p), !4, !DIExpression(DW_OP_LLVM_arg, 0, DW_OP_LLVM_arg, 1, DW_OP_plus), !10)
    #dbg_label(!5, !10)
  store i32 %x, ptr %slot, !dbg !10
  ret void, !dbg !11
}

; Each pair shares a multiplication, which gets what their locations have in common.
define void @merged(ptr %p, i64 %column, i64 %line, i64 %inlined, i64 %atom) !dbg !6 {
  getelementptr i32, ptr %p, i64 %column, !dbg !12
  getelementptr i32, ptr null, i64 %column, !dbg !13
  getelementptr i32, ptr %p, i64 %line, !dbg !12
  getelementptr i32, ptr null, i64 %line, !dbg !14
  getelementptr i32, ptr %p, i64 %inlined, !dbg !15
  getelementptr i32, ptr null, i64 %inlined, !dbg !16
  getelementptr i32, ptr %p, i64 %atom, !dbg !17
  getelementptr i32, ptr null, i64 %atom, !dbg !13
  ret void
}

define ptr @constant_of_a_phi() !dbg !9 {
entry:
  br label %done
done:
  %self = phi ptr [ @constant_of_a_phi, %entry ], !dbg !18
  ret ptr %self
}

!llvm.dbg.cu = !{!1}
!llvm.module.flags = !{!0}
!0 = !{i32 2, !"Debug Info Version", i32 3}
!1 = distinct !DICompileUnit(language: DW_LANG_C, file: !2, emissionKind: FullDebug)
!2 = !DIFile(filename: "debug.c", directory: "")
!3 = distinct !DISubprogram(name: "records", file: !2, type: !8, spFlags: DISPFlagDefinition, unit: !1)
!4 = !DILocalVariable(name: "x", scope: !3)
!5 = !DILabel(scope: !3, name: "here", file: !2, line: 2)
!6 = distinct !DISubprogram(name: "merged", file: !2, type: !8, spFlags: DISPFlagDefinition, unit: !1, keyInstructions: true)
!7 = distinct !DILexicalBlock(scope: !6, file: !2, line: 8)
!8 = !DISubroutineType(types: !{})
!9 = distinct !DISubprogram(name: "phi", file: !2, type: !8, spFlags: DISPFlagDefinition, unit: !1)
!10 = !DILocation(line: 1, column: 3, scope: !3)
!11 = !DILocation(line: 2, column: 3, scope: !3)
!12 = !DILocation(line: 7, column: 1, scope: !6)
!13 = !DILocation(line: 7, column: 9, scope: !6)
!14 = !DILocation(line: 8, column: 1, scope: !7)
!15 = !DILocation(line: 1, column: 3, scope: !3, inlinedAt: !12)
!16 = !DILocation(line: 1, column: 3, scope: !3, inlinedAt: !13)
!17 = !DILocation(line: 7, column: 2, scope: !6, atomGroup: 2, atomRank: 1)
!18 = !DILocation(line: 20, scope: !9)
