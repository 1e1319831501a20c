// Loads and stores of vector registers, whatever type they hold.

class Size<RegisterClass all, string name, int size> {
  RegisterClass reg = all;
  string letter = name;
  int bytes = size;
}
defvar Sizes = [Size<FPR8, "B", 1>, Size<FPR16, "H", 2>, Size<FPR32, "S", 4>,
                    Size<FPR64, "D", 8>, Size<FPR128, "Q", 16>];

// A load of a whole register, with as much of its address folded in as fits.
foreach r = Sizes in foreach m = Modes<r.bytes>.all in
let AddedComplexity = m.bonus in
def load_vector#r.letter#m.suffix : Pat<(load m.address:$at), (inst<"LD", m.infix, r.letter, m.suffix> $at)>;

// A store of a whole register, with as much of its address folded in as fits.
foreach r = Sizes in foreach m = Modes<r.bytes>.all in
let AddedComplexity = m.bonus in
def store_vector#r.letter#m.suffix
  : Pat<(store r.reg:$value, m.address:$at), (inst<"ST", m.infix, r.letter, m.suffix> $value, $at)>;

// The first lane is a scalar register, which can be stored in any addressing mode.
foreach l = !tail(AllLanes) in foreach t = l.vectors in foreach m = Modes<l.bytes>.all in
let AddedComplexity = !add(m.bonus, 19) in
def store_first_lane#t#m.suffix
  : Pat<(store (extractelt t:$v, 0), m.address:$at),
        (inst<"ST", m.infix, l.letter, m.suffix> (EXTRACT_SUBREG $v, l.part), $at)>;

// One lane is stored straight from its vector.
foreach l = AllLanes in
let AddedComplexity = 19 in {
  def store_lane#l : Pat<(store (extractelt l.q:$v, l.index:$i), GPR64sp:$at), (inst<"ST1i", l.bits> $v, $i, $at)>;
  if !ne(l.bits, 64) then
  def : Pat<(store (extractelt l.d:$v, l.index:$i), GPR64sp:$at), (inst<"ST1i", l.bits> (d_as_q $v), $i, $at)>;
}

// On a big-endian machine `ldr` and `str` would reverse the lanes, so `ld1` and `st1` are used.
foreach l = AllLanes in foreach t = l.vectors in
let Predicates = [IsBE], AddedComplexity = 30 in {
  defvar arrangement = "1Onev" # t.lanes # !tolower(l.letter);
  def big_endian_access#t : Pat<(t (load GPR64sp:$at)), (inst<"LD", arrangement> $at)>;
  def : Pat<(store t:$v, GPR64sp:$at), (inst<"ST", arrangement> $v, $at)>;
}
