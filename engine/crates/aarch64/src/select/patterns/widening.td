// Integer instructions whose result has lanes of twice the size. Each has a form that reads the
// upper half of a Q register, so that no move of that half is needed.

def zero_or_any : PatFrags<(ops node:$x), [(zext node:$x), (anyext node:$x)]>;

class Sign<string name, Operation widen, Operation product, Operation difference, Operation pairs> {
  string letter = name;
  Operation extend = widen;
  Operation mull = product;
  Operation abd = difference;
  Operation addlp = pairs;
}
defvar Signs = [Sign<"S", sext, G_SMULL, abds, G_SADDLP>, Sign<"U", zero_or_any, G_UMULL, abdu, G_UADDLP>];

// An extension is a widening shift by zero.
foreach s = Signs in foreach w = Widenings in {
  def extend_lanes#s.letter#w.d : Pat<(w.wide (s.extend w.d:$a)), (inst<s.letter, "SHLL", w.d, "_shift"> $a, 0)>;
  def : Pat<(w.wide (s.extend (w.d high_half:$a))), (inst<s.letter, "SHLL", w.q, "_shift"> $a, 0)>;
}

// If the high bits may be anything, each of the lower lanes can stand twice.
foreach pair = [[v4i16, v8i16, v8i8], [v2i32, v4i32, v4i16]] in
def extend_lower_lanes#pair[0]
  : Pat<(pair[0] (extract_subvector (pair[1] (only_use<anyext> pair[2]:$a)), 0)), (inst<"ZIP1", pair[2]> $a, $a)>, Since<23>;

// A shift left by a constant extends its operand on the way in.
foreach s = Signs in foreach w = Widenings in
def widening_shift#s.letter#w.d
  : Pat<(shl (w.wide (!if(!eq(s.letter, "S"), sext, zext) w.d:$a)), (G_DUP below<w.bits>:$n)), (inst<s.letter, "SHLL", w.d, "_shift"> $a, $n)>;

// The upper halves of whole products are their odd lanes, read at half the size.
foreach pair = [[mulhs, "SMULL"], [mulhu, "UMULL"]] in foreach w = Widenings in
def high_product#pair[1]#w.d
  : Pat<(pair[0] w.q:$a, w.q:$b),
        (inst<"UZP2", w.q> (inst<pair[1], w.low> (low_half $a), (low_half $b)), (inst<pair[1], w.high> $a, $b))>;

multiclass LongSum<Operation op, string name> {
  foreach s = Signs in foreach w = Widenings in {
    def : Pat<(op (s.extend w.d:$a), (s.extend w.d:$b)), (inst<s.letter, name, "L", w.low> $a, $b)>;
    def : Pat<(op (s.extend (w.d high_half:$a)), (s.extend (w.d high_half:$b))),
              (inst<s.letter, name, "L", w.high> $a, $b)>;
    def : Pat<(op w.wide:$a, (s.extend w.d:$b)), (inst<s.letter, name, "W", w.low> $a, $b)>;
    def : Pat<(op w.wide:$a, (s.extend (w.d high_half:$b))), (inst<s.letter, name, "W", w.high> $a, $b)>;
  }
}

// A sum extends its second operand, or both, on the way in.
defm widening_add : LongSum<add, "ADD">;

// A difference extends its second operand, or both, on the way in.
defm widening_subtract : LongSum<sub, "SUB">;

// The whole product of narrow lanes.
foreach s = Signs in foreach w = Widenings in {
  def widening_multiply#s.letter#w.d : Pat<(s.mull w.d:$a, w.d:$b), (inst<s.letter, "MULL", w.low> $a, $b)>;
  def : Pat<(s.mull (w.d high_half:$a), (w.d high_half:$b)), (inst<s.letter, "MULL", w.high> $a, $b)>;
  if !ne(w.bits, 8) then {
    defvar lane = (w.lanes.duplane w.q:$v, w.lanes.index:$i);
    def : Pat<(s.mull w.d:$a, lane), (inst<s.letter, "MULL", w.d, "_indexed"> $a, $v, $i)>;
  }
}

multiclass Accumulate<Operation op, string name> {
  foreach s = Signs in foreach w = Widenings in {
    def : Pat<(op w.wide:$sum, (s.mull w.d:$a, w.d:$b)), (inst<s.letter, name, w.low> $sum, $a, $b)>;
    def : Pat<(op w.wide:$sum, (s.mull (w.d high_half:$a), (w.d high_half:$b))),
              (inst<s.letter, name, w.high> $sum, $a, $b)>;
    if !ne(w.bits, 8) then
    def : Pat<(op w.wide:$sum, (s.mull w.d:$a, (w.lanes.duplane w.q:$v, w.lanes.index:$i))),
              (inst<s.letter, name, w.d, "_indexed"> $sum, $a, $v, $i)>;
  }
}

// A whole product is added or subtracted in the same instruction.
let Name = "widening_accumulate" in {
  defm : Accumulate<add, "MLAL">;
  defm : Accumulate<sub, "MLSL">;
}

// The size of a difference is extended, and perhaps added, in the same instruction.
foreach s = Signs in foreach w = Widenings in {
  defvar low = (zext (s.abd w.d:$a, w.d:$b));
  defvar high = (zext (s.abd (w.d high_half:$a), (w.d high_half:$b)));
  def widening_distance#s.letter#w.d : Pat<(w.wide low), (inst<s.letter, "ABDL", w.low> $a, $b)>;
  def : Pat<(w.wide high), (inst<s.letter, "ABDL", w.high> $a, $b)>;
  def : Pat<(add w.wide:$sum, low), (inst<s.letter, "ABAL", w.low> $sum, $a, $b)>;
  def : Pat<(add w.wide:$sum, high), (inst<s.letter, "ABAL", w.high> $sum, $a, $b)>;
}

// Neighbouring lanes are added into one of twice the size, and perhaps to a sum.
foreach s = Signs in
foreach pair = [[v8i8, v4i16], [v16i8, v8i16], [v4i16, v2i32], [v8i16, v4i32], [v2i32, v1i64], [v4i32, v2i64]] in {
  defvar from = pair[0];
  defvar to = pair[1];
  def widening_pairs#s.letter#from : Pat<(to (s.addlp from:$a)), (inst<s.letter, "ADDLP", from, "_" # to> $a)>;
  def : Pat<(add to:$sum, (s.addlp from:$a)), (inst<s.letter, "ADALP", from, "_" # to> $sum, $a)>;
}

// A product with no carries.
let Name = "polynomial_multiply" in {
  def : Pat<(G_PMULL v8i8:$a, v8i8:$b), (PMULLv8i8 $a, $b)>;
  def : Pat<(G_PMULL (v8i8 high_half:$a), (v8i8 high_half:$b)), (PMULLv16i8 $a, $b)>;
  def : Pat<(G_PMULL v1i64:$a, v1i64:$b), (PMULLv1i64 $a, $b)>, Requires<[HasAES]>;
  def : Pat<(G_PMULL (v1i64 high_half:$a), (v1i64 high_half:$b)), (PMULLv2i64 $a, $b)>,
        Requires<[HasAES]>, Since<23>;
}
