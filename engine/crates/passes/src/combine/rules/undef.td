def converts_undef : GICombinePatFrag<(outs root:$r), (ins),
  !foreach(op, [G_SITOFP, G_UITOFP], (pattern (G_IMPLICIT_DEF $u), (op $r, $u)))>;
// An undef integer may be zero, so it converts to 0.0.
def undef_to_fp_zero : GICombineRule<(defs root:$r),
  (match (converts_undef $r), [{ rust::result_is_float }]),
  (apply (G_FCONSTANT $r, 0))>, MatchedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s32) = G_SITOFP %u

// Undef may be zero, which absorbs the other operand: x & undef => 0, x * undef => 0.
def undef_to_int_zero : GICombineRule<(defs root:$r),
  (match (EitherOperand<[G_AND, G_MUL]> $r, $u), (G_IMPLICIT_DEF $u)),
  (apply (G_CONSTANT $r, 0))>, MatchedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s32) = G_AND %x, %u

// Undef may be all ones, which absorbs the other operand: x | undef => -1.
def undef_to_negative_one : GICombineRule<(defs root:$r),
  (match (EitherOperand<[G_OR]> $r, $u), (G_IMPLICIT_DEF $u)),
  (apply (G_CONSTANT $r, -1))>, MatchedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s32) = G_OR %x, %u

def of_undef : GICombinePatFrag<(outs root:$r), (ins),
  !foreach(op, [G_SHL, G_UDIV, G_UREM], (pattern (G_IMPLICIT_DEF $u), (op $r, $u, $y)))>;
// Undef may be zero, which stays zero when shifted or divided: undef << y => 0.
def binop_left_undef_to_zero : GICombineRule<(defs root:$r),
  (match (of_undef $r)),
  (apply (G_CONSTANT $r, 0))>, MatchedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s32) = G_SHL %u, %y

def shift_by_undef : GICombinePatFrag<(outs root:$r), (ins),
  !foreach(op, [G_SHL, G_LSHR, G_ASHR], (pattern (G_IMPLICIT_DEF $u), (op $r, $x, $u)))>;
// An undef amount may be too big, so the shift has no particular value: x << undef => undef.
def binop_right_undef_to_undef : GICombineRule<(defs root:$r),
  (match (shift_by_undef $r)),
  (apply (G_IMPLICIT_DEF $r))>, MatchedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s32) = G_LSHR %x, %u

// Undef may be zero, whose magnitude is zero: abs(undef) => 0.
def unary_undef_to_zero : GICombineRule<(defs root:$r),
  (match (G_IMPLICIT_DEF $u), (G_ABS $r, $u)),
  (apply (G_CONSTANT $r, 0))>, MatchedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s32) = G_ABS %u

def cast_of_undef : GICombinePatFrag<(outs root:$r), (ins),
  !foreach(op, [G_TRUNC, G_ANYEXT, G_BITCAST, G_PTRTOINT, G_INTTOPTR, G_FPTOSI, G_FPTOUI],
    (pattern (G_IMPLICIT_DEF $u), (op $r, $u)))>;
// A cast that can give any value gives undef for undef.
// Fault: a pointer made of a narrower undef has zeros at the top, and is not undef.
def unary_undef_to_undef : GICombineRule<(defs root:$r),
  (match (cast_of_undef $r)),
  (apply (G_IMPLICIT_DEF $r))>, AppliedInCxx;
//> %u:_(s64) = G_IMPLICIT_DEF
//> %r:_(s32) = G_TRUNC %u

// One undef operand lets a sum, difference or xor be anything: x + undef => undef.
def propagate_undef_any_op : GICombineRule<(defs root:$r),
  (match (EitherOperand<[G_ADD, G_SUB, G_XOR]> $r, $u), (G_IMPLICIT_DEF $u)),
  (apply (G_IMPLICIT_DEF $r))>, MatchedInCxx;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(s32) = G_ADD %x, %u

// A vector made of nothing but undef is undef.
def propagate_undef_all_ops : RustRuleOn<[G_BUILD_VECTOR, G_SHUFFLE_VECTOR]>;
//> %u:_(s32) = G_IMPLICIT_DEF
//> %r:_(<2 x s32>) = G_BUILD_VECTOR %u, %u

// A shuffle that picks no lane is undef.
def propagate_undef_shuffle_mask : RustRuleOn<[G_SHUFFLE_VECTOR]>;
//> %r:_(<2 x s32>) = G_SHUFFLE_VECTOR %a, %b, shufflemask(undef, undef)

// Storing undef may leave memory as it is.
// Fault: memory may have held poison, and it erases a volatile store too.
def erase_undef_store : RustRuleOn<[G_STORE]>;
//> %u:_(s32) = G_IMPLICIT_DEF
//> G_STORE %u, %p(p0) :: (store (s32))

// An undef condition may be false: select undef, x, y => y.
def select_undef_cmp : GICombineRule<(defs root:$r),
  (match (G_IMPLICIT_DEF $u), (G_SELECT $r, $u, $x, $y)),
  (apply (GIReplaceReg $r, $y))>;
//> %u:_(s1) = G_IMPLICIT_DEF
//> %r:_(s32) = G_SELECT %u, %x, %y

// Freezing a value that is neither undef nor poison changes nothing.
def freeze_of_non_undef_non_poison : GICombineRule<(defs root:$r),
  (match (G_FREEZE $r, $x), [{ return isGuaranteedNotToBeUndefOrPoison(${x}.getReg(), MRI); }]),
  (apply (GIReplaceReg $r, $x))>;
//> %c:_(s32) = G_CONSTANT i32 7
//> %r:_(s32) = G_FREEZE %c

// A freeze moves up to the one operand that may be poison: freeze(x + 1) => freeze(x) + 1.
def push_freeze_to_prevent_poison_from_propagating : RustRule<(match (G_FREEZE $r, $x)), "push_freeze">;
//> %c:_(s32) = G_CONSTANT i32 1
//> %s:_(s32) = nsw G_ADD %x, %c
//> %r:_(s32) = G_FREEZE %s
