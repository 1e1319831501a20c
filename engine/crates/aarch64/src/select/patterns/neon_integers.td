// NEON's intrinsics on integers. Most are named as their instruction is.

multiclass UnaryIntrinsic<string name, list<Vector> types> {
  defm : Unary<neon<!tolower(name)>, name, types>;
}
multiclass BinaryIntrinsic<string name, list<Vector> types> {
  defm : Binary<neon<!tolower(name)>, name, types>;
}

// Saturating arithmetic, on vectors and on 32-bit and 64-bit scalars.
let Name = "saturating_intrinsic" in {
  foreach name = ["SQABS", "SQNEG"] in {
    defm : UnaryIntrinsic<name, IntsAndScalar>;
    def : Pat<(neon<!tolower(name)> v1i32:$a), (inst<name, "v1i32"> $a)>;
  }
  foreach name = ["SQADD", "SQSUB", "UQADD", "UQSUB"] in foreach t = [v1i32, v1i64] in
  def : Pat<(neon<!tolower(name)> t:$a, t:$b), (inst<name, t> $a, $b)>;
  foreach name = ["SUQADD", "USQADD", "SQSHL", "UQSHL", "SQRSHL", "UQRSHL"] in {
    defm : BinaryIntrinsic<name, IntsAndScalar>;
    def : Pat<(neon<!tolower(name)> v1i32:$a, v1i32:$b), (inst<name, "v1i32"> $a, $b)>;
  }
}

// Each lane is shifted by its own amount, which is to the right if negative.
foreach name = ["SSHL", "USHL", "SRSHL", "URSHL"] in
defm shift_intrinsic : BinaryIntrinsic<name, IntsAndScalar>;

// Halving differences, and the extremes of neighbouring lanes.
foreach name = ["SHSUB", "UHSUB", "SMAXP", "SMINP", "UMAXP", "UMINP"] in
defm lanewise_intrinsic : BinaryIntrinsic<name, NarrowInts>;

// The sums of neighbouring lanes.
defm pairwise_sum : BinaryIntrinsic<"ADDP", Ints>;

// Counts, estimates and products with no carries.
let Name = "bit_intrinsic" in {
  foreach t = NarrowInts in
  def : Pat<(int_aarch64_neon_cls t:$a), (inst<"CLS", t> $a)>, Until<22>;
  defm : UnaryIntrinsic<"URECPE", [v2i32, v4i32]>;
  defm : UnaryIntrinsic<"URSQRTE", [v2i32, v4i32]>;
  foreach t = [v8i8, v16i8] in
  def : Pat<(int_aarch64_neon_pmul t:$a, t:$b), (inst<"PMUL", t> $a, $b)>, Until<22>;
}

// The upper half of a doubled product. One factor can be a lane of another vector.
foreach name = ["SQDMULH", "SQRDMULH"] in {
  defvar op = neon<!tolower(name), 1>;
  defm doubled_high_product : Binary<op, name, [v4i16, v8i16, v2i32, v4i32]>;
  foreach l = [IntHalves, IntWords] in foreach t = l.vectors in
  def : Pat<(op t:$a, (l.duplane l.q:$v, l.index:$i)), (inst<name, t, "_indexed"> $a, $v, $i)>;
  def : Pat<(op v1i32:$a, v1i32:$b), (inst<name, "v1i32"> $a, $b)>;
  def : Pat<(op v1i32:$a, (extractelt v4i32:$v, below<4>:$i)), (inst<name, "v1i32_indexed"> $a, $v, $i)>;
}

// With RDM, that is added or subtracted in the same instruction.
foreach name = ["SQRDMLAH", "SQRDMLSH"] in
let Predicates = [HasRDM] in {
  defvar op = neon<!tolower(name)>;
  foreach l = [IntHalves, IntWords] in foreach t = l.vectors in {
    def doubled_accumulate#name#t : Pat<(op t:$sum, t:$a, t:$b), (inst<name, t> $sum, $a, $b)>;
    def : Pat<(op t:$sum, t:$a, (l.duplane l.q:$v, l.index:$i)), (inst<name, t, "_indexed"> $sum, $a, $v, $i)>;
  }
  def : Pat<(op v1i32:$sum, v1i32:$a, v1i32:$b), (inst<name, "v1i32"> $sum, $a, $b)>;
  def : Pat<(op v1i32:$sum, v1i32:$a, (extractelt v4i32:$v, below<4>:$i)),
            (inst<name, "v1i32_indexed"> $sum, $a, $v, $i)>;
}

