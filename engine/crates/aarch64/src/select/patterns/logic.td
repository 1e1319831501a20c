// Bitwise operations in general registers.

class Logic<Operation operation, string plain, string inverting> {
  Operation op = operation;
  string name = plain;
  string with_not = inverting;
}
defvar Logics = [Logic<and, "AND", "BIC">, Logic<or, "ORR", "ORN">, Logic<xor, "EOR", "EON">];

// A mask that is one run of ones, rotated and repeated, is part of the instruction.
foreach w = Widths in foreach l = Logics in
let AddedComplexity = 6 in
def logical_immediate#l.name#w
  : Pat<(l.op w.reg:$a, logical_imm<w.bits>:$mask), (inst<l.name, w, "ri"> $a, $mask)>;

// Writing a W register clears the upper half, so a move keeps the low word.
let AddedComplexity = 6 in
def mask_low_word : Pat<(and GPR64:$a, 0xffffffff), (zero_high (ORRWrr WZR, (EXTRACT_SUBREG $a, sub_32)))>;

// The second operand can be shifted or rotated by a constant on its way in.
foreach w = Widths in foreach l = Logics in
def logical_shifted#l.name#w : Pat<(l.op w.reg:$a, rotated_reg:$b), (inst<l.name, w, "rs"> $a, $b)>;

// The second operand can be inverted on its way in.
foreach w = Widths in foreach l = [Logics[0], Logics[1]] in
let AddedComplexity = !if(!eq(l.name, "AND"), 3, 0) in {
  def logical_inverted#l.name#w : Pat<(l.op w.reg:$a, (not w.reg:$b)), (inst<l.with_not, w, "rr"> $a, $b)>;
  def : Pat<(l.op w.reg:$a, (not rotated_reg:$b)), (inst<l.with_not, w, "rs"> $a, $b)>;
}

// An exclusive or with its result or either operand inverted is one instruction.
foreach w = Widths in {
  def inverted_xor#w : Pat<(not (xor w.reg:$a, w.reg:$b)), (inst<"EON", w, "rr"> $a, $b)>;
  def : Pat<(not (xor w.reg:$a, rotated_reg:$b)), (inst<"EON", w, "rs"> $a, $b)>;
  def : Pat<(xor (not w.reg:$a), w.reg:$b), (inst<"EON", w, "rr"> $a, $b)>;
  def : Pat<(xor w.reg:$a, (not rotated_reg:$b)), (inst<"EON", w, "rs"> $a, $b)>;
  def : Pat<(xor (not w.reg:$a), rotated_reg:$b), (inst<"EON", w, "rs"> $a, $b)>;
  def : Pat<(not (FlaggedNode<G_OR, "disjoint"> w.reg:$a, w.reg:$b)), (inst<"EON", w, "rr"> $a, $b)>;
}

// Inverting is `orn` with zero.
foreach w = Widths in
def invert#w : Pat<(not w.reg:$a), (inst<"ORN", w, "rr"> w.zero, $a)>;

// A bitwise operation on two registers.
foreach w = Widths in foreach l = Logics in
def logical_registers#l.name#w : Pat<(l.op w.reg:$a, w.reg:$b), (inst<l.name, w, "rr"> $a, $b)>;

// Masking a pointer is an `and`.
let Name = "mask_pointer" in {
  def : Pat<(ptrmask GPR64:$a, logical_imm<64>:$mask), (ANDXri $a, $mask)>;
  def : Pat<(ptrmask GPR64:$a, GPR64:$mask), (ANDXrr $a, $mask)>;
}
