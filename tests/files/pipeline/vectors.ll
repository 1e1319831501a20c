; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-postlegalizer-lowering
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-postlegalizer-lowering
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize

define <4 x i32> @shuffles(<4 x i32> %a, <4 x i32> %b) {
  %zipped = shufflevector <4 x i32> %a, <4 x i32> %b, <4 x i32> <i32 0, i32 4, i32 1, i32 5>
  %moved = shufflevector <4 x i32> %zipped, <4 x i32> %b, <4 x i32> <i32 1, i32 2, i32 3, i32 4>
  %spread = shufflevector <4 x i32> %a, <4 x i32> poison, <4 x i32> <i32 2, i32 2, i32 2, i32 2>
  %product = mul <4 x i32> %moved, %spread
  %r = shufflevector <4 x i32> %product, <4 x i32> zeroinitializer, <4 x i32> <i32 3, i32 5, i32 0, i32 0>
  ret <4 x i32> %r
}

define <8 x i8> @widened(<8 x i8> %a, <8 x i8> %b, <8 x i16> %c) {
  %x = zext <8 x i8> %a to <8 x i16>
  %y = zext <8 x i8> %b to <8 x i16>
  %product = mul <8 x i16> %x, %y
  %sum = add <8 x i16> %c, %product
  %high = lshr <8 x i16> %sum, splat (i16 5)
  %r = trunc <8 x i16> %high to <8 x i8>
  ret <8 x i8> %r
}

define <4 x float> @chosen(<4 x float> %a, <4 x float> %b) {
  %less = fcmp olt <4 x float> %a, %b
  %r = select <4 x i1> %less, <4 x float> %a, <4 x float> <float 1.0, float 2.0, float 3.0, float 4.0>
  ret <4 x float> %r
}

define i32 @lanes(<8 x i16> %a, i16 %x) {
  %with = insertelement <8 x i16> %a, i16 %x, i64 3
  %masked = and <8 x i16> %with, splat (i16 768)
  %total = call i16 @llvm.vector.reduce.add.v8i16(<8 x i16> %masked)
  %lane = extractelement <8 x i16> %a, i64 5
  %sum = add i16 %total, %lane
  %r = sext i16 %sum to i32
  ret i32 %r
}

define void @structured(ptr %p, ptr %q) {
  %pair = call { <4 x i32>, <4 x i32> } @llvm.aarch64.neon.ld2.v4i32.p0(ptr %p)
  %even = extractvalue { <4 x i32>, <4 x i32> } %pair, 0
  %odd = extractvalue { <4 x i32>, <4 x i32> } %pair, 1
  %sums = call <4 x i32> @llvm.aarch64.neon.addp.v4i32(<4 x i32> %even, <4 x i32> %odd)
  call void @llvm.aarch64.neon.st2.v4i32.p0(<4 x i32> %odd, <4 x i32> %sums, ptr %q)
  ret void
}
