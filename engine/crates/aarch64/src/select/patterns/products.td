// Multiplying and dividing in general registers.

// A product is a multiply-add to zero.
foreach w = Widths in
let AddedComplexity = 5 in {
  def multiply#w : Pat<(mul w.reg:$a, w.reg:$b), (inst<"MADD", w, "rrr"> $a, $b, w.zero)>;
  def : Pat<(mul (ineg w.reg:$a), w.reg:$b), (inst<"MSUB", w, "rrr"> $a, $b, w.zero)>;
}

multiclass LongProduct<Operation extend, string name, Immediate small> {
  let AddedComplexity = 5 in {
    def : Pat<(mul (extend GPR32:$a), (extend GPR32:$b)), (inst<name> $a, $b, XZR)>;
    def : Pat<(mul (extend GPR32:$a), small:$n), (inst<name> $a, (MOVi32imm $n), XZR)>;
  }
}

// Two signed words are multiplied to 64 bits with no extension first.
defm smull : LongProduct<sext, "SMADDLrrr", signed_word>;

// Two unsigned words are multiplied to 64 bits with no extension first.
defm umull : LongProduct<zext, "UMADDLrrr", unsigned_word>;

// A mask of the low word is an unsigned word too.
let AddedComplexity = 5 in {
  def umull_masked : Pat<(mul (and GPR64:$a, 0xffffffff), (zext GPR32:$b)),
                         (UMADDLrrr (EXTRACT_SUBREG $a, sub_32), $b, XZR)>;
  def : Pat<(mul (and GPR64:$a, 0xffffffff), (and GPR64:$b, 0xffffffff)),
            (UMADDLrrr (EXTRACT_SUBREG $a, sub_32), (EXTRACT_SUBREG $b, sub_32), XZR)>;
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
