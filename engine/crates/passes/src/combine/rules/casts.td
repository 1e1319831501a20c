class TruncOf<Instruction extend>
  : RustRule<(match (extend $wide, $x), (G_TRUNC $r, $wide)), "trunc_of_extend">;
// Truncating a zero-extended value is at most one cast.
def truncate_of_zext : TruncOf<G_ZEXT>;
//> %w:_(s64) = G_ZEXT %x(s8)
//> %r:_(s32) = G_TRUNC %w
// Truncating a sign-extended value is at most one cast.
def truncate_of_sext : TruncOf<G_SEXT>;
//> %w:_(s64) = G_SEXT %x(s8)
//> %r:_(s32) = G_TRUNC %w
// Truncating an any-extended value is at most one cast.
def truncate_of_anyext : TruncOf<G_ANYEXT>;
//> %w:_(s64) = G_ANYEXT %x(s8)
//> %r:_(s32) = G_TRUNC %w

class ExtendTwice<Instruction outer, Instruction inner>
  : RustRule<(match (inner $middle, $x), (outer $r, $middle)), "extend_of_extend">;
// Two zero extensions are one.
def zext_of_zext : ExtendTwice<G_ZEXT, G_ZEXT>;
//> %m:_(s32) = G_ZEXT %x(s8)
//> %r:_(s64) = G_ZEXT %m
// The free bits under a zero extension may be zeros too.
def zext_of_anyext : ExtendTwice<G_ZEXT, G_ANYEXT>;
//> %m:_(s32) = G_ANYEXT %x(s8)
//> %r:_(s64) = G_ZEXT %m
// Two sign extensions are one.
def sext_of_sext : ExtendTwice<G_SEXT, G_SEXT>;
//> %m:_(s32) = G_SEXT %x(s8)
//> %r:_(s64) = G_SEXT %m
// The free bits under a sign extension may be sign bits too.
def sext_of_anyext : ExtendTwice<G_SEXT, G_ANYEXT>;
//> %m:_(s32) = G_ANYEXT %x(s8)
//> %r:_(s64) = G_SEXT %m
// Two any-extensions are one.
def anyext_of_anyext : ExtendTwice<G_ANYEXT, G_ANYEXT>;
//> %m:_(s32) = G_ANYEXT %x(s8)
//> %r:_(s64) = G_ANYEXT %m
// The free bits over a zero extension may be zeros too.
def anyext_of_zext : ExtendTwice<G_ANYEXT, G_ZEXT>;
//> %m:_(s32) = G_ZEXT %x(s8)
//> %r:_(s64) = G_ANYEXT %m
// The free bits over a sign extension may be sign bits too.
def anyext_of_sext : ExtendTwice<G_ANYEXT, G_SEXT>;
//> %m:_(s32) = G_SEXT %x(s8)
//> %r:_(s64) = G_ANYEXT %m

// Truncating and zero-extending back changes nothing if the dropped bits are known to be zero.
def zext_trunc_fold : RustRuleOn<[G_ZEXT]>;
//> %a:_(s32) = G_ASSERT_ZEXT %x, 8
//> %t:_(s8) = G_TRUNC %a
//> %r:_(s32) = G_ZEXT %t

// A sign extension undoes a truncate with nsw; after any other it is a sext_inreg.
def sext_trunc : RustRule<(match (G_TRUNC $narrow, $x), (G_SEXT $r, $narrow))>;
//> %t:_(s8) = G_TRUNC %x(s32)
//> %r:_(s32) = G_SEXT %t

// A zero extension undoes a truncate with nuw.
def zext_trunc : RustRule<(match (G_TRUNC $narrow, $x, (MIFlags NoUWrap)), (G_ZEXT $r, $narrow))>;
//> %t:_(s8) = nuw G_TRUNC %x(s32)
//> %r:_(s32) = G_ZEXT %t

// Would sign-extend a non-negative value where that is cheaper; on AArch64 it is not, so it never fires.
def nneg_zext : GICombineRule<(defs root:$r),
  (match (G_ZEXT $r, $x, (MIFlags NonNeg)), [{ rust::sext_is_cheaper }]),
  (apply (G_SEXT $r, $x))>, AppliedInCxx;

