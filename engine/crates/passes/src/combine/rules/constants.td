// Integer arithmetic on two constants is done now.
def constant_fold_binop : RustRuleOn<[
  G_ADD, G_SUB, G_MUL, G_PTR_ADD, G_SDIV, G_UDIV, G_SREM, G_UREM, G_AND, G_OR, G_XOR,
  G_SHL, G_LSHR, G_ASHR, G_SMIN, G_SMAX, G_UMIN, G_UMAX]>;
//> %a:_(s32) = G_CONSTANT i32 6
//> %b:_(s32) = G_CONSTANT i32 7
//> %r:_(s32) = G_MUL %a, %b

// An extended constant is a wider constant.
def constant_fold_cast_op : RustRuleOn<[G_ZEXT, G_SEXT, G_ANYEXT]>;
//> %c:_(s8) = G_CONSTANT i8 -2
//> %r:_(s32) = G_ZEXT %c

// A truncated constant is a narrower constant.
def integer_of_truncate : RustRule<(match (G_CONSTANT $c, $k), (G_TRUNC $r, $c))>;
//> %c:_(s64) = G_CONSTANT i64 4294967303
//> %r:_(s32) = G_TRUNC %c

// Float arithmetic on two constants is done now.
def constant_fold_fp_binop : RustRuleOn<[G_FADD, G_FSUB, G_FMUL, G_FDIV]>, Until<22>;
//> %a:_(s64) = G_FCONSTANT double 1.5
//> %b:_(s64) = G_FCONSTANT double 2.0
//> %r:_(s64) = G_FADD %a, %b

def float_binary : GICombinePatFrag<(outs root:$r), (ins),
  !foreach(op, [G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FCOPYSIGN, G_FMINNUM, G_FMAXNUM,
                G_FMINIMUM, G_FMAXIMUM, G_FMINIMUMNUM, G_FMAXIMUMNUM], (pattern (op $r, $x, $y)))>;
// Float arithmetic, a minimum, a maximum or a copy of the sign on two constants is done now.
def constant_fold_fp_binop : RustRule<(match (float_binary $r))>, Since<23>;
//> %a:_(f64) = G_FCONSTANT double 1.5
//> %b:_(f64) = G_FCONSTANT double 2.0
//> %r:_(f64) = G_FMAXNUM %a, %b

def integer_unary : GICombinePatFrag<(outs root:$r), (ins),
  !foreach(op, [G_CTLZ, G_CTLZ_ZERO_POISON, G_CTTZ, G_CTTZ_ZERO_POISON, G_CTPOP, G_ABS, G_BSWAP,
                G_BITREVERSE], (pattern (op $r, $x)))>;
// The bits of a constant are counted or reversed now, and its magnitude is taken.
def constant_fold_unary_int_op : RustRule<(match (integer_unary $r))>, Since<23>;
//> %c:_(i32) = G_CONSTANT i32 11
//> %r:_(i32) = G_CTPOP %c

// A multiply-add of three constants is done now, with one rounding.
def constant_fold_fma : RustRuleOn<[G_FMA, G_FMAD]>;
//> %a:_(s64) = G_FCONSTANT double 1.5
//> %r:_(s64) = G_FMA %a, %a, %a

class OfFloatConstant<Instruction op>
  : RustRule<(match (G_FCONSTANT $c, $k), (op $r, $c)), "fold_float_function">;
// A negated float constant is a constant.
def constant_fold_fneg : OfFloatConstant<G_FNEG>;
//> %c:_(s64) = G_FCONSTANT double 2.0
//> %r:_(s64) = G_FNEG %c
// The magnitude of a float constant is a constant.
def constant_fold_fabs : OfFloatConstant<G_FABS>;
//> %c:_(s64) = G_FCONSTANT double -2.0
//> %r:_(s64) = G_FABS %c
// The square root of a constant is computed now, in double precision.
// Fault: an fp128 loses the bits that a double does not have.
def constant_fold_fsqrt : OfFloatConstant<G_FSQRT>;
//> %c:_(s64) = G_FCONSTANT double 2.0
//> %r:_(s64) = G_FSQRT %c
// The binary logarithm of a constant is computed now, in double precision.
def constant_fold_flog2 : OfFloatConstant<G_FLOG2>;
//> %c:_(s64) = G_FCONSTANT double 8.0
//> %r:_(s64) = G_FLOG2 %c
// A float constant is rounded to the narrower format now.
def constant_fold_fptrunc : OfFloatConstant<G_FPTRUNC>;
//> %c:_(s64) = G_FCONSTANT double 0.1
//> %r:_(s32) = G_FPTRUNC %c
// A float constant is widened now.
def constant_fold_fpext : OfFloatConstant<G_FPEXT>;
//> %c:_(s32) = G_FCONSTANT float 1.5
//> %r:_(s64) = G_FPEXT %c
// A float constant is rounded up now.
def constant_fold_fceil : OfFloatConstant<G_FCEIL>, Since<23>;
//> %c:_(f64) = G_FCONSTANT double 2.5
//> %r:_(f64) = G_FCEIL %c
// A float constant is rounded down now.
def constant_fold_ffloor : OfFloatConstant<G_FFLOOR>, Since<23>;
//> %c:_(f64) = G_FCONSTANT double 2.5
//> %r:_(f64) = G_FFLOOR %c
// A float constant is rounded towards zero now.
def constant_fold_intrinsic_trunc : OfFloatConstant<G_INTRINSIC_TRUNC>, Since<23>;
//> %c:_(f64) = G_FCONSTANT double 2.5
//> %r:_(f64) = G_INTRINSIC_TRUNC %c
// A float constant is rounded to the nearest integer, halves away from zero, now.
def constant_fold_intrinsic_round : OfFloatConstant<G_INTRINSIC_ROUND>, Since<23>;
//> %c:_(f64) = G_FCONSTANT double 2.5
//> %r:_(f64) = G_INTRINSIC_ROUND %c
// A float constant is rounded to the nearest integer, halves to even, now.
def constant_fold_intrinsic_roundeven : OfFloatConstant<G_INTRINSIC_ROUNDEVEN>, Since<23>;
//> %c:_(f64) = G_FCONSTANT double 2.5
//> %r:_(f64) = G_INTRINSIC_ROUNDEVEN %c
// A float constant is rounded as rint does by default now.
def constant_fold_frint : OfFloatConstant<G_FRINT>, Since<23>;
//> %c:_(f64) = G_FCONSTANT double 2.5
//> %r:_(f64) = G_FRINT %c
// A float constant is rounded as nearbyint does by default now.
def constant_fold_fnearbyint : OfFloatConstant<G_FNEARBYINT>, Since<23>;
//> %c:_(f64) = G_FCONSTANT double 2.5
//> %r:_(f64) = G_FNEARBYINT %c

class ZeroToFloat<Instruction op> : GICombineRule<(defs root:$r),
  (match (op $r, 0), [{ rust::result_is_float }]),
  (apply (G_FCONSTANT $r, 0))>, AppliedInCxx;
// Signed zero converts to 0.0.
def itof_const_zero_fold_si : ZeroToFloat<G_SITOFP>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_SITOFP %c
// Unsigned zero converts to 0.0.
def itof_const_zero_fold_ui : ZeroToFloat<G_UITOFP>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_UITOFP %c
