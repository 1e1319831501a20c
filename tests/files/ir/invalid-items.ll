; RUN: gisel -mtriple=aarch64 -o /dev/null
@text = constant [3 x i8] c"four"
declare void @member([2 x void])
declare void @misplaced(i32 nounwind) nonnull
@other = alias i32
@twice = weak weak global i32 0
attributes #0 = { nounwin }
!list = !{!0, align}
!0 = !{i32 1, !7}
!1 = !DIFile(filename: "a",, directory: "")
!2 = !DILocatio(line: 1)
