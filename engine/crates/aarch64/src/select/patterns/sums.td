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

// A word that is cut from a shifted X register is added as that, since the high bits do not matter.
def add_truncated_shift
  : Pat<(add GPR32:$a, (only_use<trunc> (i64 shifted_reg:$b))), (EXTRACT_SUBREG (ADDXrs (any_high $a), $b), sub_32)>;
