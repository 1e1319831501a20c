// Multiplying and dividing in general registers.

// A product is a multiply-add to zero.
foreach w = Widths in
let AddedComplexity = 5 in {
  def multiply#w : Pat<(mul w.reg:$a, w.reg:$b), (inst<"MADD", w, "rrr"> $a, $b, w.zero)>;
  def : Pat<(mul (ineg w.reg:$a), w.reg:$b), (inst<"MSUB", w, "rrr"> $a, $b, w.zero)>;
}

// `product` is a 64-bit product of two words, and `factors` is those in W registers.
multiclass LongProduct<string sign, dag product, dag factors, int release = 22> {
  defvar adding = inst<sign, "MADDLrrr">;
  defvar subtracting = inst<sign, "MSUBLrrr">;
  let AddedComplexity = 5 in {
    def : Pat<product, !con((adding), factors, (adding XZR))>, Since<release>;
    def : Pat<(add GPR64:$c, product), !con((adding), factors, (adding $c))>, Since<release>;
    def : Pat<(sub GPR64:$c, product), !con((subtracting), factors, (subtracting $c))>, Since<release>;
    def : Pat<(ineg product), !con((subtracting), factors, (subtracting XZR))>, Since<release>;
  }
}

defvar low_a = (EXTRACT_SUBREG GPR64:$a, sub_32);
defvar low_b = (EXTRACT_SUBREG GPR64:$b, sub_32);

// Two signed words are multiplied to 64 bits, and added or subtracted, with no extension first.
let Name = "signed_long_product" in {
  defvar in_place = (sext_inreg GPR64:$a, 32);
  defm : LongProduct<"S", (mul (sext GPR32:$a), (sext GPR32:$b)), (ops $a, $b)>;
  defm : LongProduct<"S", (mul (sext GPR32:$a), signed_word:$n), (ops $a, (MOVi32imm $n))>;
  defm : LongProduct<"S", (mul in_place, signed_word:$n), (ops low_a, (MOVi32imm $n))>;
  def : Pat<(mul in_place, (sext_inreg GPR64:$b, 32)), (SMADDLrrr low_a, low_b, XZR)>;
  def : Pat<(mul in_place, (sext GPR32:$b)), (SMADDLrrr low_a, $b, XZR)>;
}

// The factors are known to fit in signed words, however they were made.
let Name = "signed_long_product_of_small" in {
  defvar small = (i64 sign_from<32, -2>:$a);
  defm : LongProduct<"S", (mul small, (i64 sign_from<32, -3>:$b)), (ops low_a, low_b), 23>;
  defm : LongProduct<"S", (mul small, (sext GPR32:$b)), (ops low_a, $b), 23>;
}

// Two unsigned words are multiplied to 64 bits, and added or subtracted, with no extension first.
let Name = "unsigned_long_product" in {
  defvar masked = (and GPR64:$a, 0xffffffff);
  defvar small = (i64 clear_from<32>:$a);
  defm : LongProduct<"U", (mul (zext GPR32:$a), (zext GPR32:$b)), (ops $a, $b)>;
  defm : LongProduct<"U", (mul (zext GPR32:$a), unsigned_word:$n), (ops $a, (MOVi32imm $n))>;
  defm : LongProduct<"U", (mul small, (i64 clear_from<32>:$b)), (ops low_a, low_b)>;
  defm : LongProduct<"U", (mul small, (zext GPR32:$b)), (ops low_a, $b)>;
  def : Pat<(mul masked, (and GPR64:$b, 0xffffffff)), (UMADDLrrr low_a, low_b, XZR)>;
  def : Pat<(mul masked, (zext GPR32:$b)), (UMADDLrrr low_a, $b, XZR)>;
}

// The upper half of a signed 128-bit product.
def signed_high_product : Pat<(mulhs GPR64:$a, GPR64:$b), (SMULHrr $a, $b)>;

// The upper half of an unsigned 128-bit product.
def unsigned_high_product : Pat<(mulhu GPR64:$a, GPR64:$b), (UMULHrr $a, $b)>;

// A quotient. The instruction gives zero where the divisor is zero.
foreach w = Widths in {
  def divide#w : Pat<(sdiv w.reg:$a, w.reg:$b), (inst<"SDIV", w, "r"> $a, $b)>;
  def : Pat<(udiv w.reg:$a, w.reg:$b), (inst<"UDIV", w, "r"> $a, $b)>;
}
