; RUN: llc -mtriple=aarch64-linux-gnu -O0 -global-isel -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -O0 -global-isel -stop-after=irtranslator
declare i32 @personality(...)
declare void @risky()

define i64 @sizes(ptr %unknown, i32 %x) {
entry:
  %bytes = alloca [20 x i8]
  %inner = getelementptr i8, ptr %bytes, i64 3
  %left = call i64 @llvm.objectsize.i64.p0(ptr %inner, i1 false, i1 true, i1 false)
  %most = call i64 @llvm.objectsize.i64.p0(ptr %unknown, i1 false, i1 true, i1 false)
  store i64 %most, ptr %unknown
  %is_known = call i1 @llvm.is.constant.i32(i32 %x)
  br i1 %is_known, label %never, label %done
never:
  call void @risky()
  br label %done
done:
  ret i64 %left
}

define void @resumes() personality ptr @personality {
entry:
  invoke void @risky() to label %again unwind label %first
again:
  invoke void @risky() to label %done unwind label %second
first:
  %one = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %one
second:
  %two = landingpad { ptr, i32 } cleanup
  resume { ptr, i32 } %two
done:
  ret void
}

define i32 @unreached(i32 %x) {
entry:
  br label %done
lost:
  br label %done
done:
  %result = phi i32 [ %x, %entry ], [ 7, %lost ]
  ret i32 %result
}
