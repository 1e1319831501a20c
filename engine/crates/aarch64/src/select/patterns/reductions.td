// Reducing a vector to one scalar.

// The vectors of four lanes or more, with the scalar of a lane.
defvar Across = [[v8i8, v1i8], [v16i8, v1i8], [v4i16, v1i16], [v8i16, v1i16], [v4i32, v1i32]];

// Two lanes have no instruction of their own, but are a pair.
multiclass Reduce<Operation op, string name> {
  foreach pair = Across in {
    defvar t = pair[0];
    defvar lane = pair[1];
    def : Pat<(lane (op t:$v)), (inst<name, "V", t, "v"> $v)>;
  }
  def : Pat<(v1i32 (op v2i32:$v)), (EXTRACT_SUBREG (inst<name, "Pv2i32"> $v, $v), ssub)>;
}

// The sum of all lanes.
let Name = "sum_of_lanes" in {
  defm : Reduce<vecreduce_add, "ADD">;
  def : Pat<(v1i64 (vecreduce_add v2i64:$v)), (ADDPv2i64p $v)>;
}

// The largest or the smallest lane.
let Name = "extreme_lane" in {
  defm : Reduce<vecreduce_smax, "SMAX">;
  defm : Reduce<vecreduce_smin, "SMIN">;
  defm : Reduce<vecreduce_umax, "UMAX">;
  defm : Reduce<vecreduce_umin, "UMIN">;
}

// The sum of all lanes at twice their size, as the first lane of a vector.
foreach sign = ["S", "U"] in {
  defvar op = !cast<Operation>("G_" # sign # "ADDLV");
  foreach t = [v8i8, v16i8] in
  def long_sum_of_lanes#sign#t : Pat<(op t:$v), (SUBREG_TO_REG (inst<sign, "ADDLV", t, "v"> $v), hsub)>;
  foreach t = [v4i16, v8i16] in
  def : Pat<(op t:$v), (SUBREG_TO_REG (inst<sign, "ADDLV", t, "v"> $v), ssub)>;
  def : Pat<(op v4i32:$v), (SUBREG_TO_REG (inst<sign, "ADDLVv4i32v"> $v), dsub)>;
  def : Pat<(op v2i32:$v), (d_in_q (inst<sign, "ADDLPv2i32_v1i64"> $v))>;
}

// The sum of the sums of pairs is the sum of all lanes, at twice their size.
foreach sign = ["S", "U"] in foreach t = [v8i8, v16i8, v4i16, v8i16, v4i32] in
def sum_of_pairs#sign#t
  : Pat<(vecreduce_add (!cast<Operation>("G_" # sign # "ADDLP") t:$v)), (inst<sign, "ADDLV", t, "v"> $v)>;

multiclass ReduceFloats<Operation op, string name> {
  def : Pat<(f32 (op v2f32:$v)), (inst<name, "Pv2i32p"> $v)>;
  def : Pat<(f64 (op v2f64:$v)), (inst<name, "Pv2i64p"> $v)>;
  foreach t = [v4f16, v8f16, v4f32] in
  def : Pat<(op t:$v), (inst<name, "V", t.as_int, "v"> $v)>, Requires<t.needs>;
}

// The largest or the smallest float.
let Name = "extreme_float_lane" in {
  defm : ReduceFloats<vecreduce_fmax, "FMAXNM">;
  defm : ReduceFloats<vecreduce_fmin, "FMINNM">;
  defm : ReduceFloats<vecreduce_fmaximum, "FMAX">;
  defm : ReduceFloats<vecreduce_fminimum, "FMIN">;
  foreach name = ["FMAXNM", "FMINNM", "FMAX", "FMIN"] in
  defm : ReduceFloats<neon<!tolower(name) # "v">, name>;
}

// Floats are summed in pairs until one is left.
let Name = "sum_of_float_lanes" in {
  foreach op = [vecreduce_fadd, neon<"faddv">] in {
    def : Pat<(f32 (op v2f32:$v)), (FADDPv2i32p $v)>;
    def : Pat<(f64 (op v2f64:$v)), (FADDPv2i64p $v)>;
    def : Pat<(f32 (op v4f32:$v)), (FADDPv2i32p (low_half (FADDPv4f32 $v, $v)))>;
  }
  let Predicates = [HasFullFP16] in {
    def : Pat<(f16 (vecreduce_fadd v4f16:$v)), (FADDPv2i16p (FADDPv4f16 $v, $v))>;
    def : Pat<(f16 (vecreduce_fadd v8f16:$v)), (FADDPv2i16p (low_half (FADDPv8f16 (FADDPv8f16 $v, $v), $v)))>;
  }
}

multiclass ReduceByIntrinsic<string intrinsic, string name> {
  defvar op = neon<intrinsic>;
  foreach l = [IntBytes, IntHalves, IntWords] in foreach t = l.vectors in
  if !ne(t, v2i32) then {
    defvar in_q = (INSERT_SUBREG (IMPLICIT_DEF), (inst<name, "V", t, "v"> $v), l.part);
    defvar move = inst<"INSvi", l.bits, "lane">;
    if !eq(l.bits, 32) then {
      def : Pat<(l.one (op t:$v)), (EXTRACT_SUBREG in_q, l.part)>;
    } else {
      def : Pat<(l.one (op t:$v)), (inst<name, "V", t, "v"> $v)>;
      def : Pat<(insertelt l.q:$into, (op t:$v), l.index:$i), (move $into, $i, in_q, 0)>;
      def : Pat<(insertelt l.d:$into, (op t:$v), l.index:$i), (low_half (move (d_in_q $into), $i, in_q, 0))>;
    }
  }
  def : Pat<(v1i32 (op v2i32:$v)), (EXTRACT_SUBREG (d_in_q (inst<name, "Pv2i32"> $v, $v)), ssub)>;
}

// NEON's intrinsics for the sum, the largest and the smallest of all lanes.
let Name = "across_lanes" in {
  defm : ReduceByIntrinsic<"saddv", "ADD">;
  defm : ReduceByIntrinsic<"uaddv", "ADD">;
  foreach name = ["SMAX", "SMIN", "UMAX", "UMIN"] in
  defm : ReduceByIntrinsic<!tolower(name) # "v", name>;
  foreach op = [neon<"saddv">, neon<"uaddv">] in
  def : Pat<(v1i64 (op v2i64:$v)), (low_half (d_in_q (ADDPv2i64p $v)))>;
}
