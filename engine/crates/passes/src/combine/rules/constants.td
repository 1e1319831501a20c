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
def constant_fold_fp_binop : RustRuleOn<[G_FADD, G_FSUB, G_FMUL, G_FDIV]>;
//> %a:_(s64) = G_FCONSTANT double 1.5
//> %b:_(s64) = G_FCONSTANT double 2.0
//> %r:_(s64) = G_FADD %a, %b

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
