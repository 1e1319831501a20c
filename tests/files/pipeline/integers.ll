; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -stop-after=aarch64-post-select-optimize
; RUN: llc -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -O0 -stop-after=instruction-select
; RUN: llc --llvm=23 -mtriple=aarch64-linux-gnu -global-isel -global-isel-abort=2 -start-before=irtranslator -O0 -stop-after=instruction-select

define i64 @folded_operands(i64 %a, i64 %b, i32 %c) {
  %shifted = shl i64 %b, 3
  %sum = add i64 %a, %shifted
  %wide = sext i32 %c to i64
  %difference = sub i64 %sum, %wide
  %near = add i64 %difference, 4096
  %far = xor i64 %near, 4097
  %inverted = xor i64 %b, -1
  %r = and i64 %far, %inverted
  ret i64 %r
}

define i64 @long_products(i32 %a, i32 %b, i64 %c, i64 %d) {
  %x = sext i32 %a to i64
  %y = sext i32 %b to i64
  %product = mul i64 %x, %y
  %sum = add i64 %product, %c
  %small = ashr i64 %c, 40
  %other = ashr i64 %d, 33
  %second = mul i64 %small, %other
  %r = udiv i64 %sum, %second
  ret i64 %r
}

define i32 @fields(i32 %a, i32 %b, i8 %c) {
  %down = lshr i32 %a, 5
  %field = and i32 %down, 127
  %turned = call i32 @llvm.fshr.i32(i32 %field, i32 %b, i32 9)
  %zeros = call i32 @llvm.cttz.i32(i32 %turned, i1 false)
  %byte = sext i8 %c to i32
  %r = ashr i32 %byte, %zeros
  ret i32 %r
}

define i32 @selects(i32 %a, i32 %b, i32 %c) {
  %less = icmp slt i32 %a, 4097
  %other = icmp ne i32 %b, %c
  %both = and i1 %less, %other
  %next = add i32 %c, 1
  %chosen = select i1 %both, i32 %b, i32 %next
  %negated = sub i32 0, %a
  %above = icmp ugt i32 %chosen, %negated
  %bit = zext i1 %above to i32
  %r = add i32 %chosen, %bit
  ret i32 %r
}

define i128 @carries(i128 %a, i128 %b) {
  %r = add i128 %a, %b
  ret i128 %r
}

define i64 @shared_truncation(i64 %a, i32 %b) {
  %high = lshr i64 %a, 35
  %word = trunc i64 %high to i32
  %sum = add i32 %b, %word
  %product = mul i32 %sum, %word
  %wide = zext i32 %product to i64
  %r = mul i64 %wide, 100000
  ret i64 %r
}
