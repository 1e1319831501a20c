// NEON's intrinsics on floats. Most are named as their instruction is.

// An intrinsic of two operands, on vectors and on scalars.
foreach name = ["FABD", "FMULX", "FRECPS", "FRSQRTS"] in {
  defvar op = neon<!tolower(name)>;
  defm float_intrinsic : Binary<op, name, FloatVectors>;
  foreach t = !if(!eq(name, "FABD"), [f64], Floats) in
  def : Pat<(op t:$a, t:$b), (inst<name, t.bits> $a, $b)>, Requires<t.needs>;
}

// The size of the difference of two scalars.
foreach t = Floats in
def scalar_distance#t : Pat<(int_aarch64_sisd_fabd t:$a, t:$b), (inst<"FABD", t.bits> $a, $b)>, Requires<t.needs>;

// The sums and the extremes of neighbouring lanes.
foreach name = ["FADDP", "FMAXP", "FMINP", "FMAXNMP", "FMINNMP"] in
defm float_pairs : Binary<neon<!tolower(name)>, name, FloatVectors>;

// One factor of `fmulx` can be a lane of another vector.
foreach l = FloatLanes in
let Predicates = l.q.needs in {
  defvar op = neon<"fmulx", 1>;
  foreach t = l.vectors in
  def extended_product_by_lane#t
    : Pat<(op t:$a, (l.duplane l.q:$v, l.index:$i)), (inst<"FMULX", t.as_int, "_indexed"> $a, $v, $i)>;
  def : Pat<(op l.one:$a, (extractelt l.q:$v, l.index:$i)), (inst<"FMULXv1i", l.bits, "_indexed"> $a, $v, $i)>;
  def : Pat<(op l.one:$a, (extractelt l.q:$v, 0)), (inst<"FMULX", l.bits> $a, (EXTRACT_SUBREG $v, l.part))>;
}

// An estimate of a reciprocal, or of that of a square root.
foreach name = ["FRECPE", "FRSQRTE", "FRECPX"] in {
  defvar op = neon<!tolower(name)>;
  def estimate#name : Pat<(op f16:$a), (inst<name, "v1f16"> $a)>, Requires<[HasFullFP16]>;
  def : Pat<(op f32:$a), (inst<name, "v1i32"> $a)>;
  def : Pat<(op f64:$a), (inst<name, "v1i64"> $a)>;
  if !ne(name, "FRECPX") then
  defm : Unary<op, name, FloatVectors>;
}

// A compare of absolute values.
foreach name = ["FACGE", "FACGT"] in {
  defvar op = neon<!tolower(name)>;
  foreach t = FloatVectors in
  def compare_sizes#name#t : Pat<(ints<t> (op t:$a, t:$b)), (inst<name, t> $a, $b)>, Requires<t.needs>;
  foreach t = [f32, f64] in
  def : Pat<(ints<t> (op t:$a, t:$b)), (inst<name, t.bits> $a, $b)>;
  def : Pat<(v1i32 (op f16:$a, f16:$b)), (FPR32 (INSERT_SUBREG (IMPLICIT_DEF), (inst<name, 16> $a, $b), hsub))>;
}

