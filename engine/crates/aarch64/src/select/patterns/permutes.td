// Moving lanes, whatever they hold.

// Two vectors are interleaved, taken apart or transposed.
foreach name = ["ZIP1", "ZIP2", "UZP1", "UZP2", "TRN1", "TRN2"] in
foreach l = AllLanes in foreach t = l.vectors in
def permute#name#t : Pat<(t (!cast<Operation>("G_" # name) t:$a, t:$b)), (inst<name, t.as_int> $a, $b)>;

// The two bytes of each halfword in the opposite order.
foreach t = IntBytes.vectors in
def reverse_byte_pairs#t : Pat<(G_REV16 t:$a), (inst<"REV16", t> $a)>, Until<22>;

// The lanes within each 32 or 64 bits in the opposite order.
foreach size = [32, 64] in foreach l = AllLanes in foreach t = l.vectors in
if !lt(l.bits, size) then
def reverse_lanes#size#t : Pat<(!cast<Operation>("G_REV" # size) t:$a), (inst<"REV", size, t.as_int> $a)>;

// A window of bytes from two vectors side by side.
let Name = "window" in {
  def : Pat<(G_EXT V64:$low, V64:$high, imm:$start), (EXTv8i8 $low, $high, $start)>;
  def : Pat<(G_EXT V128:$low, V128:$high, imm:$start), (EXTv16i8 $low, $high, $start)>;
}

// One lane of a vector, in every lane.
foreach l = AllLanes in foreach t = l.vectors in
def repeat_lane#t : Pat<(t (l.duplane l.q:$v, l.index:$i)), (inst<"DUP", t.as_int, "lane"> $v, $i)>;

// A scalar in every lane, from a general register or as the first lane of its own.
foreach l = AllLanes in foreach t = l.vectors in {
  def repeat_scalar#t : Pat<(t (G_DUP l.word:$s)), (inst<"DUP", t.as_int, "gpr"> $s)>;
  def : Pat<(t (G_DUP l.one:$s)), (inst<"DUP", t.as_int, "lane"> (INSERT_SUBREG (IMPLICIT_DEF), $s, l.part), 0)>;
}

// A narrow scalar can come from a W register too.
foreach l = [IntBytes, IntHalves] in foreach t = l.vectors in
def repeat_narrow_scalar#t
  : Pat<(t (G_DUP (ValueType<"s", l.bits, GPR32> node:$s))), (inst<"DUP", t, "gpr"> $s)>, SelectedInCxx;

class read_lane<Lanes l> : MemoryNode<G_LOAD, l.bytes>;

// A load can fill every lane with what it reads.
// Fault: a volatile load is folded and also stays, so it is made twice.
foreach l = AllLanes in foreach t = l.vectors in
def load_and_repeat#t
  : Pat<(t (G_DUP (read_lane<l> GPR64sp:$at))), (inst<"LD1Rv", t.lanes, !tolower(l.letter)> $at)>;

// Only the first lane of a vector in memory is needed to repeat it.
foreach l = IntLanes in
def load_and_repeat_first#l
  : Pat<(l.q (l.duplane (l.q (load GPR64sp:$at)), 0)), (inst<"LD1Rv", l.q.lanes, !tolower(l.letter)> $at)>;

// `value` is put into lane $i of $v by the instruction `name`, whose last operands are `from`.
// `widen` makes a Q register of a D register for it.
multiclass Insert<Lanes l, dag value, string name, dag from, Operation widen> {
  def : Pat<(insertelt l.q:$v, value, l.index:$i), !con((inst<name> $v, $i), from)>;
  if !ne(l.bits, 64) then
  def : Pat<(insertelt l.d:$v, value, l.index:$i), (low_half !con((inst<name> (widen $v), $i), from))>;
}

// A scalar goes into a lane from a general register, or as the first lane of its own.
foreach l = AllLanes in {
  defvar name = "INSvi" # l.bits;
  defvar word = !if(!eq(l.bits, 64), i64, i32);
  defvar in_q = (INSERT_SUBREG (IMPLICIT_DEF), $s, l.part);
  defm insert_scalar : Insert<l, (word l.word:$s), name # "gpr", (ops $s), d_in_q>;
  defm : Insert<l, (l.one l.one:$s), name # "lane", (ops in_q, 0), d_in_q>;
}

// A float goes into a lane from a general register as an integer does.
def insert_general_float
  : Pat<(insertelt v4f32:$v, (f32 GPR32:$s), IntWords.index:$i), (INSvi32gpr $v, $i, $s)>, Since<23>;
def : Pat<(insertelt v2f64:$v, (f64 GPR64:$s), IntDoubles.index:$i), (INSvi64gpr $v, $i, $s)>, Since<23>;
def : Pat<(insertelt v2f32:$v, (f32 GPR32:$s), IntWords.index:$i), (low_half (INSvi32gpr (d_in_q $v), $i, $s))>, Since<23>;

// A lane goes straight from one vector to another.
foreach l = AllLanes in {
  defvar name = "INSvi" # l.bits # "lane";
  defm copy_lane : Insert<l, (extractelt l.q:$from, l.index:$j), name, (ops $from, $j), d_as_q>;
  if !ne(l.bits, 64) then
  defm : Insert<l, (extractelt l.d:$from, l.index:$j), name, (ops (d_as_q $from), $j), d_as_q>;
}

