// Compares of lanes, which give all ones where they hold.

def equal : CompareNode<"eq">;

multiclass Ordered<string greater, string less, string name> {
  foreach t = Ints in {
    def : Pat<(t (CompareNode<greater> t:$a, t:$b)), (inst<name, t> $a, $b)>;
    def : Pat<(t (CompareNode<less> t:$a, t:$b)), (inst<name, t> $b, $a)>;
  }
}

// There are only "equal" and the kinds of "greater", so "less" exchanges its operands.
let Name = "compare_lanes" in {
  defm : Binary<equal, "CMEQ", Ints>;
  defm : Ordered<"sgt", "slt", "CMGT">;
  defm : Ordered<"sge", "sle", "CMGE">;
  defm : Ordered<"ugt", "ult", "CMHI">;
  defm : Ordered<"uge", "ule", "CMHS">;
}

// A signed compare with zero needs no second register.
foreach t = Ints in {
  def compare_lanes_with_zero#t : Pat<(t (equal t:$a, immAllZerosV)), (inst<"CMEQ", t, "rz"> $a)>;
  def : Pat<(t (CompareNode<"sgt"> t:$a, immAllOnesV)), (inst<"CMGE", t, "rz"> $a)>;
  foreach how = ["GT", "GE", "LT", "LE"] in
  def : Pat<(t (CompareNode<"s" # !tolower(how)> t:$a, immAllZerosV)), (inst<"CM", how, t, "rz"> $a)>;
}

// Whether two lanes have a bit in common.
foreach t = Ints in {
  def test_lane_bits#t : Pat<(t (vnot (equal (and t:$a, t:$b), immAllZerosV))), (inst<"CMTST", t> $a, $b)>;
  def : Pat<(t (vnot (equal t:$a, immAllZerosV))), (inst<"CMTST", t> $a, $a)>;
}

multiclass FloatCompare<Operation op, string how, string mirrored> {
  foreach t = FloatVectors in
  let Predicates = t.needs in {
    def : Pat<(ints<t> (op t:$a, t:$b)), (inst<"FCM", how, t> $a, $b)>;
    def : Pat<(ints<t> (op t:$a, immAllZerosV)), (inst<"FCM", how, t.as_int, "rz"> $a)>;
    if !ne(how, mirrored) then {
      def : Pat<(ints<t> (op immAllZerosV, t:$a)), (inst<"FCM", mirrored, t.as_int, "rz"> $a)>;
      def : Pat<(ints<t> (op (fabs t:$a), (fabs t:$b))), (inst<"FAC", how, t> $a, $b)>;
    }
  }
}

// A compare of floats takes in a zero on either side, or the absolute values of both.
let Name = "compare_float_lanes" in {
  defm : FloatCompare<G_FCMEQ, "EQ", "EQ">;
  defm : FloatCompare<G_FCMGE, "GE", "LE">;
  defm : FloatCompare<G_FCMGT, "GT", "LT">;
}
