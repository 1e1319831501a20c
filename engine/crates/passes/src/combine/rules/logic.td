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
