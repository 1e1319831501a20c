// Negating twice changes nothing: -(-x) => x.
def fneg_fneg_fold : GICombineRule<(defs root:$r),
  (match (G_FNEG $negated, $x), (G_FNEG $r, $negated)),
  (apply (GIReplaceReg $r, $x))>;
//> %n:_(s32) = G_FNEG %x
//> %r:_(s32) = G_FNEG %n

// The sign does not matter to the magnitude: |-x| => |x|.
def fabs_fneg_fold : GICombineRule<(defs root:$r),
  (match (G_FNEG $negated, $x), (G_FABS $r, $negated)),
  (apply (G_FABS $r, $x))>;
//> %n:_(s32) = G_FNEG %x
//> %r:_(s32) = G_FABS %n

// Widening and rounding back changes nothing.
def fptrunc_fpext_fold : GICombineRule<(defs root:$r),
  (match (G_FPEXT $wide, $x), (G_FPTRUNC $r, $wide)),
  (apply (GIReplaceReg $r, $x))>;
//> %w:_(s64) = G_FPEXT %x(s32)
//> %r:_(s32) = G_FPTRUNC %w

// Adding negative zero changes nothing, not even a zero's sign: x + -0.0 => x.
def right_identity_neg_zero_fp : GICombineRule<(defs root:$r),
  (match (G_FADD $r, $x, $c), [{ return Helper.matchConstantFPOp(${c}, -0.0); }]),
  (apply (GIReplaceReg $r, $x))>;
//> %c:_(s32) = G_FCONSTANT float -0.0
//> %r:_(s32) = G_FADD %x, %c

// Adding positive zero changes nothing where the sign of zero is free: x + 0.0 => x.
def right_identity_neg_zero_fp_nsz : GICombineRule<(defs root:$r),
  (match (G_FADD $r, $x, $c, (MIFlags FmNsz)), [{ return Helper.matchConstantFPOp(${c}, 0.0); }]),
  (apply (GIReplaceReg $r, $x))>;
//> %c:_(s32) = G_FCONSTANT float 0.0
//> %r:_(s32) = nsz G_FADD %x, %c

// Multiplying by one changes nothing: x * 1.0 => x.
def right_identity_one_fp : GICombineRule<(defs root:$r),
  (match (G_FMUL $r, $x, $c), [{ return Helper.matchConstantFPOp(${c}, 1.0); }]),
  (apply (GIReplaceReg $r, $x))>;
//> %c:_(s32) = G_FCONSTANT float 1.0
//> %r:_(s32) = G_FMUL %x, %c

// Multiplying by minus one negates: x * -1.0 => -x.
def right_identity_neg_one_fp : GICombineRule<(defs root:$r),
  (match (G_FMUL $r, $x, $c), [{ return Helper.matchConstantFPOp(${c}, -1.0); }]),
  (apply (G_FNEG $r, $x))>;
//> %c:_(s32) = G_FCONSTANT float -1.0
//> %r:_(s32) = G_FMUL %x, %c

// Subtracting from negative zero negates: -0.0 - x => -canonicalize(x).
def fsub_to_fneg : RustRuleOn<[G_FSUB]>;
//> %c:_(s32) = G_FCONSTANT float -0.0
//> %r:_(s32) = G_FSUB %c, %x

// Negations go into the operation or cancel: x + -y => x - y, and -x * -y => x * y.
def redundant_neg_operands : RustRuleOn<[G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FMA, G_FMAD]>;
//> %n:_(s32) = G_FNEG %y
//> %r:_(s32) = G_FADD %x, %n

// With a NaN operand, minnum and maxnum give the other one, and minimum and maximum give the NaN.
def combine_minmax_nan : RustRuleOn<[G_FMINNUM, G_FMAXNUM, G_FMINIMUM, G_FMAXIMUM]>;
//> %nan:_(s32) = G_FCONSTANT float 0x7FF8000000000000
//> %r:_(s32) = G_FMINNUM %x, %nan

// A float constant goes on the right, where the other rules look for it: c * x => x * c.
def commute_fp_constant_to_rhs : RustRuleOn<[
  G_FADD, G_FMUL, G_FMINNUM, G_FMAXNUM, G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FMINIMUM, G_FMAXIMUM]>;
//> %c:_(s32) = G_FCONSTANT float 2.0
//> %r:_(s32) = G_FMUL %c, %x

// A constant power is computed by repeated squaring.
def expand_const_fpowi : RustRule<(match (G_CONSTANT $c, $k), (G_FPOWI $r, $x, $c))>;
//> %c:_(s32) = G_CONSTANT i32 3
//> %r:_(s64) = G_FPOWI %x, %c

// Three or more divisions by one value, all with arcp, multiply by its reciprocal.
// Fault: the reciprocal has the flags of one division, and serves the others too.
def fdiv_repeated_divison : RustRule<(match (G_FDIV $r, $x, $divisor))>;
//> %p:_(s32) = arcp G_FDIV %x, %d
//> %q:_(s32) = arcp G_FDIV %y, %d
//> %r:_(s32) = arcp G_FDIV %z, %d