def doubled : neon<"sqdmull", 1>;

// A whole doubled product, which can be added or subtracted in the same instruction.
foreach w = !tail(Widenings) in {
  defvar low = (doubled w.d:$a, w.d:$b);
  defvar high = (doubled (w.d high_half:$a), (w.d high_half:$b));
  defvar by_lane = (doubled w.d:$a, (w.lanes.duplane w.q:$v, w.lanes.index:$i));
  def doubled_product#w.d : Pat<low, (inst<"SQDMULL", w.low> $a, $b)>;
  def : Pat<high, (inst<"SQDMULL", w.high> $a, $b)>;
  def : Pat<by_lane, (inst<"SQDMULL", w.d, "_indexed"> $a, $v, $i)>;
  foreach op = [saddsat, ssubsat] in {
    defvar name = !if(!eq(op, saddsat), "SQDMLAL", "SQDMLSL");
    def : Pat<(op w.wide:$sum, low), (inst<name, w.low> $sum, $a, $b)>;
    def : Pat<(op w.wide:$sum, high), (inst<name, w.high> $sum, $a, $b)>;
    def : Pat<(op w.wide:$sum, by_lane), (inst<name, w.d, "_indexed"> $sum, $a, $v, $i)>;
  }
}

// The first lane of such a product of halves is added or subtracted as a scalar.
foreach pair = [["sqadd", "SQDMLAL"], ["sqsub", "SQDMLSL"]] in {
  defvar first = (EXTRACT_SUBREG v4i16:$a, hsub);
  defvar by_lane = (doubled v4i16:$a, (G_DUPLANE16 v8i16:$v, below<8>:$i));
  def doubled_scalar_product#pair[1]
    : Pat<(neon<pair[0]> v1i32:$sum, (extractelt (v4i32 by_lane), 0)),
          (inst<pair[1], "v1i32_indexed"> $sum, first, $v, $i)>;
  def : Pat<(neon<pair[0]> v1i32:$sum, (extractelt (v4i32 (doubled v4i16:$a, v4i16:$b)), 0)),
            (inst<pair[1], "v1i32_indexed"> $sum, first, (d_in_q $b), 0)>;
}

// A narrowing that rounds, or that takes the upper half of a sum or a difference.
foreach w = Widenings in {
  defvar rounded = (w.d (int_aarch64_neon_rshrn w.wide:$a, right_shift<w.bits>:$n));
  def narrowing_intrinsic#w.d : Pat<rounded, (inst<"RSHRN", w.d, "_shift"> $a, $n)>;
  def : Pat<(concat_vectors w.d:$low, rounded), (inst<"RSHRN", w.q, "_shift"> (d_in_q $low), $a, $n)>;
  foreach name = ["ADDHN", "SUBHN", "RADDHN", "RSUBHN"] in {
    defvar upper = (w.d (neon<!tolower(name)> w.wide:$a, w.wide:$b));
    def : Pat<upper, (inst<name, w.wide, "_", w.d> $a, $b)>;
    def : Pat<(concat_vectors w.d:$low, upper), (inst<name, w.wide, "_", w.q> (d_in_q $low), $a, $b)>;
  }
}

// A 64-bit scalar is shifted right and clamped to 32 bits.
foreach name = ["SQSHRN", "SQSHRUN", "UQSHRN", "SQRSHRN", "SQRSHRUN", "UQRSHRN"] in
def narrow_scalar#name : Pat<(v1i32 (neon<!tolower(name)> v1i64:$a, right_shift<32>:$n)), (inst<name, "s"> $a, $n)>;

// Each 32-bit lane gains a row of one matrix of bytes times a column of another.
foreach name = ["SMMLA", "UMMLA", "USMMLA"] in
def matrix_product#name : Pat<(neon<!tolower(name)> v4i32:$sum, v16i8:$a, v16i8:$b), (inst<name> $sum, $a, $b)>,
                          Requires<[HasI8MM]>;
