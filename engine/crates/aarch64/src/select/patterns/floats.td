// Floating-point arithmetic on scalars and on vectors.

multiclass FloatUnary<Operation op, string name> {
  foreach t = Floats in
  def : Pat<(t (op t:$a)), (inst<name, t.letter, "r"> $a)>, Requires<t.needs>;
  defm : Unary<op, name, FloatVectors>;
}

multiclass FloatBinary<Operation op, string name> {
  foreach t = Floats in
  def : Pat<(t (op t:$a, t:$b)), (inst<name, t.letter, "rr"> $a, $b)>, Requires<t.needs>;
  defm : Binary<op, name, FloatVectors>;
}

// The four operations, lane by lane.
let Name = "float_arithmetic" in {
  defm : FloatBinary<fadd, "FADD">;
  defm : FloatBinary<fsub, "FSUB">;
  defm : FloatBinary<fmul, "FMUL">;
  defm : FloatBinary<fdiv, "FDIV">;
}

// The same where exceptions can be seen.
let Name = "strict_arithmetic" in {
  defm : FloatBinary<strict_fadd, "FADD">;
  defm : FloatBinary<strict_fsub, "FSUB">;
  defm : FloatBinary<strict_fmul, "FMUL">;
  defm : FloatBinary<strict_fdiv, "FDIV">;
  defm : FloatUnary<strict_fsqrt, "FSQRT">;
}

// The larger or the smaller. Those with `nm` prefer a number to a quiet NaN.
let Name = "float_extremes" in {
  defm : FloatBinary<fmaximum, "FMAX">;
  defm : FloatBinary<fminimum, "FMIN">;
  defm : FloatBinary<fmaxnum, "FMAXNM">;
  defm : FloatBinary<fminnum, "FMINNM">;
  defm : FloatBinary<fmaxnum_ieee, "FMAXNM">;
  defm : FloatBinary<fminnum_ieee, "FMINNM">;
}

// These change only the sign.
let Name = "float_sign" in {
  defm : FloatUnary<fneg, "FNEG">;
  defm : FloatUnary<fabs, "FABS">;
}

// The square root.
defm square_root : FloatUnary<fsqrt, "FSQRT">;

// Rounding to a whole number. The last letter says which way.
let Name = "round_to_whole" in {
  defm : FloatUnary<G_INTRINSIC_ROUND, "FRINTA">;
  defm : FloatUnary<fnearbyint, "FRINTI">;
  defm : FloatUnary<ffloor, "FRINTM">;
  defm : FloatUnary<G_INTRINSIC_ROUNDEVEN, "FRINTN">;
  defm : FloatUnary<fceil, "FRINTP">;
  defm : FloatUnary<frint, "FRINTX">;
  defm : FloatUnary<G_INTRINSIC_TRUNC, "FRINTZ">;
}

// The size of a difference is one instruction.
let Name = "float_distance" in {
  foreach t = Floats in
  def : Pat<(fabs (fsub t:$a, t:$b)), (inst<"FABD", t.bits> $a, $b)>, Requires<t.needs>;
  foreach t = FloatVectors in
  def : Pat<(fabs (fsub t:$a, t:$b)), (inst<"FABD", t> $a, $b)>, Requires<t.needs>;
}

// A product is negated in the same instruction.
foreach t = Floats in
let Predicates = t.needs in {
  def negated_float_product#t : Pat<(fneg (fmul t:$a, t:$b)), (inst<"FNMUL", t.letter, "rr"> $a, $b)>;
  def : Pat<(fmul (fneg t:$a), t:$b), (inst<"FNMUL", t.letter, "rr"> $a, $b)>;
}

def fused : PatFrags<(ops node:$a, node:$b, node:$c),
                     [(fma node:$a, node:$b, node:$c), (strict_fma node:$a, node:$b, node:$c)]>;

// A fused multiply-add takes in a negation of its product, of its addend or of both.
// Fault: a negated sum that is zero gets the wrong sign.
foreach t = Floats in
let Predicates = t.needs in {
  def fused_multiply_add#t : Pat<(fused t:$a, t:$b, t:$c), (inst<"FMADD", t.letter, "rrr"> $a, $b, $c)>;
  def : Pat<(fused (fneg t:$a), t:$b, t:$c), (inst<"FMSUB", t.letter, "rrr"> $a, $b, $c)>;
  if !ne(t.bits, 16) then
  def : Pat<(fused t:$a, (fneg t:$b), t:$c), (inst<"FMSUB", t.letter, "rrr"> $a, $b, $c)>;
  def : Pat<(fneg (fused t:$a, t:$b, t:$c)), (inst<"FNMADD", t.letter, "rrr"> $a, $b, $c)>;
  def : Pat<(fused t:$a, t:$b, (fneg t:$c)), (inst<"FNMSUB", t.letter, "rrr"> $a, $b, $c)>;
  def : Pat<(fused (fneg t:$a), t:$b, (fneg t:$c)), (inst<"FNMADD", t.letter, "rrr"> $a, $b, $c)>;
}

// On vectors it accumulates into its addend's register.
foreach t = FloatVectors in
let Predicates = t.needs in {
  def fused_accumulate#t : Pat<(fused t:$b, t:$a, t:$sum), (inst<"FMLA", t> $sum, $a, $b)>;
  def : Pat<(fused t:$a, (fneg t:$b), t:$sum), (inst<"FMLS", t> $sum, $a, $b)>;
}

