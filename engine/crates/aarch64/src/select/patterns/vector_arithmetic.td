// Integer arithmetic on lanes of one size. A 64-bit integer in a D register is a vector of one.

// Adding, subtracting and multiplying, lane by lane.
let Name = "lane_arithmetic" in {
  defm : Binary<add, "ADD", IntsAndScalar>;
  defm : Binary<sub, "SUB", IntsAndScalar>;
  defm : Binary<mul, "MUL", NarrowInts>;
}

// Subtracting from zero is a negation.
foreach t = Ints in
def vector_negate#t : Pat<(sub immAllZerosV, t:$a), (inst<"NEG", t> $a)>;

// The absolute value of each lane.
defm vector_absolute : Unary<abs, "ABS", IntsAndScalar>;

// One factor can be a lane of another vector, for every lane.
foreach l = [IntHalves, IntWords] in foreach t = l.vectors in
def multiply_by_lane#t
  : Pat<(mul t:$a, (l.duplane l.q:$v, l.index:$i)), (inst<"MUL", t, "_indexed"> $a, $v, $i)>;

// The larger or the smaller, lane by lane.
foreach op = [smax, smin, umax, umin] in
defm vector_extremes : Binary<op, !toupper(!cast<string>(op)), NarrowInts>;

// A sum or a difference that stops at the end of its range.
let Name = "saturating_sum" in {
  defm : Binary<saddsat, "SQADD", IntsAndScalar>;
  defm : Binary<uaddsat, "UQADD", IntsAndScalar>;
  defm : Binary<ssubsat, "SQSUB", IntsAndScalar>;
  defm : Binary<usubsat, "UQSUB", IntsAndScalar>;
}

// Half of a sum, which cannot overflow. Those with `r` round up.
let Name = "average" in {
  defm : Binary<savgfloor, "SHADD", NarrowInts>;
  defm : Binary<uavgfloor, "UHADD", NarrowInts>;
  defm : Binary<savgceil, "SRHADD", NarrowInts>;
  defm : Binary<uavgceil, "URHADD", NarrowInts>;
}

multiclass Distance<Operation op, string sign> {
  defm : Binary<op, sign # "ABD", NarrowInts>;
  foreach t = NarrowInts in
  def : Pat<(add t:$sum, (op t:$a, t:$b)), (inst<sign, "ABA", t> $sum, $a, $b)>;
}

// The size of a difference, which can be added to a sum in the same instruction.
let Name = "distance" in {
  defm : Distance<abds, "S">;
  defm : Distance<abdu, "U">;
}

// The sum of the two lanes of a vector is a pairwise addition.
def add_both_lanes : Pat<(v1i64 (add (extractelt v2i64:$v, 0), (extractelt $v, 1))), (ADDPv2i64p $v)>;

// Adding the even lanes of two vectors to their odd lanes is a pairwise addition.
foreach t = Ints in
def add_pairs#t : Pat<(add (G_UZP1 t:$a, t:$b), (G_UZP2 $a, $b)), (inst<"ADDP", t> $a, $b)>, Since<23>;

// An absolute value is the distance from zero, so it can be added in the same instruction.
foreach t = NarrowInts in {
  defvar zeros = !if(!eq(t.bytes, "v8i8"), (low_half (MOVIv2d_ns 0)), (MOVIv2d_ns 0));
  def add_absolute#t : Pat<(add t:$sum, (abs t:$a)), (inst<"SABA", t> $sum, $a, zeros)>;
}

multiclass DotProduct<Operation op, string name> {
  foreach pair = [[v2i32, v8i8], [v4i32, v16i8]] in {
    defvar sums = pair[0];
    defvar bytes = pair[1];
    def : Pat<(op sums:$sum, bytes:$a, bytes:$b), (inst<name, bytes> $sum, $a, $b)>;
    def : Pat<(op sums:$sum, bytes:$a, (bitconvert (sums (G_DUPLANE32 v4i32:$v, below<4>:$i)))),
              (inst<name, "lane", bytes> $sum, $a, $v, $i)>;
  }
}

// Each lane gains the products of four pairs of bytes.
let Name = "dot_product" in {
  let Predicates = [Predicate<"dotprod">] in {
    defm : DotProduct<G_SDOT, "SDOT">;
    defm : DotProduct<G_UDOT, "UDOT">;
  }
  let Predicates = [HasI8MM] in
  defm : DotProduct<G_USDOT, "USDOT">;
  foreach pair = [[v2i32, v8i8], [v4i32, v16i8]] in
  def : Pat<(G_USDOT pair[0]:$sum, (bitconvert (pair[0] (G_DUPLANE32 v4i32:$v, below<4>:$i))), pair[1]:$a),
            (inst<"SUDOTlane", pair[1]> $sum, $a, $v, $i)>, Requires<[HasI8MM]>;
}
