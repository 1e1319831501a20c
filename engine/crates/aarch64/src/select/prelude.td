// The words that AArch64's patterns are written in. Its hooks are in operands.rs, addressing.rs
// and encodings.rs.

def HasCSSC : Predicate<"cssc">;
def HasNoCSSC : Predicate<"cssc", 0>;
def HasLSE : Predicate<"lse">;
def HasFullFP16 : Predicate<"fullfp16">;
def IsBE : Predicate<"big-endian">;
def IsLE : Predicate<"big-endian", 0>;

def GPR32 : RegisterClass<kind = "i">;
def GPR64 : RegisterClass<kind = "i">;
def GPR32sp : RegisterClass<kind = "i">;
def GPR64sp : RegisterClass<kind = "i">;
def GPR32all : RegisterClass<kind = "i">;
def GPR64all : RegisterClass<kind = "i">;
def WZR : Register;
def XZR : Register;
def GPR32z : OrZero<GPR32, WZR>;
def GPR64z : OrZero<GPR64, XZR>;
def sub_32 : SubRegIndex<GPR64all, GPR32>;

def i32 : ValueType<"i", 32, GPR32>;
def i64 : ValueType<"i", 64, GPR64>;
def general_f32 : ValueType<"f", 32, GPR32>;
def general_f64 : ValueType<"f", 64, GPR64>;

// The two sizes of general register. The name is that in `ADDWrr` and `ADDXrr`.
class Width<ValueType t, RegisterClass stack, Register zr> {
  ValueType type = t;
  int bits = t.bits;
  RegisterClass reg = t.reg;
  RegisterClass sp = stack;
  Register zero = zr;
}
def W : Width<i32, GPR32sp, WZR>;
def X : Width<i64, GPR64sp, XZR>;
defvar Widths = [W, X];

def arith_imm : ComplexPattern<2, "arithmetic immediate", "arithmetic_immediate">;
def neg_arith_imm : ComplexPattern<2, "negated arithmetic immediate", "negated_immediate">;
def shifted_reg : ComplexPattern<2, "shift by a constant that is worth folding", "shifted">;
def rotated_reg
  : ComplexPattern<2, "shift or rotation by a constant that is worth folding", "shifted_or_rotated">;
def extended_reg : ComplexPattern<2, "extension that is worth folding", "extended">;
// A register that is known to have no bit set from this one up.
class clear_from<int size> : ComplexPattern<1, "value of " # size # " bits", "clear_from", size> {
  let Complexity = -2;
}
// The same for one whose bits from this one up are copies of its sign.
class sign_from<int size, int cost> : ComplexPattern<1, "signed value of " # size # " bits", "sign_from", size> {
  let Complexity = cost;
}
class logical_imm<int bits> : Immediate<"logical immediate", "logical", bits>;
def signed_word : Immediate<"signed 32-bit constant", "signed_word">;
def unsigned_word : Immediate<"unsigned 32-bit constant", "unsigned_word">;
class below<int limit> : ImmRange<0, !sub(limit, 1)>;

class scaled_offset<int bytes>
  : ComplexPattern<2, "base with an offset that counts whole accesses", "scaled_offset", bytes>;
def unscaled_offset : ComplexPattern<2, "base with an offset from -256 to 255", "unscaled_offset">;
class register_offset<int bytes>
  : ComplexPattern<4, "sum of two registers that is worth folding", "register_offset", bytes>;
class extended_offset<int bytes>
  : ComplexPattern<4, "sum with an extended word that is worth folding", "extended_offset", bytes>;

// An addressing mode, with how the names of its instructions begin and end.
class Mode<ComplexPattern at, string middle, string end, int added> {
  ComplexPattern address = at;
  string infix = middle;
  string suffix = end;
  int bonus = added;
}
class Modes<int bytes> {
  list<Mode> all = [Mode<extended_offset<bytes>, "R", "roW", 10>,
                    Mode<register_offset<bytes>, "R", "roX", 10>,
                    Mode<scaled_offset<bytes>, "R", "ui", 10>,
                    Mode<unscaled_offset, "UR", "i", 0>];
}

// A W register as the low half of an X register, whose high half is zero or may be anything.
def zero_high : OutPatFrag<(ops node:$w), (SUBREG_TO_REG node:$w, sub_32)>;
def any_high : OutPatFrag<(ops node:$w), (INSERT_SUBREG (IMPLICIT_DEF), node:$w, sub_32)>;
