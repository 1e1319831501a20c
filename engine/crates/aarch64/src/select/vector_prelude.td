// The words for values in vector registers.

def HasBF16 : Predicate<"bf16">;
def HasSHA3 : Predicate<"sha3">;
def HasAES : Predicate<"aes">;
def HasI8MM : Predicate<"i8mm">;
def HasRDM : Predicate<"rdm">;

def FPR8 : RegisterClass;
def FPR16 : RegisterClass;
def FPR16_lo : RegisterClass;
def FPR32 : RegisterClass;
def FPR64 : RegisterClass;
def FPR128 : RegisterClass;
defvar V64 = FPR64;
defvar V128 = FPR128;
def bsub : SubRegIndex<FPR128, FPR8>;
def hsub : SubRegIndex<FPR128, FPR16>;
def ssub : SubRegIndex<FPR128, FPR32>;
def dsub : SubRegIndex<FPR128, FPR64>;

// `bytes` is how a bitwise instruction sees it, and `as_int` names integer lanes of its shape.
class Vector<string kind, int size, int count>
  : ValueType<kind, size, !if(!eq(!mul(size, count), 64), FPR64, FPR128), count> {
  string bytes = !if(!eq(!mul(size, count), 64), "v8i8", "v16i8");
  string as_int = "v" # count # "i" # size;
  list<Predicate> needs = !if(!eq(kind # size, "f16"), [HasFullFP16], []);
}
def v8i8 : Vector<"i", 8, 8>;
def v16i8 : Vector<"i", 8, 16>;
def v4i16 : Vector<"i", 16, 4>;
def v8i16 : Vector<"i", 16, 8>;
def v2i32 : Vector<"i", 32, 2>;
def v4i32 : Vector<"i", 32, 4>;
def v1i64 : Vector<"i", 64, 1>;
def v2i64 : Vector<"i", 64, 2>;
def v4f16 : Vector<"f", 16, 4>;
def v8f16 : Vector<"f", 16, 8>;
def v2f32 : Vector<"f", 32, 2>;
def v4f32 : Vector<"f", 32, 4>;
def v2f64 : Vector<"f", 64, 2>;
def v4bf16 : Vector<"bf", 16, 4>;
def v8bf16 : Vector<"bf", 16, 8>;
defvar NarrowInts = [v8i8, v16i8, v4i16, v8i16, v2i32, v4i32];
defvar Ints = NarrowInts # [v2i64];
defvar IntsAndScalar = Ints # [v1i64];
defvar FloatVectors = [v4f16, v8f16, v2f32, v4f32, v2f64];

// What a compare of `t`, or a conversion to integers, gives.
class ints<ValueType t> : ValueType<"i", t.bits, t.reg, t.lanes>;

// Integers in vector registers.
def v1i8 : ValueType<"i", 8, FPR8>;
def v1i16 : ValueType<"i", 16, FPR16>;
def v1i32 : ValueType<"i", 32, FPR32>;

// `letter` is its register's, as in `FADDSrr`.
class Float<int size, RegisterClass home, string name, list<Predicate> features = []>
  : ValueType<"f", size, home> {
  string letter = name;
  list<Predicate> needs = features;
}
def f16 : Float<16, FPR16, "H", [HasFullFP16]>;
def f32 : Float<32, FPR32, "S">;
def f64 : Float<64, FPR64, "D">;
def bf16 : ValueType<"bf", 16, FPR16>;
defvar Floats = [f16, f32, f64];

// A lane with its vectors of 64 and 128 bits. `word` is the general register that it fills.
class Lanes<ValueType scalar, Vector half, Vector whole, SubRegIndex low, Instruction repeat> {
  ValueType one = scalar;
  Vector d = half;
  Vector q = whole;
  list<Vector> vectors = !if(!eq(scalar.bits, 64), [whole], [half, whole]);
  int bits = scalar.bits;
  int bytes = !srl(scalar.bits, 3);
  string letter = !cond(!eq(bits, 8): "B", !eq(bits, 16): "H", !eq(bits, 32): "S", true: "D");
  SubRegIndex part = low;
  Instruction duplane = repeat;
  Immediate index = below<whole.lanes>;
  RegisterClass word = !if(!eq(scalar.bits, 64), GPR64, GPR32);
}
def IntBytes : Lanes<v1i8, v8i8, v16i8, bsub, G_DUPLANE8>;
def IntHalves : Lanes<v1i16, v4i16, v8i16, hsub, G_DUPLANE16>;
def IntWords : Lanes<v1i32, v2i32, v4i32, ssub, G_DUPLANE32>;
def IntDoubles : Lanes<v1i64, v1i64, v2i64, dsub, G_DUPLANE64>;
def FloatHalves : Lanes<f16, v4f16, v8f16, hsub, G_DUPLANE16>;
def FloatWords : Lanes<f32, v2f32, v4f32, ssub, G_DUPLANE32>;
def FloatDoubles : Lanes<f64, v1i64, v2f64, dsub, G_DUPLANE64>;
def BfloatHalves : Lanes<bf16, v4bf16, v8bf16, hsub, G_DUPLANE16>;
defvar IntLanes = [IntBytes, IntHalves, IntWords, IntDoubles];
defvar FloatLanes = [FloatHalves, FloatWords, FloatDoubles];
defvar AllLanes = IntLanes # FloatLanes # [BfloatHalves];

// Lanes with the vector of twice their size. `low` and `high` end the names of the instructions
// that read or write the lower and the upper half of a Q register.
class Widening<Lanes from, Vector to> {
  Lanes lanes = from;
  Vector d = from.d;
  Vector q = from.q;
  Vector wide = to;
  int bits = from.bits;
  string low = from.d # "_" # to;
  string high = from.q # "_" # to;
}
defvar Widenings = [Widening<IntBytes, v8i16>, Widening<IntHalves, v4i32>, Widening<IntWords, v2i64>];

def immAllZerosV : ComplexPattern<0, "vector of zeros", "all_zeros">;
def immAllOnesV : ComplexPattern<0, "vector of all ones", "all_ones">;
def high_half : ComplexPattern<1, "upper half of a Q register", "high_half">;
def vnot : PatFrag<(ops node:$x), (xor node:$x, immAllOnesV)>;
class right_shift<int bits> : ImmRange<1, bits>;

// An intrinsic by what follows `llvm.aarch64.neon.`.
class neon<string name, bit commutes = 0> : Intrinsic<"aarch64.neon." # name, commutes>;

// A D register in a Q register. The two differ only in how llc writes them.
def d_in_q : OutPatFrag<(ops node:$d), (INSERT_SUBREG (IMPLICIT_DEF), node:$d, dsub)>;
def d_as_q : OutPatFrag<(ops node:$d), (SUBREG_TO_REG node:$d, dsub)>;
def low_half : OutPatFrag<(ops node:$q), (EXTRACT_SUBREG node:$q, dsub)>;

// Instructions whose operands and result are all of one type, which ends their name.
multiclass Unary<Operation op, string name, list<Vector> types> {
  foreach t = types in
  def : Pat<(t (op t:$a)), (inst<name, t> $a)>, Requires<t.needs>;
}
multiclass Binary<Operation op, string name, list<Vector> types> {
  foreach t = types in
  def : Pat<(t (op t:$a, t:$b)), (inst<name, t> $a, $b)>, Requires<t.needs>;
}
