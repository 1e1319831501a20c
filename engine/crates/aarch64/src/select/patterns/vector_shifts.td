// Shifts of lanes.

// The name for one 64-bit lane ends in `d`.
class shift_inst<string name, Vector t> : inst<name, !if(!eq(t.lanes, 1), "d", t # "_shift")>;

// An `or` of values with no bit in common is their sum.
def add_like : PatFrags<(ops node:$a, node:$b),
                        [(add node:$a, node:$b), (FlaggedNode<G_OR, "disjoint"> node:$a, node:$b)]>;

multiclass ShiftRight<Operation op, string name, string accumulating, Operation plus> {
  foreach t = IntsAndScalar in {
    def : Pat<(t (op t:$a, right_shift<t.bits>:$n)), (shift_inst<name, t> $a, $n)>;
    def : Pat<(plus t:$sum, (op t:$a, right_shift<t.bits>:$n)), (shift_inst<accumulating, t> $sum, $a, $n)>;
  }
}

// A shift right by a constant, which can be added to a sum in the same instruction.
let Name = "shift_lanes_right" in {
  defm : ShiftRight<G_VASHR, "SSHR", "SSRA", add_like>;
  defm : ShiftRight<G_VLSHR, "USHR", "USRA", add_like>;
  defm : ShiftRight<G_SRSHR_I, "SRSHR", "SRSRA", add>;
  defm : ShiftRight<G_URSHR_I, "URSHR", "URSRA", add>;
}

// Spreading the sign over a lane is comparing it with zero.
foreach t = Ints in
def spread_sign#t : Pat<(G_VASHR t:$a, !sub(t.bits, 1)), (inst<"CMLT", t, "rz"> $a)>;

// A shift by a constant that keeps the bits which it would have cleared, or that saturates.
foreach t = IntsAndScalar in {
  def shift_and_insert#t : Pat<(G_SLI t:$kept, t:$a, below<t.bits>:$n), (shift_inst<"SLI", t> $kept, $a, $n)>;
  def : Pat<(G_SRI t:$kept, t:$a, right_shift<t.bits>:$n), (shift_inst<"SRI", t> $kept, $a, $n)>;
  def : Pat<(G_SQSHLU_I t:$a, below<t.bits>:$n), (shift_inst<"SQSHLU", t> $a, $n)>;
}

// A 32-bit integer has that shift too.
def saturating_word_shift : Pat<(G_SQSHLU_I v1i32:$a, below<32>:$n), (SQSHLUs $a, $n)>;

// A shift left by one constant for every lane.
foreach t = Ints in {
  defvar amount = ComplexPattern<1, "constant amount for every lane", "left_shift_amount", t.bits>;
  def shift_lanes_left#t : Pat<(shl t:$a, amount:$n), (shift_inst<"SHL", t> $a, $n)>, SelectedInCxx;
}

// Each lane is shifted by its own amount. There is no shift right, but a negative amount gives one.
foreach t = Ints in {
  def shift_by_lanes#t : Pat<(shl t:$a, t:$n), (inst<"USHL", t> $a, $n)>, SelectedInCxx;
  def : Pat<(srl t:$a, t:$n), (inst<"USHL", t> $a, (inst<"NEG", t> $n))>, SelectedInCxx;
  def : Pat<(sra t:$a, t:$n), (inst<"SSHL", t> $a, (inst<"NEG", t> $n))>, SelectedInCxx;
}
