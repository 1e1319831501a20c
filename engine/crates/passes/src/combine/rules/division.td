// Unsigned division by a power of two shifts: x / 2^n => x >> n.
def udiv_by_pow2 : RustRule<(match (G_UDIV $r, $x, $c, (MIFlags (not IsExact))))>;
//> %c:_(s32) = G_CONSTANT i32 8
//> %r:_(s32) = G_UDIV %x, %c

// Signed division by a power of two shifts, after a bias that makes it round towards zero.
// Fault: it reads its operand more than once, and each read of undef may differ.
def sdiv_by_pow2 : RustRule<(match (G_SDIV $r, $x, $c, (MIFlags (not IsExact))))>;
//> %c:_(s32) = G_CONSTANT i32 8
//> %r:_(s32) = G_SDIV %x, %c

// Unsigned division by a constant multiplies by its scaled reciprocal.
// Fault: it reads its operand more than once, and each read of undef may differ.
def udiv_by_const : RustRule<(match (G_UDIV $r, $x, $c)), "divide_by_constant">, ChangedIn<23>;
//> %c:_(s32) = G_CONSTANT i32 10
//> %r:_(s32) = G_UDIV %x, %c

// Signed division by a constant multiplies by its scaled reciprocal.
// Fault: it reads its operand more than once, and each read of undef may differ.
def sdiv_by_const : RustRule<(match (G_SDIV $r, $x, $c)), "divide_by_constant">, ChangedIn<23>;
//> %c:_(s32) = G_CONSTANT i32 7
//> %r:_(s32) = G_SDIV %x, %c

// An unsigned remainder by a constant comes from the quotient: x % c => x - (x / c) * c.
// Fault: it reads its operand more than once, and each read of undef may differ.
def urem_by_const : RustRule<(match (G_UREM $r, $x, $c)), "divide_by_constant">, ChangedIn<23>;
//> %c:_(s32) = G_CONSTANT i32 7
//> %r:_(s32) = G_UREM %x, %c

// A signed remainder by a constant comes from the quotient: x % c => x - (x / c) * c.
// Fault: it reads its operand more than once, and each read of undef may differ.
def srem_by_const : RustRule<(match (G_SREM $r, $x, $c)), "divide_by_constant">, ChangedIn<23>;
//> %c:_(s32) = G_CONSTANT i32 10
//> %r:_(s32) = G_SREM %x, %c

// An unsigned remainder by a power of two masks: x % 2^n => x & (2^n - 1).
def urem_pow2_to_mask : GICombineRule<(defs root:$r),
  (match (G_UREM $r, $x, $power), [{ rust::divisor_is_power_of_two }]),
  (apply (G_ADD $mask, $power, -1), (G_AND $r, $x, $mask))>, MatchedInCxx, Until<22>;
//> %c:_(s32) = G_CONSTANT i32 8
//> %r:_(s32) = G_UREM %x, %c

// An unsigned remainder by a power of two masks: x % 2^n => x & (2^n - 1).
def urem_pow2_to_mask : GICombineRule<(defs root:$r),
  (match (G_UREM $r, $x, $power), [{ rust::divisor_is_power_of_two }]),
  (apply (G_ADD $mask, $power, -1), (G_AND $r, $x, $mask))>, AppliedInCxx, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 8
//> %r:_(i32) = G_UREM %x, %c

// A signed remainder by a power of two masks, around a bias that gives it the dividend's sign.
def srem_pow2_to_mask : RustRule<(match (G_SREM $r, $x, $power))>, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 8
//> %r:_(i32) = G_SREM %x, %c

// A quotient and a remainder of the same operands come from one instruction.
def div_rem_to_divrem : RustRuleOn<[G_SDIV, G_UDIV, G_SREM, G_UREM]>;
//> %q:_(s32) = G_UDIV %x, %y
//> %r:_(s32) = G_UREM %x, %y

// The high half of a product with a power of two is a shift: umulh(x, 2^n) => x >> (w - n).
def mulh_to_lshr : RustRuleOn<[G_UMULH]>;
//> %c:_(s32) = G_CONSTANT i32 8
//> %r:_(s32) = G_UMULH %x, %c
