// A copy between registers that can stand in for each other is not needed.
def copy_prop : GICombineRule<(defs root:$r),
  (match (COPY $r, $x)),
  (apply (GIReplaceReg $r, $x))>;
//> %a:_(s32) = G_CTPOP %x
//> %r:_(s32) = COPY %a

def applied_twice : GICombinePatFrag<(outs root:$r, $once), (ins),
  !foreach(op, [G_FREEZE, G_FABS, G_FCANONICALIZE], (pattern (op $once, $x), (op $r, $once)))>;
// Freezing, canonicalizing or taking the magnitude again changes nothing: f(f(x)) => f(x).
def idempotent_prop : GICombineRule<(defs root:$r),
  (match (applied_twice $r, $once)),
  (apply (GIReplaceReg $r, $once))>;
//> %a:_(s32) = G_FABS %x
//> %r:_(s32) = G_FABS %a

def with_neutral_zero : GICombinePatFrag<(outs root:$r), (ins $x),
  !foreach(op, [G_ADD, G_SUB, G_PTR_ADD, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_ROTL, G_ROTR],
    (pattern (op $r, $x, 0)))>;
// Adding, subtracting, or-ing, shifting or rotating by zero changes nothing: x + 0 => x.
def right_identity_zero : GICombineRule<(defs root:$r),
  (match (with_neutral_zero $r, $x)),
  (apply (GIReplaceReg $r, $x))>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_ADD %x, %c

// Multiplying by one changes nothing: x * 1 => x.
def right_identity_one_int : GICombineRule<(defs root:$r),
  (match (G_MUL $r, $x, 1)),
  (apply (GIReplaceReg $r, $x))>;
//> %c:_(s32) = G_CONSTANT i32 1
//> %r:_(s32) = G_MUL %x, %c

def logic_with_itself : GICombinePatFrag<(outs root:$r), (ins $x),
  !foreach(op, [G_AND, G_OR], (pattern (op $r, $x, $x)))>;
// A value and-ed or or-ed with itself is that value: x & x => x.
def binop_same_val : GICombineRule<(defs root:$r),
  (match (logic_with_itself $r, $x)),
  (apply (GIReplaceReg $r, $x))>;
//> %r:_(s32) = G_AND %x, %x

def shift_or_divide : GICombinePatFrag<(outs root:$r), (ins $zero),
  !foreach(op, [G_SHL, G_LSHR, G_ASHR, G_SDIV, G_UDIV, G_SREM, G_UREM],
    (pattern (op $r, 0:$zero, $y)))>;
// Zero, shifted or divided, is zero: 0 << y => 0.
def binop_left_to_zero : GICombineRule<(defs root:$r),
  (match (shift_or_divide $r, $zero)),
  (apply (GIReplaceReg $r, $zero))>, MatchedInCxx, Until<22>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_SHL %c, %y

def scaled_zero : GICombinePatFrag<(outs root:$r, $zero), (ins),
  !foreach(op, [G_SHL, G_LSHR, G_ASHR, G_SDIV, G_UDIV, G_SREM, G_UREM, G_MUL],
    (pattern (G_CONSTANT $zero, 0), (op $r, $zero, $y)))>;
// A scalar zero, shifted, divided or multiplied, is zero: 0 << y => 0.
def binop_left_to_zero : GICombineRule<(defs root:$r),
  (match (scaled_zero $r, $zero)),
  (apply (GIReplaceReg $r, $zero))>, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 0
//> %r:_(i32) = G_SHL %c, %y

def difference_from_itself : GICombinePatFrag<(outs root:$r), (ins $x),
  !foreach(op, [G_SUB, G_XOR], (pattern (op $r, $x, $x)))>;
// A value does not differ from itself: x - x => 0, and x ^ x => 0.
def same_val_zero : GICombineRule<(defs root:$r),
  (match (difference_from_itself $r, $x)),
  (apply (COPY $r, (GITypeOf<"$x"> 0)))>, Since<23>;
//> %r:_(i32) = G_SUB %x, %x

// Multiplying by zero gives zero: x * 0 => 0.
def binop_right_to_zero : GICombineRule<(defs root:$r),
  (match (G_MUL $r, $x, 0:$zero)),
  (apply (GIReplaceReg $r, $zero))>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_MUL %x, %c

// A pointer that goes to an integer and back is that pointer.
// Fault: a pointer loses its top bits in a narrower integer.
def p2i_to_i2p : GICombineRule<(defs root:$r),
  (match (G_PTRTOINT $int, $p), (G_INTTOPTR $r, $int),
         [{ return MRI.getType(${r}.getReg()) == MRI.getType(${p}.getReg()); }]),
  (apply (COPY $r, $p))>, MatchedInCxx;
//> %i:_(s64) = G_PTRTOINT %p(p0)
//> %r:_(p0) = G_INTTOPTR %i

// Two bitcasts that end at the first type cancel.
def bitcast_bitcast_fold : GICombineRule<(defs root:$r),
  (match (G_BITCAST $cast, $x), (G_BITCAST $r, $cast)),
  (apply (GIReplaceReg $r, $x))>;
//> %v:_(<2 x s32>) = G_BITCAST %x(s64)
//> %r:_(s64) = G_BITCAST %v

// Two bitcasts that end at another type are one.
def bitcast_bitcast_to_bitcast : GICombineRule<(defs root:$r),
  (match (G_BITCAST $cast, $x), (G_BITCAST $r, $cast),
         [{ return MRI.getType(${x}.getReg()) != MRI.getType(${r}.getReg()); }]),
  (apply (G_BITCAST $r, $x))>, Since<23>;
//> %v:_(<2 x i32>) = G_BITCAST %x(i64)
//> %r:_(<4 x i16>) = G_BITCAST %v

// The bits that an any-extend adds may as well be those that the truncate dropped.
def anyext_trunc_fold : GICombineRule<(defs root:$r),
  (match (G_TRUNC $narrow, $x), (G_ANYEXT $r, $narrow)),
  (apply (GIReplaceReg $r, $x))>, MatchedInCxx;
//> %t:_(s32) = G_TRUNC %x(s64)
//> %r:_(s64) = G_ANYEXT %t

// The low half of a two-lane vector is its first lane.
def trunc_buildvector_fold : GICombineRule<(defs root:$r),
  (match (G_BUILD_VECTOR $v, $low, $high), (G_BITCAST $bits, $v), (G_TRUNC $r, $bits)),
  (apply (GIReplaceReg $r, $low))>, MatchedInCxx;
//> %v:_(<2 x s32>) = G_BUILD_VECTOR %x(s32), %y(s32)
//> %b:_(s64) = G_BITCAST %v
//> %r:_(s32) = G_TRUNC %b
