// A right shift of every lane by one constant takes that constant as an immediate.
def vashr_vlshr_imm : RustRuleOn<[G_ASHR, G_LSHR]>;
//> %c:_(s32) = G_CONSTANT i32 5
//> %n:_(<4 x s32>) = G_BUILD_VECTOR %c, %c, %c, %c
//> %r:_(<4 x s32>) = G_ASHR %x, %n

// A vector of one scalar duplicates it. Zeros and ones stay, since patterns look for those.
// Fault: in LLVM 23 an undef lane becomes a copy of the others, which may be poison.
def build_vector_to_dup : RustRuleOn<[G_BUILD_VECTOR]>, ChangedIn<23>;
//> %r:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %x

// A vector that is no constant is filled one lane at a time.
def build_vector_to_vector_insert : RustRule<(match (G_BUILD_VECTOR $r, GIVariadic<>:$lanes))>;
//> %r:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %y(s32)

// NEON extends a sign within a lane by shifting left and back.
def vector_sext_inreg_to_shift : RustRuleOn<[G_SEXT_INREG]>;
//> %r:_(<4 x s32>) = G_SEXT_INREG %x, 8

// The low half of a vector that was moved down by half is the high half of that vector.
def unmerge_ext_to_unmerge : RustRuleOn<[G_UNMERGE_VALUES]>;
//> %u:_(<4 x s32>) = G_IMPLICIT_DEF
//> %c:_(s32) = G_CONSTANT i32 8
//> %e:_(<4 x s32>) = G_EXT %x, %u, %c
//> %r:_(<2 x s32>), %unused:_(<2 x s32>) = G_UNMERGE_VALUES %e

// NEON cannot multiply 64-bit lanes, so each product is a scalar one.
def lower_mulv2s64 : RustRule<(match (G_MUL $r, $x, $y))>;
//> %r:_(<2 x s64>) = G_MUL %x, %y

// Taking a vector apart is extracting each lane.
def vector_unmerge_lowering : RustRuleOn<[G_UNMERGE_VALUES]>, ChangedIn<23>;
//> %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %x(<2 x s32>)

// A lane that is known only at run time is written on the stack.
// Fault: a poison index gave a poison vector, and now makes the store undefined.
def insertelt_nonconst : RustRuleOn<[G_INSERT_VECTOR_ELT]>;
//> %r:_(<4 x s32>) = G_INSERT_VECTOR_ELT %v, %x(s32), %i(s64)

class HalvesOfDuplane<Instruction duplane> : GICombineRule<(defs root:$r),
  (match (duplane $whole, $v, $lane), (G_UNMERGE_VALUES $low, $high, $whole):$r,
         [{ rust::has_64_bit_halves }]),
  (apply (duplane $low, $v, $lane), (GIReplaceReg $high, $low))>;

// Both halves of a duplicated byte are that byte, duplicated into half a register.
def unmerge_duplane8 : HalvesOfDuplane<G_DUPLANE8>;
//> without vector_unmerge_lowering
//> %i:_(s64) = G_CONSTANT i64 1
//> %d:_(<16 x s8>) = G_DUPLANE8 %v(<16 x s8>), %i
//> %a:_(<8 x s8>), %b:_(<8 x s8>) = G_UNMERGE_VALUES %d

// Both halves of a duplicated halfword are that halfword, duplicated into half a register.
def unmerge_duplane16 : HalvesOfDuplane<G_DUPLANE16>;
//> without vector_unmerge_lowering
//> %i:_(s64) = G_CONSTANT i64 1
//> %d:_(<8 x s16>) = G_DUPLANE16 %v(<8 x s16>), %i
//> %a:_(<4 x s16>), %b:_(<4 x s16>) = G_UNMERGE_VALUES %d

// Both halves of a duplicated word are that word, duplicated into half a register.
def unmerge_duplane32 : HalvesOfDuplane<G_DUPLANE32>;
//> without vector_unmerge_lowering
//> %i:_(s64) = G_CONSTANT i64 1
//> %d:_(<4 x s32>) = G_DUPLANE32 %v(<4 x s32>), %i
//> %a:_(<2 x s32>), %b:_(<2 x s32>) = G_UNMERGE_VALUES %d

class HalfOfDuplane<Instruction duplane> : GICombineRule<(defs root:$r),
  (match (duplane $whole, $v, $lane), (G_EXTRACT_SUBVECTOR $r, $whole, $start),
         [{ rust::has_64_bit_halves }]),
  (apply (duplane $r, $v, $lane))>;

// Either half of a duplicated byte is that byte, duplicated into half a register.
def extract_duplane8 : HalfOfDuplane<G_DUPLANE8>, Since<23>;
//> %i:_(s64) = G_CONSTANT i64 1
//> %d:_(<16 x s8>) = G_DUPLANE8 %v(<16 x s8>), %i
//> %r:_(<8 x s8>) = G_EXTRACT_SUBVECTOR %d, 0

// Either half of a duplicated halfword is that halfword, duplicated into half a register.
def extract_duplane16 : HalfOfDuplane<G_DUPLANE16>, Since<23>;
//> %i:_(s64) = G_CONSTANT i64 1
//> %d:_(<8 x s16>) = G_DUPLANE16 %v(<8 x s16>), %i
//> %r:_(<4 x s16>) = G_EXTRACT_SUBVECTOR %d, 0

// Either half of a duplicated word is that word, duplicated into half a register.
def extract_duplane32 : HalfOfDuplane<G_DUPLANE32>, Since<23>;
//> %i:_(s64) = G_CONSTANT i64 1
//> %d:_(<4 x s32>) = G_DUPLANE32 %v(<4 x s32>), %i
//> %r:_(<2 x s32>) = G_EXTRACT_SUBVECTOR %d, 0
