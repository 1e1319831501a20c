// Loads into general registers, in each addressing mode. A relaxed atomic load is a plain one.

class Read<Instruction opcode, int bytes> : MemoryNode<opcode, bytes, ["plain", "unordered", "monotonic"]>;

// `size` is the part of the name that says how much is read.
multiclass Load<ValueType type, Instruction opcode, int bytes, string size> {
  defvar read = Read<opcode, bytes>;
  foreach m = Modes<bytes>.all in
  let AddedComplexity = m.bonus in
  def : Pat<(type (read m.address:$at)), (inst<"LD", m.infix, size, m.suffix> $at)>;
}

multiclass LoadLowHalf<Instruction opcode, int bytes, string size> {
  defvar read = Read<opcode, bytes>;
  foreach m = Modes<bytes>.all in
  let AddedComplexity = m.bonus in
  def : Pat<(i64 (read m.address:$at)), (zero_high (inst<"LD", m.infix, size, m.suffix> $at))>;
}

// A load of a whole register, with as much of its address folded in as fits.
let Name = "load_word" in {
  defm : Load<i32, G_LOAD, 4, "W">;
  defm : Load<i64, G_LOAD, 8, "X">;
}

// A narrow load clears the rest of its register.
foreach opcode = [G_LOAD, G_ZEXTLOAD] in {
  defm load_unsigned : Load<i32, opcode, 1, "BB">;
  defm : Load<i32, opcode, 2, "HH">;
  defm : LoadLowHalf<opcode, 1, "BB">;
  defm : LoadLowHalf<opcode, 2, "HH">;
  defm : LoadLowHalf<opcode, 4, "W">;
}

// A narrow load can extend its sign as it goes.
foreach w = Widths in {
  defm load_signed : Load<w.type, G_SEXTLOAD, 1, "SB" # w>;
  defm : Load<w.type, G_SEXTLOAD, 2, "SH" # w>;
  if !eq(w, X) then
  defm : Load<i64, G_SEXTLOAD, 4, "SW">;
}

multiclass LoadFloat<ValueType type, int bytes, string size> {
  defvar read = Read<G_LOAD, bytes>;
  foreach m = Modes<bytes>.all in
  let AddedComplexity = m.bonus in
  def : Pat<(type (read m.address:$at)), (inst<"LD", m.infix, size, m.suffix> $at)>, Since<23>;
}

// A float in a general register is loaded as an integer is.
let Name = "load_general_float" in {
  defm : LoadFloat<general_f32, 4, "W">;
  defm : LoadFloat<general_f64, 8, "X">;
}
