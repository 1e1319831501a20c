; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -start-before=irtranslator -stop-after=irtranslator
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -O0 -global-isel -start-before=irtranslator -stop-after=irtranslator
@int = external constant ptr
@long = external constant ptr
declare i32 @personality(...)
declare i32 @risky(i32)

define i32 @catches(i32 %x) personality ptr @personality {
entry:
  %first = invoke i32 @risky(i32 %x) to label %again unwind label %pad
again:
  %second = invoke i32 @risky(i32 %first) to label %done unwind label %pad
pad:
  %progress = phi i32 [ 0, %entry ], [ 1, %again ]
  %caught = landingpad { ptr, i32 } catch ptr @int catch ptr @long catch ptr null
  %selector = extractvalue { ptr, i32 } %caught, 1
  %number = call i32 @llvm.eh.typeid.for.p0(ptr @long)
  %is_long = icmp eq i32 %selector, %number
  br i1 %is_long, label %done, label %stop
stop:
  unreachable
done:
  %result = phi i32 [ %second, %again ], [ %progress, %pad ]
  ret i32 %result
}

define void @filters(ptr %callee) personality ptr @personality {
  invoke void %callee() to label %done unwind label %pad
pad:
  %caught = landingpad { ptr, i32 } cleanup filter [1 x ptr] [ptr @int]
  br label %done
done:
  ret void
}
