// Conversions between floats and integers, and between floats of two sizes.

// Each with its letter in the names.
defvar Roundings = [[fceil, "P"], [ffloor, "M"], [G_INTRINSIC_TRUNC, "Z"], [G_INTRINSIC_ROUND, "A"],
                    [G_INTRINSIC_ROUNDEVEN, "N"]];

// `sign` is S or U in the names.
multiclass ToInteger<Operation op, string sign> {
  foreach t = Floats in foreach w = Widths in
  let Predicates = t.needs in {
    defvar tail = sign # "U" # w # t.letter # "r";
    def : Pat<(w.type (op t:$a)), (inst<"FCVTZ", tail> $a)>;
    foreach r = Roundings in
    def : Pat<(w.type (op (r[0] t:$a))), (inst<"FCVT", r[1], tail> $a)>;
  }
  def : Pat<(v1i32 (op f32:$a)), (inst<"FCVTZ", sign, "v1i32"> $a)>;
  def : Pat<(v1i64 (op f64:$a)), (inst<"FCVTZ", sign, "v1i64"> $a)>;
  foreach t = FloatVectors in
  def : Pat<(ints<t> (op t:$a)), (inst<"FCVTZ", sign, t> $a)>, Requires<t.needs>;
  foreach t = FloatVectors in foreach r = Roundings in
  def : Pat<(ints<t> (op (r[0] t:$a))), (inst<"FCVT", r[1], sign, t> $a)>, Requires<t.needs>, Since<23>;
}

// A conversion to a signed integer saturates, and can round in any direction as it goes.
foreach op = [fp_to_sint, G_FPTOSI_SAT] in
defm float_to_signed : ToInteger<op, "S">;

// A conversion to an unsigned integer saturates, and can round in any direction as it goes.
foreach op = [fp_to_uint, G_FPTOUI_SAT] in
defm float_to_unsigned : ToInteger<op, "U">;

// Rounding half away from zero is a conversion of its own.
foreach op = [lround, llround] in foreach t = Floats in foreach w = !if(!eq(op, lround), Widths, [X]) in
def round_to_integer#op#t#w : Pat<(w.type (op t:$a)), (inst<"FCVTASU", w, t.letter, "r"> $a)>, Requires<t.needs>;

// The current rounding mode needs a rounding first.
foreach op = [G_INTRINSIC_LRINT, G_INTRINSIC_LLRINT] in foreach t = Floats in
foreach w = !if(!eq(op, G_INTRINSIC_LRINT), Widths, [X]) in
def round_by_mode#op#t#w
  : Pat<(w.type (op t:$a)), (inst<"FCVTZSU", w, t.letter, "r"> (inst<"FRINTX", t.letter, "r"> $a))>,
    Requires<t.needs>;

multiclass ToFloat<Operation op, string name> {
  foreach t = Floats in foreach w = Widths in
  def : Pat<(t (op w.reg:$a)), (inst<name # "U", w, t.letter, "ri"> $a)>, Requires<t.needs>;
  def : Pat<(f16 (op v1i16:$a)), (inst<name, "v1i16"> $a)>, Requires<[HasFullFP16]>;
  def : Pat<(f32 (op v1i32:$a)), (inst<name, "v1i32"> $a)>;
  def : Pat<(f64 (op v1i64:$a)), (inst<name, "v1i64"> $a)>;
  foreach t = FloatVectors in
  def : Pat<(t (op ints<t>:$a)), (inst<name, t> $a)>, Requires<t.needs>;
}

// A signed integer becomes a float from either bank.
defm signed_to_float : ToFloat<sint_to_fp, "SCVTF">;

// An unsigned integer becomes a float from either bank.
defm unsigned_to_float : ToFloat<uint_to_fp, "UCVTF">;

// A narrow unsigned integer is loaded straight into a vector register, and converted there.
// Fault: a volatile load is folded and also stays, so it is made twice.
foreach to = [f32, f64] in foreach l = [IntBytes, IntHalves, IntWords] in foreach m = Modes<l.bytes>.all in
if !lt(l.bits, to.bits) then {
  defvar read = MemoryNode<!if(!eq(l.bits, 32), G_LOAD, G_ZEXTLOAD), l.bytes>;
  defvar loaded = (to (INSERT_SUBREG (IMPLICIT_DEF), (inst<"LD", m.infix, l.letter, m.suffix> $at), l.part));
  def load_and_convert#to#l#m.suffix
    : Pat<(to (uint_to_fp (i32 (read m.address:$at)))), (inst<"UCVTFv1i", to.bits> loaded)>;
}

// Any two sizes of scalar convert directly.
foreach to = Floats in foreach from = Floats in
if !ne(to, from) then {
  defvar op = !if(!gt(to.bits, from.bits), fpextend, fpround);
  def resize_float#to#from : Pat<(to (op from:$a)), (inst<"FCVT", to.letter, from.letter, "r"> $a)>;
}

multiclass Resize<Lanes narrow, Vector wide> {
  def : Pat<(wide (fpextend narrow.d:$a)), (inst<"FCVTL", narrow.d.as_int> $a)>;
  def : Pat<(wide (fpextend (narrow.d high_half:$a))), (inst<"FCVTL", narrow.q.as_int> $a)>;
  def : Pat<(narrow.d (fpround wide:$a)), (inst<"FCVTN", narrow.d.as_int> $a)>;
  def : Pat<(concat_vectors narrow.d:$low, (fpround wide:$a)), (inst<"FCVTN", narrow.q.as_int> (d_in_q $low), $a)>;
}

// Lanes double or halve in size, from or into either half of a Q register.
let Name = "resize_float_lanes" in {
  defm : Resize<FloatHalves, v4f32>;
  defm : Resize<FloatWords, v2f64>;
}

// Rounding to odd keeps enough for a second rounding to be right.
let Name = "round_to_odd" in {
  def : Pat<(v2f32 (G_FPTRUNC_ODD v2f64:$a)), (FCVTXNv2f32 $a)>;
  def : Pat<(concat_vectors v2f32:$low, (G_FPTRUNC_ODD v2f64:$a)), (FCVTXNv4f32 (d_in_q $low), $a)>;
  def : Pat<(f32 (G_FPTRUNC_ODD f64:$a)), (FCVTXNv1i64 $a)>;
}

// A bfloat is the top half of a float.
def widen_bfloats : Pat<(v4f32 (fpextend v4bf16:$a)), (SHLLv4i16 $a)>, Since<23>;

// With BF16, a float is rounded to a bfloat in one instruction.
let Predicates = [HasBF16] in {
  def round_to_bfloat : Pat<(bf16 (fpround f32:$a)), (BFCVT $a)>, Since<23>;
  def : Pat<(v4bf16 (fpround v4f32:$a)), (low_half (BFCVTN $a))>, Since<23>;
}
