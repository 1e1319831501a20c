// Shifts and rotations in general registers.

class Shift<Operation operation, string instruction> {
  Operation op = operation;
  string name = instruction;
}
defvar Shifts = [Shift<shl, "LSLV">, Shift<srl, "LSRV">, Shift<sra, "ASRV">, Shift<rotr, "RORV">];

// A shift right by a constant is the field from there up to the top bit.
foreach w = Widths in {
  defvar top = !sub(w.bits, 1);
  def shift_right_by_constant#w
    : Pat<(srl w.reg:$a, (i64 below<w.bits>:$n)), (inst<"UBFM", w, "ri"> $a, $n, top)>;
  def : Pat<(sra w.reg:$a, (i64 below<w.bits>:$n)), (inst<"SBFM", w, "ri"> $a, $n, top)>;
}

// The field of a sign-extended word ends at bit 31, so the extension is free.
let AddedComplexity = 20 in
def shift_extended_word : Pat<(sra (sext GPR32:$a), below<32>:$n), (SBFMXri (any_high $a), $n, 31)>;

// The field of a value that is sign-extended in place ends at its own sign.
foreach w = Widths in foreach size = [8, 16] in
let AddedComplexity = 20 in
def shift_extended_field#w#size
  : Pat<(sra (sext_inreg w.reg:$a, size), (i64 below<size>:$n)), (inst<"SBFM", w, "ri"> $a, $n, !sub(size, 1))>;

// `extr` takes a window of two registers side by side. With one twice, that is a rotation.
foreach w = Widths in {
  def funnel#w
    : Pat<(fshr w.reg:$high, w.reg:$low, (i64 below<w.bits>:$n)), (inst<"EXTR", w, "rri"> $high, $low, $n)>;
  def : Pat<(rotr w.reg:$a, (i64 below<w.bits>:$n)), (inst<"EXTR", w, "rri"> $a, $a, $n)>;
}

// Only the low bits of an amount are read, so extending it is not needed.
foreach s = Shifts in foreach extend = [zext, sext] in {
  def shift_by_extended#s.name#extend
    : Pat<(s.op GPR32:$a, (i64 (extend GPR32:$n))), (inst<s.name, "Wr"> $a, $n)>;
  def : Pat<(s.op GPR64:$a, (i64 (extend GPR32:$n))), (inst<s.name, "Xr"> $a, (zero_high $n))>;
}

// A shift by a register, modulo the width.
foreach s = Shifts in {
  def shift_by_register#s.name : Pat<(s.op GPR64:$a, GPR64:$n), (inst<s.name, "Xr"> $a, $n)>;
  def : Pat<(s.op GPR32:$a, (i64 (anyext GPR32:$n))), (inst<s.name, "Wr"> $a, $n)>;
  def : Pat<(s.op GPR32:$a, GPR64:$n), (inst<s.name, "Wr"> $a, (EXTRACT_SUBREG $n, sub_32))>;
  if !ne(s.name, "RORV") then
  def : Pat<(s.op GPR32:$a, GPR32:$n), (inst<s.name, "Wr"> $a, $n)>;
}
