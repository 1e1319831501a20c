// Stores from general registers, in each addressing mode. A relaxed atomic store is a plain one.

class Write<int bytes> : MemoryNode<G_STORE, bytes, ["plain", "unordered", "monotonic"]>;

// With a constant offset, zero comes from its own register.
multiclass Store<RegisterClass from, RegisterClass or_zero, int bytes, string size> {
  defvar write = Write<bytes>;
  foreach m = Modes<bytes>.all in {
    defvar value = !if(!eq(m.address.Count, 2), or_zero, from);
    let AddedComplexity = m.bonus in
    def : Pat<(write value:$value, m.address:$at), (inst<"ST", m.infix, size, m.suffix> $value, $at)>;
  }
}

multiclass StoreLowHalf<int bytes, string size> {
  defvar write = Write<bytes>;
  foreach m = Modes<bytes>.all in
  let AddedComplexity = m.bonus in
  def : Pat<(write GPR64:$value, m.address:$at),
            (inst<"ST", m.infix, size, m.suffix> (EXTRACT_SUBREG $value, sub_32), $at)>;
}

// A store of a whole register, with as much of its address folded in as fits.
let Name = "store_word" in {
  defm : Store<GPR32, GPR32z, 4, "W">;
  defm : Store<GPR64, GPR64z, 8, "X">;
}

// A narrow store writes the low bits of a W register.
let Name = "store_narrow" in {
  defm : Store<GPR32, GPR32z, 1, "BB">;
  defm : Store<GPR32, GPR32z, 2, "HH">;
  defm : StoreLowHalf<1, "BB">;
  defm : StoreLowHalf<2, "HH">;
  defm : StoreLowHalf<4, "W">;
}

multiclass StoreFloat<ValueType type, RegisterClass from, RegisterClass or_zero, int bytes, string size> {
  defvar write = Write<bytes>;
  foreach m = Modes<bytes>.all in {
    defvar value = !if(!eq(m.address.Count, 2), or_zero, from);
    let AddedComplexity = m.bonus in
    def : Pat<(write (type value:$value), m.address:$at), (inst<"ST", m.infix, size, m.suffix> $value, $at)>, Since<23>;
  }
}

// A float in a general register is stored as an integer is.
let Name = "store_general_float" in {
  defm : StoreFloat<general_f32, GPR32, GPR32z, 4, "W">;
  defm : StoreFloat<general_f64, GPR64, GPR64z, 8, "X">;
}
