// An extend, truncate, shift or mask on both operands is done once, on the result:
// zext(x) ^ zext(y) => zext(x ^ y).
def hoist_logic_op_with_same_opcode_hands : RustRuleOn<[G_AND, G_OR, G_XOR], "hoist_logic_op">;
//> %a:_(s64) = G_ZEXT %x(s32)
//> %b:_(s64) = G_ZEXT %y(s32)
//> %r:_(s64) = G_XOR %a, %b

// Two masks are one: (x & c1) & c2 => x & (c1 & c2).
def overlapping_and : RustRuleOn<[G_AND]>;
//> %c1:_(s32) = G_CONSTANT i32 60
//> %c2:_(s32) = G_CONSTANT i32 15
//> %a:_(s32) = G_AND %x, %c1
//> %r:_(s32) = G_AND %a, %c2

// A mask that clears only bits known to be zero is not needed.
def redundant_and : RustRuleOn<[G_AND]>;
//> %z:_(s32) = G_ZEXT %x(s8)
//> %c:_(s32) = G_CONSTANT i32 255
//> %r:_(s32) = G_AND %z, %c

// An or that sets only bits known to be one is not needed.
def redundant_or : RustRuleOn<[G_OR]>;
//> %c1:_(s32) = G_CONSTANT i32 15
//> %c2:_(s32) = G_CONSTANT i32 3
//> %a:_(s32) = G_OR %x, %c1
//> %r:_(s32) = G_OR %a, %c2

// Bits that the mask clears need not be set first: (x | c1) & c2 => x & c2, if c1 & c2 is 0.
def and_or_disjoint_mask : RustRuleOn<[G_AND]>;
//> %c1:_(s32) = G_CONSTANT i32 256
//> %c2:_(s32) = G_CONSTANT i32 15
//> %a:_(s32) = G_OR %x, %c1
//> %r:_(s32) = G_AND %a, %c2

// The bits of y that are not in x: (x & y) ^ y => ~x & y.
def xor_of_and_with_same_reg : RustRuleOn<[G_XOR]>;
//> %a:_(s32) = G_AND %x, %y
//> %r:_(s32) = G_XOR %a, %y

// Arithmetic whose high half is masked off is done at the narrower width.
def narrow_binop_feeding_and : RustRuleOn<[G_AND]>;
//> %s:_(s64) = G_ADD %x, %y
//> %c:_(s64) = G_CONSTANT i64 4294967295
//> %r:_(s64) = G_AND %s, %c

class Absorbs<Instruction outer, Instruction inner> : GICombineRule<(defs root:$r),
  (match (G_XOR $inverse, $y, -1), (inner $joined, $x, $inverse), (outer $r, $joined, $y)),
  (apply (outer $r, $x, $y))>;
// Bits that are set afterwards need not be cleared first: (x & ~y) | y => x | y.
// Fault: the new or inherits disjoint, though its operands may have a bit in common.
def or_and_xor_to_or : Absorbs<G_OR, G_AND>, Since<23>;
//> %ones:_(i32) = G_CONSTANT i32 -1
//> %n:_(i32) = G_XOR %y, %ones
//> %j:_(i32) = G_AND %x, %n
//> %r:_(i32) = G_OR %j, %y
// Bits that are cleared afterwards need not be set first: (x | ~y) & y => x & y.
def and_xor_or_to_and : Absorbs<G_AND, G_OR>, Since<23>;
//> %ones:_(i32) = G_CONSTANT i32 -1
//> %n:_(i32) = G_XOR %y, %ones
//> %j:_(i32) = G_OR %x, %n
//> %r:_(i32) = G_AND %j, %y

class InverseAbsorbs<Instruction outer, Instruction inner> : GICombineRule<(defs root:$r),
  (match (G_XOR $inverse, $y, -1), (inner $joined, $x, $y), (outer $r, $joined, $inverse)),
  (apply (G_XOR $again, $y, -1), (outer $r, $x, $again))>;