class CastOfSelect<Instruction cast> : GICombineRule<(defs root:$r),
  (match (G_SELECT $select, $c, $x, $y), (cast $r, $select), [{ rust::cast_enters_select }]),
  (apply (cast GITypeOf<"$r">:$a, $x), (cast GITypeOf<"$r">:$b, $y), (G_SELECT $r, $c, $a, $b))>,
  AppliedInCxx;
// A free zero extension moves into the arms of a select.
def select_of_zext : CastOfSelect<G_ZEXT>;
//> %s:_(s32) = G_SELECT %c(s1), %x, %y
//> %r:_(s64) = G_ZEXT %s
// A free any-extension moves into the arms of a select.
def select_of_anyext : CastOfSelect<G_ANYEXT>;
//> %s:_(s32) = G_SELECT %c(s1), %x, %y
//> %r:_(s64) = G_ANYEXT %s
// A free truncate moves into the arms of a select.
def select_of_truncate : CastOfSelect<G_TRUNC>;
//> %s:_(s64) = G_SELECT %c(s1), %x, %y
//> %r:_(s32) = G_TRUNC %s

// A vector is built from truncated lanes rather than built and then truncated.
def buildvector_of_truncate : RustRule<(match (G_BUILD_VECTOR $v, GIVariadic<>:$lanes), (G_TRUNC $r, $v))>;
//> %v:_(<2 x s64>) = G_BUILD_VECTOR %x(s64), %y(s64)
//> %r:_(<2 x s32>) = G_TRUNC %v

class Narrowed<Instruction op> : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $c, $k), (op $wide, $x, $c), (G_TRUNC $r, $wide),
         [{ return MRI.hasOneNonDBGUse(${wide}.getReg()); }]),
  (apply (G_TRUNC GITypeOf<"$r">:$a, $x), (G_TRUNC GITypeOf<"$r">:$b, $c), (op $r, $a, $b))>,
  AppliedInCxx;
// A constant is added at the width that is kept: trunc(x + c) => trunc(x) + trunc(c).
def narrow_binop_add : Narrowed<G_ADD>;
//> %c:_(s64) = G_CONSTANT i64 5
//> %w:_(s64) = G_ADD %x, %c
//> %r:_(s32) = G_TRUNC %w
// A constant is subtracted at the width that is kept: trunc(x - c) => trunc(x) - trunc(c).
def narrow_binop_sub : Narrowed<G_SUB>;
//> without sub_to_add
//> %c:_(s64) = G_CONSTANT i64 5
//> %w:_(s64) = G_SUB %x, %c
//> %r:_(s32) = G_TRUNC %w
// A constant multiplies at the width that is kept: trunc(x * c) => trunc(x) * trunc(c).
def narrow_binop_mul : Narrowed<G_MUL>;
//> %c:_(s64) = G_CONSTANT i64 5
//> %w:_(s64) = G_MUL %x, %c
//> %r:_(s32) = G_TRUNC %w
// A constant masks at the width that is kept: trunc(x & c) => trunc(x) & trunc(c).
def narrow_binop_and : Narrowed<G_AND>;
//> %c:_(s64) = G_CONSTANT i64 5
//> %w:_(s64) = G_AND %x, %c
//> %r:_(s32) = G_TRUNC %w
// A constant sets bits at the width that is kept: trunc(x | c) => trunc(x) | trunc(c).
def narrow_binop_or : Narrowed<G_OR>;
//> %c:_(s64) = G_CONSTANT i64 5
//> %w:_(s64) = G_OR %x, %c
//> %r:_(s32) = G_TRUNC %w
// A constant flips bits at the width that is kept: trunc(x ^ c) => trunc(x) ^ trunc(c).
def narrow_binop_xor : Narrowed<G_XOR>;
//> %c:_(s64) = G_CONSTANT i64 5
//> %w:_(s64) = G_XOR %x, %c
//> %r:_(s32) = G_TRUNC %w