// A conversion to an integer. Its last two letters are the direction and the sign.
foreach how = ["AS", "AU", "MS", "MU", "NS", "NU", "PS", "PU", "ZS", "ZU"] in {
  defvar op = neon<"fcvt" # !tolower(how)>;
  foreach t = FloatVectors in
  def convert_intrinsic#how#t : Pat<(ints<t> (op t:$a)), (inst<"FCVT", how, t> $a)>, Requires<t.needs>;
  foreach t = Floats in foreach w = Widths in
  def : Pat<(op t:$a), (inst<"FCVT" # how # "U", w, t.letter, "r"> $a)>, Requires<t.needs>;
  def : Pat<(v1i32 (op f32:$a)), (inst<"FCVT", how, "v1i32"> $a)>;
  def : Pat<(v1i64 (op f64:$a)), (inst<"FCVT", how, "v1i64"> $a)>;
}

// A conversion to or from a fixed-point number with this many bits of fraction.
foreach sign = ["s", "u"] in {
  defvar to_fixed = neon<"vcvtfp2fx" # sign>;
  defvar to_float = neon<"vcvtfx" # sign # "2fp">;
  foreach t = FloatVectors # [f32, f64] in
  let Predicates = t.needs in {
    defvar end = !if(!eq(t.lanes, 1), !if(!eq(t.bits, 32), "s", "d"), "v" # t.lanes # "i" # t.bits # "_shift");
    def fixed_point#sign#t
      : Pat<(ints<t> (to_fixed t:$a, right_shift<t.bits>:$n)), (inst<"FCVTZ", !toupper(sign), end> $a, $n)>;
    def : Pat<(t (to_float ints<t>:$a, right_shift<t.bits>:$n)), (inst<!toupper(sign), "CVTF", end> $a, $n)>;
  }
}

// A half converts to or from a fixed-point number in the low bits of a larger register.
// Fault: only 16 bits of the result are computed, and the rest are undefined.
foreach sign = ["s", "u"] in foreach t = [v1i32, v1i64] in
let Predicates = [HasFullFP16] in {
  defvar amount = right_shift<t.bits>;
  def fixed_point_half#sign#t
    : Pat<(t (neon<"vcvtfp2fx" # sign> f16:$a, amount:$n)),
          (t (INSERT_SUBREG (IMPLICIT_DEF), (inst<"FCVTZ", !toupper(sign), "h"> $a, $n), hsub))>;
  def : Pat<(f16 (neon<"vcvtfx" # sign # "2fp"> t:$a, right_shift<16>:$n)),
            (inst<!toupper(sign), "CVTFh"> (EXTRACT_SUBREG $a, hsub), $n)>;
}

// A narrowing that rounds to odd, and the conversions of halves that are held as integers.
let Name = "resize_intrinsic" in {
  def : Pat<(v2f32 (int_aarch64_neon_fcvtxn v2f64:$a)), (FCVTXNv2f32 $a)>;
  def : Pat<(concat_vectors v2f32:$low, (int_aarch64_neon_fcvtxn v2f64:$a)), (FCVTXNv4f32 (d_in_q $low), $a)>;
  def : Pat<(int_aarch64_sisd_fcvtxn f64:$a), (FCVTXNv1i64 $a)>;
  def : Pat<(v4f32 (int_aarch64_neon_vcvthf2fp v4i16:$a)), (FCVTLv4i16 $a)>;
  def : Pat<(v4i16 (int_aarch64_neon_vcvtfp2hf v4f32:$a)), (FCVTNv4i16 $a)>;
  def : Pat<(concat_vectors v4i16:$low, (int_aarch64_neon_vcvtfp2hf v4f32:$a)), (FCVTNv8i16 (d_in_q $low), $a)>;
}

// Rounding to a whole number that fits 32 or 64 bits.
foreach name = ["FRINT32X", "FRINT32Z", "FRINT64X", "FRINT64Z"] in
let Predicates = [Predicate<"fptoint">] in {
  defm round_to_fit : Unary<neon<!tolower(name)>, name, [v2f32, v4f32, v2f64]>;
  foreach t = [f32, f64] in
  def : Pat<(Intrinsic<"aarch64." # !tolower(name)> t:$a), (inst<name, t.letter, "r"> $a)>;
}

// Products of halves are added to singles, or subtracted from them.
foreach name = ["FMLAL", "FMLSL", "FMLAL2", "FMLSL2"] in foreach pair = [[v2f32, v4f16], [v4f32, v8f16]] in
let Predicates = [Predicate<"fp16fml">] in {
  defvar op = neon<!tolower(name)>;
  defvar t = pair[1];
  def widening_float_accumulate#name#t : Pat<(op pair[0]:$sum, t:$a, t:$b), (inst<name, t> $sum, $a, $b)>;
  def : Pat<(op pair[0]:$sum, t:$a, (t (G_DUPLANE16 v8f16:$v, below<8>:$i))), (inst<name, "lane", t> $sum, $a, $v, $i)>;
}

// Arithmetic on pairs of lanes as complex numbers. The last operand is the quarter turns.
foreach t = FloatVectors in
let Predicates = t.needs # [Predicate<"complxnum">] in {
  def complex_arithmetic#t : Pat<(int_aarch64_neon_vcadd_rot90 t:$a, t:$b), (inst<"FCADD", t> $a, $b, 0)>;
  def : Pat<(int_aarch64_neon_vcadd_rot270 t:$a, t:$b), (inst<"FCADD", t> $a, $b, 1)>;
  foreach turns = 0...3 in {
    defvar op = neon<"vcmla.rot" # !mul(turns, 90)>;
    def : Pat<(op t:$sum, t:$a, t:$b), (inst<"FCMLA", t> $sum, $a, $b, turns)>;
    if !gt(t.lanes, 2) then {
      defvar l = !if(!eq(t.bits, 16), IntWords, IntDoubles);
      defvar numbers = !if(!eq(t.bytes, "v8i8"), l.d, l.q);
      defvar number = (bitconvert (numbers (l.duplane l.q:$v, below<numbers.lanes>:$i)));
      def : Pat<(op t:$sum, t:$a, (t number)), (inst<"FCMLA", t, "_indexed"> $sum, $a, $v, $i, turns)>;
    }
  }
}
