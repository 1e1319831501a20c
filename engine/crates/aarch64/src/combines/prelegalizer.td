// A truncate that drops only sign bits does not matter to a test for zero.
def icmp_redundant_trunc : RustRule<(match (G_ICMP $r, $predicate, $x, $zero))>;
//> %w:_(s64) = G_ASSERT_SEXT %x, 8
//> %t:_(s32) = G_TRUNC %w
//> %zero:_(s32) = G_CONSTANT i32 0
//> %r:_(s1) = G_ICMP intpred(eq), %t, %zero

// The least offset at which a global is used goes into its symbol.
def fold_global_offset : RustRuleOn<[G_GLOBAL_VALUE]>;
//> @g = dso_local global [4 x i32] zeroinitializer
//> %g:_(p0) = G_GLOBAL_VALUE @g
//> %c:_(s64) = G_CONSTANT i64 4
//> %r:_(p0) = G_PTR_ADD %g, %c

class AtTwiceTheWidth<Instruction op, Instruction extend>
  : RustRule<(match (extend $a, $x), (extend $b, $y), (op $r, $a, $b)), "extend_later">;
// Lanes are subtracted at twice their width and extended after, which usubl does in one.
def push_sub_through_zext : AtTwiceTheWidth<G_SUB, G_ZEXT>;
//> %a:_(<8 x s32>) = G_ZEXT %x(<8 x s8>)
//> %b:_(<8 x s32>) = G_ZEXT %y(<8 x s8>)
//> %r:_(<8 x s32>) = G_SUB %a, %b
// Lanes are added at twice their width and extended after, which uaddl does in one.
def push_add_through_zext : AtTwiceTheWidth<G_ADD, G_ZEXT>;
//> %a:_(<8 x s32>) = G_ZEXT %x(<8 x s8>)
//> %b:_(<8 x s32>) = G_ZEXT %y(<8 x s8>)
//> %r:_(<8 x s32>) = G_ADD %a, %b
// Lanes are multiplied at twice their width and extended after, which umull does in one.
def push_mul_through_zext : AtTwiceTheWidth<G_MUL, G_ZEXT>;
//> %a:_(<8 x s32>) = G_ZEXT %x(<8 x s8>)
//> %b:_(<8 x s32>) = G_ZEXT %y(<8 x s8>)
//> %r:_(<8 x s32>) = G_MUL %a, %b
// Lanes are subtracted at twice their width and extended after, which ssubl does in one.
def push_sub_through_sext : AtTwiceTheWidth<G_SUB, G_SEXT>;
//> %a:_(<8 x s32>) = G_SEXT %x(<8 x s8>)
//> %b:_(<8 x s32>) = G_SEXT %y(<8 x s8>)
//> %r:_(<8 x s32>) = G_SUB %a, %b
// Lanes are added at twice their width and extended after, which saddl does in one.
def push_add_through_sext : AtTwiceTheWidth<G_ADD, G_SEXT>;
//> %a:_(<8 x s32>) = G_SEXT %x(<8 x s8>)
//> %b:_(<8 x s32>) = G_SEXT %y(<8 x s8>)
//> %r:_(<8 x s32>) = G_ADD %a, %b
// Lanes are multiplied at twice their width and extended after, which smull does in one.
def push_mul_through_sext : AtTwiceTheWidth<G_MUL, G_SEXT>;
//> %a:_(<8 x s32>) = G_SEXT %x(<8 x s8>)
//> %b:_(<8 x s32>) = G_SEXT %y(<8 x s8>)
//> %r:_(<8 x s32>) = G_MUL %a, %b

// A checked addition of bytes or halves that traps on overflow adds wide and tests the carry bit.
def widen_checked_add : RustRuleOn<[G_UADDO]>, Until<22>;
//> %a:_(s32) = G_ASSERT_ZEXT %x, 8
//> %b:_(s32) = G_ASSERT_ZEXT %y, 8
//> %p:_(s8) = G_TRUNC %a
//> %q:_(s8) = G_TRUNC %b
//> %s:_(s8), %o:_(s1) = G_UADDO %p, %q
//> G_BRCOND %o, %bb.1
//> G_BR %bb.2
//> bb.1:
//> successors:
//> G_TRAP
//> bb.2:
//> %r:_(s32) = G_ZEXT %s

// A checked addition of bytes or halves that traps on overflow adds wide and tests the carry bit.
def simplify_uaddo : RustRule<(match (G_UADDO $r, $overflow, $x, $y)), "widen_checked_add">, Since<23>;
//> %a:_(i32) = G_ASSERT_ZEXT %x, 8
//> %b:_(i32) = G_ASSERT_ZEXT %y, 8
//> %p:_(i8) = G_TRUNC %a
//> %q:_(i8) = G_TRUNC %b
//> %s:_(i8), %o:_(i1) = G_UADDO %p, %q
//> G_BRCOND %o, %bb.1
//> G_BR %bb.2
//> bb.1:
//> successors:
//> G_TRAP
//> bb.2:
//> %r:_(i32) = G_ZEXT %s

// A long memset of zero calls bzero, where the system has it.
def memset_to_bzero : RustRuleOn<[G_MEMSET]>, Until<22>;
//> %zero:_(s8) = G_CONSTANT i8 0
//> G_MEMSET %p(p0), %zero, %n(s64), 0 :: (store (s8))
//> -mtriple=arm64-apple-darwin

// A long memset of zero calls bzero, where the system has it.
def emit_bzero : RustRule<(match (G_MEMSET $to, $byte, $length, $is_tail):$r), "memset_to_bzero">, Since<23>;
//> %zero:_(i8) = G_CONSTANT i8 0
//> G_MEMSET %p(p0), %zero, %n(i64), 0 :: (store (s8))
//> -mtriple=arm64-apple-darwin
