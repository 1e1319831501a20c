// Constants, addresses in the frame, and moves between 32 and 64 bits.

// A pseudo-instruction, which later becomes as few moves as the constant needs.
foreach w = Widths in
def constant#w : Pat<(w.type imm:$n), (inst<"MOVi", w.bits, "imm"> $n)>;

// Writing a W register clears the upper half, so a small constant needs only that.
def word_constant : Pat<(i64 unsigned_word:$n), (zero_high (MOVi32imm $n))>, Requires<[Predicate<"optimizing">]>;

// A stack slot's address is an offset from a register that is chosen later.
def slot_address : Pat<(G_FRAME_INDEX $slot), (ADDXri $slot, 0, 0)>;

// A word's sign is extended as the field of bits 0 to 31.
def sign_extend_word : Pat<(i64 (sext GPR32:$a)), (SBFMXri (any_high $a), 0, 31)>;

// The upper half may be anything.
def any_extend_word : Pat<(i64 (anyext GPR32:$a)), (any_high $a)>;

// A W register is the lower half of its X register.
def truncate_to_word : Pat<(i32 (trunc GPR64sp:$a)), (GPR32sp (EXTRACT_SUBREG $a, sub_32))>;
