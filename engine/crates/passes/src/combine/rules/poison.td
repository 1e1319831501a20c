class AnyOperand<list<Instruction> ops> : RustRuleOn<ops, "any_operand_is_poison">;

// Poison in either operand of integer arithmetic makes the result poison: x & poison => poison.
def poison_int_binop : AnyOperand<[
  G_ADD, G_SUB, G_MUL, G_SDIV, G_UDIV, G_SREM, G_UREM, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR,
  G_ROTL, G_ROTR, G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_SMULH, G_UMULH, G_ABDS, G_ABDU, G_SCMP, G_UCMP,
  G_SADDSAT, G_UADDSAT, G_SSUBSAT, G_USUBSAT, G_SSHLSAT, G_USHLSAT, G_PTR_ADD, G_PTRMASK]>;
//> %p:_(s32) = G_POISON
//> %r:_(s32) = G_AND %x, %p

// Poison in either operand of float arithmetic makes the result poison: x + poison => poison.
def poison_fp_binop : AnyOperand<[
  G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM, G_FPOW, G_FPOWI, G_FLDEXP, G_FATAN2, G_FCOPYSIGN,
  G_FMINNUM, G_FMAXNUM, G_FMINNUM_IEEE, G_FMAXNUM_IEEE, G_FMINIMUM, G_FMAXIMUM,
  G_FMINIMUMNUM, G_FMAXIMUMNUM]>;
//> %p:_(s32) = G_POISON
//> %r:_(s32) = G_FADD %x, %p

// Poison in any operand of a funnel shift or a fused multiply-add makes the result poison.
def poison_ternary_op : AnyOperand<[G_FSHL, G_FSHR, G_FMA, G_FMAD]>;
//> %p:_(s32) = G_POISON
//> %r:_(s32) = G_FMA %x, %y, %p

// Both results of checked arithmetic on poison are poison.
def poison_overflow_op : AnyOperand<[
  G_SADDO, G_UADDO, G_SSUBO, G_USUBO, G_SMULO, G_UMULO, G_SADDE, G_UADDE, G_SSUBE, G_USUBE]>;
//> %p:_(s32) = G_POISON
//> %r:_(s32), %o:_(s1) = G_UADDO %x, %p

// A function of poison is poison: abs(poison) => poison.
def poison_unary_op : AnyOperand<[
  G_ABS, G_CTLZ, G_CTTZ, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF, G_CTPOP, G_BSWAP, G_BITREVERSE,
  G_FNEG, G_FABS, G_FSQRT, G_FCANONICALIZE, G_FCEIL, G_FFLOOR, G_FRINT, G_FNEARBYINT,
  G_INTRINSIC_TRUNC, G_INTRINSIC_ROUND, G_INTRINSIC_ROUNDEVEN]>;
//> %p:_(s32) = G_POISON
//> %r:_(s32) = G_ABS %p

// A cast of poison is poison, even one that fixes some bits: zext(poison) => poison.
def poison_cast : AnyOperand<[
  G_TRUNC, G_ZEXT, G_SEXT, G_ANYEXT, G_BITCAST, G_PTRTOINT, G_INTTOPTR, G_FPEXT, G_FPTRUNC,
  G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT, G_SITOFP, G_UITOFP, G_SPLAT_VECTOR,
  G_SEXT_INREG]>;
//> %p:_(s8) = G_POISON
//> %r:_(s32) = G_ZEXT %p

// A comparison with poison is poison.
def poison_compare : AnyOperand<[G_ICMP, G_FCMP]>;
//> %p:_(s32) = G_POISON
//> %r:_(s1) = G_ICMP intpred(eq), %x(s32), %p

// A select on poison is poison.
def poison_select_condition : GICombineRule<(defs root:$r),
  (match (G_POISON $p), (G_SELECT $r, $p, $x, $y)),
  (apply (G_POISON $r))>, AppliedInCxx;
//> %p:_(s1) = G_POISON
//> %r:_(s32) = G_SELECT %p, %x, %y

def one_arm_is_poison : GICombinePatFrag<(outs root:$r), (ins $x),
  !foreach(select, [(G_SELECT $r, $c, $p, $x), (G_SELECT $r, $c, $x, $p)],
    (pattern (G_POISON $p), select))>;
// A poison arm may be replaced by the other arm: select c, poison, x => x.
def poison_select_arm : GICombineRule<(defs root:$r),
  (match (one_arm_is_poison $r, $x)),
  (apply (GIReplaceReg $r, $x))>;
//> %p:_(s32) = G_POISON
//> %r:_(s32) = G_SELECT %c(s1), %p, %x

// A lane of poison, or the lane at a poison index, is poison.
def poison_extract_element : GICombineRule<(defs root:$r),
  (match (EitherOperand<[G_EXTRACT_VECTOR_ELT]> $r, $p), (G_POISON $p)),
  (apply (G_POISON $r))>, AppliedInCxx;
//> %p:_(<2 x s32>) = G_POISON
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %p, %i(s64)

// A lane that is set to poison may keep the value that it had.
def poison_insert_element : GICombineRule<(defs root:$r),
  (match (G_POISON $p), (G_INSERT_VECTOR_ELT $r, $v, $p, $i)),
  (apply (GIReplaceReg $r, $v))>;
//> %p:_(s32) = G_POISON
//> %r:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %p, %i(s64)

// Inserting at a poison index makes the whole vector poison.
def poison_insert_index : GICombineRule<(defs root:$r),
  (match (G_POISON $p), (G_INSERT_VECTOR_ELT $r, $v, $x, $p)),
  (apply (G_POISON $r))>, AppliedInCxx;
//> %p:_(s64) = G_POISON
//> %r:_(<2 x s32>) = G_INSERT_VECTOR_ELT %v, %x(s32), %p

// What is made of nothing but poison is poison.
def poison_all_operands : RustRuleOn<[
  G_BUILD_VECTOR, G_BUILD_VECTOR_TRUNC, G_CONCAT_VECTORS, G_UNMERGE_VALUES]>;
//> %p:_(s32) = G_POISON
//> %r:_(<2 x s32>) = G_BUILD_VECTOR %p, %p

// One poison part poisons the scalar that is merged from it.
def poison_merge : AnyOperand<[G_MERGE_VALUES]>;
//> %p:_(s32) = G_POISON
//> %r:_(s64) = G_MERGE_VALUES %x(s32), %p

// A shuffle that takes every lane from poison is poison.
def poison_shuffle : RustRuleOn<[G_SHUFFLE_VECTOR]>;
//> %p:_(<2 x s32>) = G_POISON
//> %r:_(<2 x s32>) = G_SHUFFLE_VECTOR %v, %p, shufflemask(3, 2)
