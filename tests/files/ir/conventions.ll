; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=arm64-apple-macos14 -global-isel -start-before=irtranslator -stop-after=irtranslator
declare tailcc void @pops([8 x i64], i64)
declare preserve_mostcc void @most()
declare preserve_allcc void @all()
declare preserve_nonecc void @none(i64, i64)
declare swiftcc i32 @throws(ptr swiftself, ptr swifterror)
declare swifttailcc void @continues(ptr swiftasync)
declare void @variadic(i32, ...)

define tailcc void @grows_the_stack(i64 %x) {
  tail call tailcc void @pops([8 x i64] zeroinitializer, i64 %x)
  ret void
}

define void @preserving(i64 %x) {
  call preserve_mostcc void @most()
  call preserve_allcc void @all()
  call preserve_nonecc void @none(i64 %x, i64 1)
  ret void
}

define swiftcc i32 @passes_an_error_on(i1 %asks, ptr swiftself %self, ptr swifterror %error) {
entry:
  br i1 %asks, label %ask, label %done
ask:
  store ptr null, ptr %error
  %answer = call swiftcc i32 @throws(ptr swiftself %self, ptr swifterror %error)
  br label %done
done:
  %result = phi i32 [ 0, %entry ], [ %answer, %ask ]
  ret i32 %result
}

define swifttailcc void @asynchronous(ptr swiftasync %context) {
  musttail call swifttailcc void @continues(ptr swiftasync %context)
  ret void
}

; Only a flag that stands alone is widened to a byte.
define void @flags_in_aggregates({ i1, half } %pair, [2 x i1] %list, ptr %callee) {
  call void %callee({ i1, half } %pair, [2 x i1] %list)
  ret void
}

define void @on_the_stack([8 x i64] %x, [8 x double] %d, [2 x i128] %wide, [2 x ptr] %pair, <4 x ptr> %pointers, ptr %callee) {
  call void %callee([8 x i64] %x, [8 x double] %d, [2 x i128] %wide, [2 x ptr] %pair, <4 x ptr> %pointers)
  ret void
}
