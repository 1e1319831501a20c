// Intrinsics on general registers and on the processor itself.

class aarch64<string name> : Intrinsic<"aarch64." # name>;

// An exclusive access. Its size is that of its memory operand.
class exclusive<string name, int bytes> : aarch64<name> { int Bytes = bytes; }

multiclass Exclusive<string read, string write> {
  foreach size = [["B", 1], ["H", 2], ["W", 4]] in {
    def : Pat<(i64 (exclusive<!tolower(read), size[1]> GPR64sp:$at)), (zero_high (inst<read, size[0]> $at))>;
    def : Pat<(exclusive<!tolower(write), size[1]> GPR64:$value, GPR64sp:$at),
              (inst<write, size[0]> (EXTRACT_SUBREG $value, sub_32), $at)>;
  }
  def : Pat<(exclusive<!tolower(write), 1> (zext (and GPR32:$value, 0xff)), GPR64sp:$at),
            (inst<write, "B"> $value, $at)>;
  def : Pat<(exclusive<!tolower(write), 2> (zext (and GPR32:$value, 0xffff)), GPR64sp:$at),
            (inst<write, "H"> $value, $at)>;
  def : Pat<(exclusive<!tolower(write), 1> (and GPR64:$value, 0xff), GPR64sp:$at),
            (inst<write, "B"> (EXTRACT_SUBREG $value, sub_32), $at)>;
  def : Pat<(exclusive<!tolower(write), 2> (and GPR64:$value, 0xffff), GPR64sp:$at),
            (inst<write, "H"> (EXTRACT_SUBREG $value, sub_32), $at)>;
  def : Pat<(exclusive<!tolower(write), 4> (and GPR64:$value, 0xffffffff), GPR64sp:$at),
            (inst<write, "W"> (EXTRACT_SUBREG $value, sub_32), $at)>;
  def : Pat<(exclusive<!tolower(write), 4> (zext GPR32:$value), GPR64sp:$at), (inst<write, "W"> $value, $at)>;
  def : Pat<(exclusive<!tolower(read), 8> GPR64sp:$at), (inst<read, "X"> $at)>;
  def : Pat<(exclusive<!tolower(write), 8> GPR64:$value, GPR64sp:$at), (inst<write, "X"> $value, $at)>;
}

// A load that starts to watch its address, and a store that fails if another write came between.
let Name = "exclusive_access" in {
  defm : Exclusive<"LDXR", "STXR">;
  defm : Exclusive<"LDAXR", "STLXR">;
  def : Pat<(int_aarch64_stxp GPR64:$low, GPR64:$high, GPR64sp:$at), (STXPX $low, $high, $at)>;
  def : Pat<(int_aarch64_stlxp GPR64:$low, GPR64:$high, GPR64sp:$at), (STLXPX $low, $high, $at)>;
  def : Pat<(int_aarch64_clrex), (CLREX 15)>;
}

// A barrier or a hint, with its number.
foreach name = ["DMB", "DSB", "ISB", "HINT"] in
def numbered_hint#name : Pat<(aarch64<!tolower(name)> imm:$n), (inst<name> $n)>;

// A step of a CRC-32 checksum.
foreach kind = ["CRC32", "CRC32C"] in foreach size = ["B", "H", "W", "X"] in {
  defvar data = !if(!eq(size, "X"), GPR64, GPR32);
  def checksum#kind#size
    : Pat<(aarch64<!tolower(kind # size)> GPR32:$sum, data:$data), (inst<kind, size, "rr"> $sum, $data)>,
      Requires<[Predicate<"crc">]>;
}

// A division that gives zero where the divisor is zero.
foreach w = Widths in {
  def total_division#w : Pat<(int_aarch64_sdiv w.reg:$a, w.reg:$b), (inst<"SDIV", w, "r"> $a, $b)>;
  def : Pat<(int_aarch64_udiv w.reg:$a, w.reg:$b), (inst<"UDIV", w, "r"> $a, $b)>;
}

// The floating-point control and status registers.
foreach r = ["FPCR", "FPSR"] in {
  def float_environment#r : Pat<(aarch64<"get." # !tolower(r)>), (inst<"MRS_", r>)>;
  def : Pat<(aarch64<"set." # !tolower(r)> GPR64:$value), (inst<"MSR_", r> $value)>;
}

// A discriminator is the top 16 bits of a pointer.
let Name = "blend" in {
  def : Pat<(int_ptrauth_blend GPR64:$address, GPR64:$n), (BFMXri $address, $n, 16, 15)>;
  def : Pat<(int_ptrauth_blend GPR64:$address, below<65536>:$n), (MOVKXi $address, $n, 48)>;
}
