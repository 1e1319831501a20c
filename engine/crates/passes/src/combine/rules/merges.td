// Splitting what was just joined gives the parts back.
def unmerge_merge : RustRuleOn<[G_UNMERGE_VALUES]>;
//> %m:_(s64) = G_MERGE_VALUES %x(s32), %y(s32)
//> %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %m

// Joining what was just split gives the whole back.
def merge_unmerge : RustRuleOn<[G_MERGE_VALUES]>, Until<22>;
//> %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %x(s64)
//> %r:_(s64) = G_MERGE_VALUES %a, %b

// Joining what was just split, and is used for nothing else, gives the whole back or a bitcast of it.
def merge_unmerge : RustRule<(match (G_MERGE_VALUES $r, GIVariadic<>:$parts)), "rejoin_or_cast">, Since<23>;
//> %a:_(i32), %b:_(i32) = G_UNMERGE_VALUES %x(<2 x i32>)
//> %r:_(i64) = G_MERGE_VALUES %a, %b

// A vector built from all the lanes of scalars is a bitcast of a vector of those scalars.
// Fault: an undef lane becomes a lane of the source, which may be poison.
def combine_build_vector_of_bitcast : RustRule<(match (G_BUILD_VECTOR $r, GIVariadic<>:$lanes))>, Since<23>;
//> %v:_(<2 x i32>) = G_BITCAST %x(i64)
//> %w:_(<2 x i32>) = G_BITCAST %y(i64)
//> %a:_(i32), %b:_(i32) = G_UNMERGE_VALUES %v
//> %c:_(i32), %d:_(i32) = G_UNMERGE_VALUES %w
//> %r:_(<4 x i32>) = G_BUILD_VECTOR %a, %b, %c, %d

// The parts of a constant are constants.
def unmerge_cst : RustRuleOn<[G_UNMERGE_VALUES]>;
//> %c:_(s64) = G_CONSTANT i64 8589934593
//> %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %c

// The parts of undef are undef.
def unmerge_undef : RustRuleOn<[G_UNMERGE_VALUES]>;
//> %u:_(s64) = G_IMPLICIT_DEF
//> %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %u

// A split of which only the lowest part is used is a truncate.
def unmerge_dead_to_trunc : RustRuleOn<[G_UNMERGE_VALUES]>;
//> %a:_(s32), %unused:_(s32) = G_UNMERGE_VALUES %x(s64)

// The high parts of a zero-extended value are zero.
def unmerge_zext_to_zext : RustRuleOn<[G_UNMERGE_VALUES]>;
//> %z:_(s64) = G_ZEXT %x(s16)
//> %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %z

// The parts of an any-extended built vector are built from extended lanes.
def unmerge_anyext_build_vector : RustRuleOn<[G_UNMERGE_VALUES]>;
//> %v:_(<4 x s16>) = G_BUILD_VECTOR %x(s16), %y(s16), %y, %x
//> %w:_(<4 x s32>) = G_ANYEXT %v
//> %a:_(<2 x s32>), %b:_(<2 x s32>) = G_UNMERGE_VALUES %w

// An undef high half is an any-extension.
def merge_of_x_and_undef : GICombineRule<(defs root:$r),
  (match (G_IMPLICIT_DEF $u), (G_MERGE_VALUES $r, $x, $u),
         [{ return Helper.isLegalOrBeforeLegalizer(
              {TargetOpcode::G_ANYEXT, {MRI.getType(${r}.getReg()), MRI.getType(${x}.getReg())}}); }]),
  (apply (G_ANYEXT $r, $x))>, AppliedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s64) = G_MERGE_VALUES %x(s32), %u

// A zero high half is a zero extension.
def merge_of_x_and_zero : GICombineRule<(defs root:$r),
  (match (G_CONSTANT $zero, 0), (G_MERGE_VALUES $r, $x, $zero),
         [{ return Helper.isLegalOrBeforeLegalizer(
              {TargetOpcode::G_ZEXT, {MRI.getType(${r}.getReg()), MRI.getType(${x}.getReg())}}); }]),
  (apply (G_ZEXT $r, $x))>, AppliedInCxx;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s64) = G_MERGE_VALUES %x(s32), %c

// A vector's lanes followed by as many undefs are that vector joined to undef.
def combine_build_unmerge : RustRule<(match (G_BUILD_VECTOR $r, GIVariadic<>:$lanes))>;
//> %a:_(s32), %b:_(s32) = G_UNMERGE_VALUES %v(<2 x s32>)
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(<4 x s32>) = G_BUILD_VECTOR %a, %b, %u, %u

// Lanes that are split off, truncated and put together again are truncated as a vector.
// Fault: an undef lane may become poison, and LLVM 22 does not check that the lanes keep their order.
def combine_use_vector_truncate : RustRule<(match (G_BUILD_VECTOR $r, GIVariadic<>:$lanes))>, ChangedIn<23>;
//> %a:_(s64), %b:_(s64) = G_UNMERGE_VALUES %v(<2 x s64>)
//> %p:_(s32) = G_TRUNC %a
//> %q:_(s32) = G_TRUNC %b
//> %r:_(<2 x s32>) = G_BUILD_VECTOR %p, %q

// A two-lane vector that is rebuilt from its own halves is that vector.
// Fault: an undef lane becomes a lane of the vector, which may be poison.
def buildvector_identity_fold : RustRuleOn<[G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC]>;
//> %bits:_(s64) = G_BITCAST %v(<2 x s32>)
//> %low:_(s32) = G_TRUNC %bits
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(<2 x s32>) = G_BUILD_VECTOR %low, %u

// The high half of a two-lane vector is its second lane.
def trunc_lshr_buildvector_fold : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $v, $low, $high), (G_BITCAST $bits, $v), (G_LSHR $shifted, $bits, $n),
         (G_TRUNC $r, $shifted), [{ rust::shifts_by_one_lane }]),
  (apply (GIReplaceReg $r, $high))>, MatchedInCxx;
//> %v:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %y(s32)
//> %bits:_(s64) = G_BITCAST %v
//> %n:_(s64) = G_CONSTANT i64 32
//> %s:_(s64) = G_LSHR %bits, %n
//> %r:_(s32) = G_TRUNC %s
