// Adding and subtracting in general registers. A subtraction always sets the flags, so that a
// compare of the same values can share it.

// A constant of 12 bits, perhaps shifted left by 12, is part of the instruction.
foreach w = Widths in
let AddedComplexity = 6 in {
  def add_immediate#w : Pat<(add w.sp:$a, arith_imm:$n), (inst<"ADD", w, "ri"> $a, $n)>;
  def : Pat<(sub w.sp:$a, arith_imm:$n), (inst<"SUBS", w, "ri"> $a, $n)>;
}

// Adding a negative constant is subtracting its opposite, and the other way round.
foreach w = Widths in
let AddedComplexity = 1 in {
  def add_negated_immediate#w : Pat<(add w.reg:$a, neg_arith_imm:$n), (inst<"SUBS", w, "ri"> $a, $n)>;
  def : Pat<(sub w.reg:$a, neg_arith_imm:$n), (inst<"ADD", w, "ri"> $a, $n)>;
}

// The second operand can be extended, and then shifted left by up to 4, on its way in.
foreach w = Widths in
let AddedComplexity = 1 in {
  def add_extended#w : Pat<(add w.sp:$a, extended_reg:$b), (inst<"ADD", w, "rx"> $a, $b)>;
  def : Pat<(sub w.sp:$a, extended_reg:$b), (inst<"SUBS", w, "rx"> $a, $b)>;
}

// The second operand can be shifted by a constant on its way in.
foreach w = Widths in {
  def add_shifted#w : Pat<(add w.reg:$a, shifted_reg:$b), (inst<"ADD", w, "rs"> $a, $b)>;
  def : Pat<(sub w.reg:$a, shifted_reg:$b), (inst<"SUBS", w, "rs"> $a, $b)>;
}

// The sum or the difference of two registers.
foreach w = Widths in {
  def add_registers#w : Pat<(add w.reg:$a, w.reg:$b), (inst<"ADD", w, "rr"> $a, $b)>;
  def : Pat<(sub w.reg:$a, w.reg:$b), (inst<"SUBS", w, "rr"> $a, $b)>;
}

// A negated product is one subtracted from zero.
foreach w = Widths in
let AddedComplexity = 5 in
def negated_product#w : Pat<(ineg (mul w.reg:$a, w.reg:$b)), (inst<"MSUB", w, "rrr"> $a, $b, w.zero)>;

// `sign` starts the instructions' names, and `small` is the constants that fit a W register.
multiclass AddLongProduct<Operation extend, string sign, Immediate small> {
  defvar product = (mul (extend GPR32:$a), (extend GPR32:$b));
  defvar by_constant = (mul (extend GPR32:$a), small:$n);
  let AddedComplexity = 5 in {
    def : Pat<(add GPR64:$c, product), (inst<sign, "MADDLrrr"> $a, $b, $c)>;
    def : Pat<(sub GPR64:$c, product), (inst<sign, "MSUBLrrr"> $a, $b, $c)>;
    def : Pat<(ineg product), (inst<sign, "MSUBLrrr"> $a, $b, XZR)>;
    def : Pat<(add by_constant, GPR64:$c), (inst<sign, "MADDLrrr"> $a, (MOVi32imm $n), $c)>;
    def : Pat<(sub GPR64:$c, by_constant), (inst<sign, "MSUBLrrr"> $a, (MOVi32imm $n), $c)>;
    def : Pat<(ineg by_constant), (inst<sign, "MSUBLrrr"> $a, (MOVi32imm $n), XZR)>;
  }
}

// The 64-bit product of two signed words is added or subtracted in the same instruction.
defm smaddl : AddLongProduct<sext, "S", signed_word>;

// The 64-bit product of two unsigned words is added or subtracted in the same instruction.
defm umaddl : AddLongProduct<zext, "U", unsigned_word>;