// One factor can be a lane of another vector, for every lane.
foreach l = FloatLanes in foreach t = l.vectors in
let Predicates = t.needs in {
  defvar lane = (l.duplane l.q:$v, l.index:$i);
  def float_by_lane#t : Pat<(fmul t:$a, lane), (inst<"FMUL", t.as_int, "_indexed"> $a, $v, $i)>;
  def : Pat<(fused t:$a, lane, t:$sum), (inst<"FMLA", t.as_int, "_indexed"> $sum, $a, $v, $i)>;
  def : Pat<(fused (fneg t:$a), lane, t:$sum), (inst<"FMLS", t.as_int, "_indexed"> $sum, $a, $v, $i)>;
  def : Pat<(fused t:$a, (fneg lane), t:$sum), (inst<"FMLS", t.as_int, "_indexed"> $sum, $a, $v, $i)>;
  if !ne(l.bits, 16) then
  def : Pat<(fused t:$a, (l.duplane (fneg l.q:$v), l.index:$i), t:$sum),
            (inst<"FMLS", t.as_int, "_indexed"> $sum, $a, $v, $i)>;
}

// A scalar that is repeated is the first lane of its own register.
foreach l = FloatLanes in foreach t = l.vectors in
let Predicates = t.needs in {
  defvar in_q = (INSERT_SUBREG (IMPLICIT_DEF), $s, l.part);
  defvar low = !if(!eq(l.bits, 16), FPR16_lo, l.one.reg);
  defvar as_q = (SUBREG_TO_REG low:$s, l.part);
  if !ne(l.bits, 16) then
  def float_by_scalar#t : Pat<(fmul t:$a, (G_DUP l.one:$s)), (inst<"FMUL", t.as_int, "_indexed"> $a, in_q, 0)>;
  def : Pat<(fused t:$a, (G_DUP l.one:$s), t:$sum), (inst<"FMLA", t.as_int, "_indexed"> $sum, $a, as_q, 0)>;
  def : Pat<(fused (fneg t:$a), (G_DUP l.one:$s), t:$sum), (inst<"FMLS", t.as_int, "_indexed"> $sum, $a, as_q, 0)>;
  if !ne(l.bits, 16) then
  def : Pat<(fused t:$a, (G_DUP (fneg l.one:$s)), t:$sum), (inst<"FMLS", t.as_int, "_indexed"> $sum, $a, as_q, 0)>;
}

// A scalar product can read one factor from a lane. The first lane is a scalar register already.
foreach l = FloatLanes in
let Predicates = l.q.needs in {
  defvar lane = (extractelt l.q:$v, l.index:$i);
  defvar first = (extractelt l.q:$v, 0);
  defvar low = (EXTRACT_SUBREG $v, l.part);
  def scalar_by_lane#l : Pat<(fmul l.one:$a, lane), (inst<"FMULv1i", l.bits, "_indexed"> $a, $v, $i)>;
  def : Pat<(fused l.one:$a, lane, l.one:$sum), (inst<"FMLAv1i", l.bits, "_indexed"> $sum, $a, $v, $i)>;
  def : Pat<(fused (fneg l.one:$a), lane, l.one:$sum), (inst<"FMLSv1i", l.bits, "_indexed"> $sum, $a, $v, $i)>;
  def : Pat<(fused l.one:$a, (fneg lane), l.one:$sum), (inst<"FMLSv1i", l.bits, "_indexed"> $sum, $a, $v, $i)>;
  def : Pat<(fmul l.one:$a, first), (inst<"FMUL", l.one.letter, "rr"> $a, low)>;
  def : Pat<(fmul (extractelt l.q:$u, 0), lane),
            (inst<"FMULv1i", l.bits, "_indexed"> (EXTRACT_SUBREG $u, l.part), $v, $i)>;
  def : Pat<(fused l.one:$a, first, l.one:$sum), (inst<"FMADD", l.one.letter, "rrr"> $a, low, $sum)>;
}

// The sum of the first two lanes is a pairwise addition.
foreach l = FloatLanes in {
  defvar pair = !if(!eq(l.bits, 64), (V128 $v), (low_half $v));
  def add_first_lanes#l
    : Pat<(fadd (extractelt l.q:$v, 0), (extractelt $v, 1)), (inst<"FADDPv2i", l.bits, "p"> pair)>,
      Requires<l.q.needs>;
}

// A D register has just those two.
def add_both_floats : Pat<(fadd (extractelt v2f32:$v, 0), (extractelt $v, 1)), (FADDPv2i32p $v)>;

// Positive zero needs no constant.
foreach t = Floats in
def float_zero#t : Pat<(t (fconstant 0)), (inst<"FMOV", t.letter, "0">)>;

// A float with a short exponent and fraction is part of the instruction.
foreach t = Floats in
def float_immediate#t
  : Pat<(t (fconstant Immediate<"float that fmov can write", "float", t.bits>:$n)), (inst<"FMOV", t.letter, "i"> $n)>,
    Requires<t.needs>;

// A float whose bits are all in its top byte is a lane of a vector constant.
def float_top_byte
  : Pat<(f32 (fconstant Immediate<"float with only its top byte set", "top_byte">:$n)),
        (EXTRACT_SUBREG (MOVIv2i32 $n, 24), ssub)>;
