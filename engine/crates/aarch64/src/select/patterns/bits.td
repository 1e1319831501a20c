// Counting and reordering bits in general registers, and what CSSC adds.

// The number of zeros above the highest one.
foreach w = Widths in
def count_leading#w : Pat<(ctlz w.reg:$a), (inst<"CLZ", w, "r"> $a)>;

// The zeros below the lowest one are the leading zeros of the reversal.
foreach w = Widths in
def count_trailing#w
  : Pat<(cttz w.reg:$a), (inst<"CLZ", w, "r"> (inst<"RBIT", w, "r"> $a))>, Requires<[HasNoCSSC]>;

// The number of bits below the sign that equal it.
foreach w = Widths in {
  defvar differing = (xor (sra w.reg:$a, !sub(w.bits, 1)), $a);
  def count_sign_bits#w : Pat<(G_CTLS w.reg:$a), (inst<"CLS", w, "r"> $a)>;
  def : Pat<(ctlz (or (shl differing, 1), 1)), (inst<"CLS", w, "r"> $a)>, Until<22>;
}

// The bits in the opposite order.
foreach w = Widths in
def reverse_bits#w : Pat<(bitreverse w.reg:$a), (inst<"RBIT", w, "r"> $a)>;

// The bytes in the opposite order.
foreach w = Widths in
def reverse_bytes#w : Pat<(bswap w.reg:$a), (inst<"REV", w, "r"> $a)>;

// Reversing all the bytes and exchanging the halves reverses the bytes of each half.
let Name = "reverse_in_halves" in {
  def : Pat<(rotr (bswap GPR32:$a), (i64 16)), (REV16Wr $a)>;
  def : Pat<(bswap (rotr GPR32:$a, (i64 16))), (REV16Wr $a)>;
  def : Pat<(srl (bswap (i32 clear_from<16>:$a)), (i64 16)), (REV16Wr $a)>;
  def : Pat<(srl (bswap (i64 clear_from<32>:$a)), (i64 32)), (REV32Xr $a)>;
  def : Pat<(rotr (bswap GPR64:$a), (i64 32)), (REV32Xr $a)>;
  def : Pat<(bswap (rotr GPR64:$a, (i64 32))), (REV32Xr $a)>;
}

// Exchanging each pair of bytes by masks is one instruction.
def exchange_bytes : Pat<(or (and (srl GPR64:$a, (i64 8)), 0x00ff00ff00ff00ff),
                             (and (shl $a, (i64 8)), 0xff00ff00ff00ff00)),
                         (REV16Xr $a)>;

// With CSSC these need no detour through a vector register or the flags.
foreach w = Widths in
let Predicates = [HasCSSC] in {
  def scalar_counts#w : Pat<(ctpop w.reg:$a), (inst<"CNT", w, "r"> $a)>;
  def : Pat<(cttz w.reg:$a), (inst<"CTZ", w, "r"> $a)>;
  def : Pat<(abs w.reg:$a), (inst<"ABS", w, "r"> $a)>;
}

multiclass Extreme<Operation op, string name, Immediate byte> {
  foreach w = Widths in
  let Predicates = [HasCSSC] in {
    def : Pat<(op w.reg:$a, byte:$n), (inst<name, w, "ri"> $a, $n)>;
    def : Pat<(op w.reg:$a, w.reg:$b), (inst<name, w, "rr"> $a, $b)>;
  }
}

// With CSSC, the larger or the smaller of two values is one instruction.
let Name = "scalar_extremes" in {
  defm : Extreme<smax, "SMAX", ImmRange<-128, 127>>;
  defm : Extreme<smin, "SMIN", ImmRange<-128, 127>>;
  defm : Extreme<umax, "UMAX", below<256>>;
  defm : Extreme<umin, "UMIN", below<256>>;
}
