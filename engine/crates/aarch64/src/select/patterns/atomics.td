// Atomic read-modify-write operations. Without LSE most have become loops before this.

// `mark` says in an instruction's name whether it acquires and releases.
class Order<string letters, list<string> all> {
  string mark = letters;
  list<string> orderings = all;
}
defvar Orders = [Order<"", ["monotonic"]>, Order<"A", ["acquire"]>, Order<"L", ["release"]>,
                 Order<"AL", ["acq_rel", "seq_cst"]>];

class Size<string name, int count, Width register> {
  string letter = name;
  int bytes = count;
  Width w = register;
}
defvar Sizes = [Size<"B", 1, W>, Size<"H", 2, W>, Size<"W", 4, W>, Size<"X", 8, X>];

multiclass Fetch<Instruction opcode, string name> {
  foreach o = Orders in foreach s = Sizes in
  def : Pat<(MemoryNode<opcode, s.bytes, o.orderings> GPR64sp:$at, s.w.reg:$value),
            (inst<name, o.mark, s.letter> $value, $at)>, Requires<[HasLSE]>;
}

// `opposite` is an instruction that makes the operand from zero and the value.
multiclass FetchOpposite<Instruction opcode, string name, string opposite> {
  foreach o = Orders in foreach s = Sizes in
  def : Pat<(MemoryNode<opcode, s.bytes, o.orderings> GPR64sp:$at, s.w.reg:$value),
            (inst<name, o.mark, s.letter> (inst<opposite, s.w, "rr"> s.w.zero, $value), $at)>,
        Requires<[HasLSE]>;
}

// With LSE, memory is read and changed in one instruction.
let Name = "fetch_and_change" in {
  defm : Fetch<G_ATOMICRMW_XCHG, "SWP">;
  defm : Fetch<G_ATOMICRMW_ADD, "LDADD">;
  defm : Fetch<G_ATOMICRMW_OR, "LDSET">;
  defm : Fetch<G_ATOMICRMW_XOR, "LDEOR">;
  defm : Fetch<G_ATOMICRMW_MAX, "LDSMAX">;
  defm : Fetch<G_ATOMICRMW_MIN, "LDSMIN">;
  defm : Fetch<G_ATOMICRMW_UMAX, "LDUMAX">;
  defm : Fetch<G_ATOMICRMW_UMIN, "LDUMIN">;
}

// Subtracting is adding the negation.
defm fetch_and_subtract : FetchOpposite<G_ATOMICRMW_SUB, "LDADD", "SUB">;

// Keeping some bits is clearing the others.
defm fetch_and_mask : FetchOpposite<G_ATOMICRMW_AND, "LDCLR", "ORN">;

// With LSE, comparing and exchanging is one instruction.
foreach o = Orders in foreach s = Sizes in
def compare_and_swap#o.mark#s.letter
  : Pat<(MemoryNode<G_ATOMIC_CMPXCHG, s.bytes, o.orderings> GPR64sp:$at, s.w.reg:$old, s.w.reg:$new),
        (inst<"CAS", o.mark, s.letter> $old, $new, $at)>, Requires<[HasLSE]>;

// Without LSE it is a pseudo-instruction, which becomes a loop once no spill can get into that.
foreach s = Sizes in {
  defvar any = ["monotonic", "acquire", "release", "acq_rel", "seq_cst"];
  def compare_and_swap_loop#s.letter
    : Pat<(MemoryNode<G_ATOMIC_CMPXCHG, s.bytes, any> GPR64:$at, s.w.reg:$old, s.w.reg:$new),
          (inst<"CMP_SWAP_", !mul(s.bytes, 8)> $at, $old, $new)>, Requires<[Predicate<"lse", 0>]>;
}
