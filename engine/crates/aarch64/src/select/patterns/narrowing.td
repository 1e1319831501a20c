// Integer instructions whose result has lanes of half the size. Each has a form that writes the
// upper half of a Q register and keeps the lower.

multiclass Narrow<Operation op, string name> {
  foreach w = Widenings in {
    def : Pat<(w.d (op w.wide:$a)), (inst<name, w.d> $a)>;
    def : Pat<(concat_vectors w.d:$low, (op w.wide:$a)), (inst<name, w.q> (d_in_q $low), $a)>;
  }
}

// The low half of each lane.
defm truncate_lanes : Narrow<trunc, "XTN">;

// The low halves of two vectors' lanes are their even lanes, read at half the size.
foreach w = Widenings in
def truncate_two#w.d : Pat<(w.q (concat_vectors (trunc w.wide:$a), (trunc w.wide:$b))), (inst<"UZP1", w.q> $a, $b)>;

// Truncating that again starts in the same way.
foreach pair = [[v8i8, v8i16, v4i32], [v4i16, v4i32, v2i64]] in
def truncate_twice#pair[0]
  : Pat<(pair[0] (trunc (concat_vectors (trunc pair[2]:$a), (trunc pair[2]:$b)))),
        (inst<"XTN", pair[0]> (inst<"UZP1", pair[1]> $a, $b))>;

// The low halves of the lanes of two D registers are their even lanes, read at half the size.
foreach pair = [[v8i8, v4i16], [v4i16, v2i32]] in
def truncate_joined#pair[0]
  : Pat<(pair[0] (trunc (concat_vectors pair[1]:$a, pair[1]:$b))), (inst<"UZP1", pair[0]> $a, $b)>;

// Each lane is clamped to the narrow range.
let Name = "saturating_truncate" in {
  defm : Narrow<G_TRUNC_SSAT_S, "SQXTN">;
  defm : Narrow<G_TRUNC_SSAT_U, "SQXTUN">;
  defm : Narrow<G_TRUNC_USAT_U, "UQXTN">;
}

multiclass ShiftAndNarrow<Operation narrow, Operation shift, string name> {
  foreach w = Widenings in {
    defvar narrowed = (narrow (shift w.wide:$a, right_shift<w.bits>:$n));
    def : Pat<(w.d narrowed), (inst<name, w.d, "_shift"> $a, $n)>;
    def : Pat<(concat_vectors w.d:$low, narrowed), (inst<name, w.q, "_shift"> (d_in_q $low), $a, $n)>;
  }
}

// A shift right and a truncation are one instruction. The bits that tell the shifts apart are lost.
foreach shift = [G_VASHR, G_VLSHR] in
defm shift_and_truncate : ShiftAndNarrow<trunc, shift, "SHRN">;

// A shift right, perhaps rounding, and a clamp are one instruction.
let Name = "shift_and_saturate" in {
  defm : ShiftAndNarrow<G_TRUNC_SSAT_S, G_VASHR, "SQSHRN">;
  defm : ShiftAndNarrow<G_TRUNC_SSAT_U, G_VASHR, "SQSHRUN">;
  defm : ShiftAndNarrow<G_TRUNC_USAT_U, G_VLSHR, "UQSHRN">;
  defm : ShiftAndNarrow<G_TRUNC_SSAT_S, G_SRSHR_I, "SQRSHRN">;
  defm : ShiftAndNarrow<G_TRUNC_SSAT_U, G_SRSHR_I, "SQRSHRUN">;
  defm : ShiftAndNarrow<G_TRUNC_USAT_U, G_URSHR_I, "UQRSHRN">;
}

// The upper half of each lane of a sum or a difference.
foreach op = [add, sub] in foreach w = Widenings in {
  defvar name = !toupper(!cast<string>(op)) # "HN" # w.wide # "_";
  defvar upper = (trunc (G_VLSHR (op w.wide:$a, w.wide:$b), w.bits));
  def upper_half_of_sum#op#w.d : Pat<(w.d upper), (inst<name, w.d> $a, $b)>;
  def : Pat<(concat_vectors w.d:$low, upper), (inst<name, w.q> (V128 (SUBREG_TO_REG $low, dsub)), $a, $b)>;
}