// A load can fill one lane and keep the others.
foreach l = AllLanes in
defm load_lane : Insert<l, (read_lane<l> GPR64sp:$at), "LD1i" # l.bits, (ops $at), d_as_q>;

// A scalar's register is a vector already, whose other lanes are undefined.
foreach l = AllLanes in foreach t = l.vectors in {
  defvar as_vector = (t (INSERT_SUBREG (IMPLICIT_DEF), $s, l.part));
  if !or(!ge(l.bits, 32), !ne(l.one.Kind, "i")) then
  def scalar_as_vector#t : Pat<(t (insertelt undef, l.one:$s, 0)), as_vector>;
  if !lt(l.bits, 32) then
  def : Pat<(t (insertelt undef, GPR32:$s, 0)), (t (SUBREG_TO_REG (COPY_TO_REGCLASS $s, FPR32), ssub))>;
  else
  def : Pat<(t (insertelt undef, l.word:$s, 0)), as_vector>;
}

// A lane that is copied out as a scalar is a vector of one defined lane.
foreach l = IntLanes in
def lane_as_vector#l
  : Pat<(l.q (insertelt undef, (extractelt l.q:$v, l.index:$i), 0)),
        (INSERT_SUBREG (IMPLICIT_DEF), (inst<"DUPi", l.bits> $v, $i), l.part)>;

// A narrower load fills the low bits of the first lane, and the others may be anything.
foreach bytes = [1, 2] in
def load_part_of_lane#bytes
  : Pat<(v2i32 (insertelt undef, (MemoryNode<G_LOAD, bytes> GPR64sp:$at), 0)),
        (low_half (inst<"LD1i", !mul(bytes, 8)> (V128 (IMPLICIT_DEF)), 0, $at))>;

// A scalar load gives a vector of one defined lane, in any addressing mode.
foreach l = AllLanes in foreach t = l.vectors in foreach m = Modes<l.bytes>.all in
let AddedComplexity = m.bonus in
def load_first_lane#t#m.suffix
  : Pat<(t (insertelt undef, (read_lane<l> m.address:$at), 0)),
        (t (SUBREG_TO_REG (inst<"LD", m.infix, l.letter, m.suffix> $at), l.part))>;

// A lane goes to a general register in one move.
foreach l = [IntWords, IntDoubles] in
def lane_to_word#l : Pat<(extractelt l.q:$v, l.index:$i), (inst<"UMOVvi", l.bits> $v, $i)>;

// Two D registers are the two lanes of a Q register. An undefined upper half needs no move.
let Name = "join_vectors" in {
  def : Pat<(concat_vectors V64:$low, V64:$high), (INSvi64lane (d_in_q $low), 1, (d_in_q $high), 0)>;
  def : Pat<(concat_vectors V64:$low, undef), (d_in_q $low)>;
  def : Pat<(concat_vectors V64:$low, immAllZerosV), (d_as_q (FMOVDr $low))>;
  def : Pat<(concat_vectors high_half:$low, high_half:$high), (INSvi64lane $high, 0, $low, 1)>;
}

// The lower half of a Q register is its D register, and the upper half is one move away.
foreach l = AllLanes in
if !ne(l.bits, 64) then {
  def half_vector#l : Pat<(l.d (extract_subvector l.q:$v, 0)), (low_half $v)>;
  def : Pat<(l.d (extract_subvector l.q:$v, l.d.lanes)), (low_half (EXTv16i8 $v, $v, 8))>, Until<22>;
  def : Pat<(l.d (extract_subvector l.q:$v, l.d.lanes)), (DUPi64 $v, 1)>, Since<23>;
}

// Reading a vector register's bits as an integer moves them to a general register.
let Name = "bits_to_word" in {
  def : Pat<(i64 (bitconvert V64:$a)), (COPY_TO_REGCLASS $a, GPR64)>, Requires<[IsLE]>;
  def : Pat<(i32 (bitconvert (f32 FPR32:$a))), (COPY_TO_REGCLASS $a, GPR32)>;
}

// The shapes of a D or a Q register, whatever their lanes hold.
class Shape<int size, int total>
  : ValueType<"s", size, !if(!eq(total, 64), FPR64, FPR128), !srl(total, !logtwo(size))>;

// On a big-endian machine a cast reorders the smaller lanes within each of the larger.
foreach total = [64, 128] in foreach small = [8, 16, 32, 64] in foreach large = [16, 32, 64, 128] in
if !and(!lt(small, large), !le(large, total)) then
let Predicates = [IsBE] in {
  defvar many = Shape<small, total>;
  defvar few = Shape<large, total>;
  defvar reverse = inst<"REV" # !if(!eq(large, 128), 64, large), "v" # many.lanes, "i", small>;
  defvar in_halves = !if(!eq(small, 64), (V128 $a), (reverse $a));
  defvar reversed = !if(!eq(large, 128), (EXTv16i8 in_halves, in_halves, 8), (reverse $a));
  def big_endian_cast#total#"_"#small#"_"#large : Pat<(many (bitconvert few:$a)), reversed>;
  def : Pat<(few (bitconvert many:$a)), reversed>;
  if !and(!eq(total, 64), !eq(large, 64)) then {
    def : Pat<(many (bitconvert GPR64:$a)), (reverse (COPY_TO_REGCLASS $a, FPR64))>;
    def : Pat<(i64 (bitconvert many:$a)), (COPY_TO_REGCLASS (reverse $a), GPR64)>;
  }
}