// Bits that an inverse sets afterwards need not be cleared first: (x & y) | ~y => x | ~y.
// Fault: the new or inherits disjoint, though its operands may have a bit in common.
def or_and_xor_to_xor_or : InverseAbsorbs<G_OR, G_AND>, Since<23>;
//> %ones:_(i32) = G_CONSTANT i32 -1
//> %n:_(i32) = G_XOR %y, %ones
//> %j:_(i32) = G_AND %x, %y
//> %r:_(i32) = G_OR %j, %n
// Bits that an inverse clears afterwards need not be set first: (x | y) & ~y => x & ~y.
def and_xor_or_to_xor_and : InverseAbsorbs<G_AND, G_OR>, Since<23>;
//> %ones:_(i32) = G_CONSTANT i32 -1
//> %n:_(i32) = G_XOR %y, %ones
//> %j:_(i32) = G_OR %x, %y
//> %r:_(i32) = G_AND %j, %n

class OrWithDifference<Instruction other> : GICombineRule<(defs root:$r),
  (match (G_XOR $differ, $x, $y), (other $joined, $x, $y), (G_OR $r, $differ, $joined)),
  (apply (G_OR $r, $x, $y))>;
// The bits that differ are already among those of either: (x ^ y) | (x | y) => x | y.
// Fault: the new or inherits disjoint, though its operands may have a bit in common.
def or_xor_or : OrWithDifference<G_OR>, Since<23>;
//> %d:_(i32) = G_XOR %x, %y
//> %e:_(i32) = G_OR %x, %y
//> %r:_(i32) = G_OR %d, %e
// The bits that differ and the bits of both are those of either: (x ^ y) | (x & y) => x | y.
// Fault: the new or inherits disjoint, though its operands may have a bit in common.
def or_xor_and : OrWithDifference<G_AND>, Since<23>;
//> %d:_(i32) = G_XOR %x, %y
//> %b:_(i32) = G_AND %x, %y
//> %r:_(i32) = G_OR %d, %b

def or_with_part : GICombinePatFrag<(outs root:$r), (ins $x),
  !listflatten(!foreach(or, [(G_OR $r, $part, $x), (G_OR $r, $x, $part)],
    [(pattern (G_AND $part, $x, $y), or), (pattern (G_AND $part, $y, $x), or)]))>;
// Some of a value's own bits add nothing to it: (x & y) | x => x.
def combine_or_of_and : GICombineRule<(defs root:$r),
  (match (or_with_part $r, $x)),
  (apply (GIReplaceReg $r, $x))>, Since<23>;
//> %p:_(i32) = G_AND %x, %y
//> %r:_(i32) = G_OR %p, %x

// An inversion moves out of a sum, to where logic can absorb it: a & (~b + c) => a & ~(b - c).
def binop_with_neg : RustRuleOn<[G_AND, G_OR, G_XOR]>, Since<23>;
//> %ones:_(i32) = G_CONSTANT i32 -1
//> %n:_(i32) = G_XOR %b, %ones
//> %s:_(i32) = G_ADD %n, %c
//> %r:_(i32) = G_AND %a, %s

// The leading zeros of x ^ (x >> 31) are the sign bits of x, and so one more than G_CTLS counts.
def ctlz_to_ctls : RustRule<(match (G_CTLZ $r, $x)), "count_sign_bits">, Since<23>;
//> %top:_(i32) = G_CONSTANT i32 31
//> %sign:_(i32) = G_ASHR %x, %top
//> %d:_(i32) = G_XOR %x, %sign
//> %r:_(i32) = G_CTLZ %d
// A count of leading zeros that is poison for zero becomes a count of sign bits too.
def ctlz_zero_poison_to_ctls : RustRule<(match (G_CTLZ_ZERO_POISON $r, $x)), "count_sign_bits">, Since<23>;
//> %top:_(i32) = G_CONSTANT i32 31
//> %sign:_(i32) = G_ASHR %x, %top
//> %d:_(i32) = G_XOR %x, %sign
//> %r:_(i32) = G_CTLZ_ZERO_POISON %d
