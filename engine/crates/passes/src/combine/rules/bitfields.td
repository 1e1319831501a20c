// Shifting right and sign-extending the low bits extracts a signed field.
def bitfield_extract_from_sext_inreg : RustRuleOn<[G_SEXT_INREG]>;
//> %c:_(s32) = G_CONSTANT i32 4
//> %s:_(s32) = G_LSHR %x, %c
//> %r:_(s32) = G_SEXT_INREG %s, 8

// Shifting right and masking extracts a field: (x >> n) & (2^w - 1) => ubfx x, n, w.
def bitfield_extract_from_and : RustRule<(match (G_CONSTANT $n, $k1), (G_CONSTANT $mask, $k2),
                                                (G_LSHR $shifted, $x, $n), (G_AND $r, $shifted, $mask))>;
//> %n:_(s32) = G_CONSTANT i32 4
//> %mask:_(s32) = G_CONSTANT i32 255
//> %s:_(s32) = G_LSHR %x, %n
//> %r:_(s32) = G_AND %s, %mask

// Shifting left and then further right extracts a field.
def bitfield_extract_from_shr : RustRuleOn<[G_LSHR, G_ASHR]>;
//> %a:_(s32) = G_CONSTANT i32 8
//> %b:_(s32) = G_CONSTANT i32 12
//> %s:_(s32) = G_SHL %x, %a
//> %r:_(s32) = G_LSHR %s, %b

// Masking and then shifting right extracts a field.
def bitfield_extract_from_shr_and : RustRuleOn<[G_LSHR, G_ASHR]>;
//> %mask:_(s32) = G_CONSTANT i32 4080
//> %n:_(s32) = G_CONSTANT i32 4
//> %a:_(s32) = G_AND %x, %mask
//> %r:_(s32) = G_LSHR %a, %n

// Negating the lowest bit spreads it over the register: 0 - (x & 1) => sext_inreg x, 1.
def neg_and_one_to_sext_inreg : GICombineRule<(defs root:$r),
  (match (G_AND $bit, $x, 1), (G_SUB $r, 0, $bit),
         [{ return MRI.hasOneNonDBGUse(${bit}.getReg()); }],
         [{ return Helper.isLegalOrBeforeLegalizer(
              {TargetOpcode::G_SEXT_INREG, {MRI.getType(${x}.getReg())}}); }]),
  (apply (G_SEXT_INREG $r, $x, 1))>;
//> %zero:_(s32) = G_CONSTANT i32 0
//> %one:_(s32) = G_CONSTANT i32 1
//> %bit:_(s32) = G_AND %x, %one
//> %r:_(s32) = G_SUB %zero, %bit

// A value that has enough sign bits need not be sign-extended in place.
def redundant_sext_inreg : RustRuleOn<[G_SEXT_INREG]>;
//> %s:_(s32) = G_SEXT %x(s8)
//> %r:_(s32) = G_SEXT_INREG %s, 16

// Sign-extending a bit that is known to be zero only masks.
def sext_inreg_to_zext_inreg : RustRule<(match (G_SEXT_INREG $r, $x, $bits))>;
//> %c:_(s32) = G_CONSTANT i32 -129
//> %a:_(s32) = G_AND %x, %c
//> %r:_(s32) = G_SEXT_INREG %a, 8

// Of two sign extensions in place, only the narrower counts.
def sext_inreg_of_sext_inreg : RustRule<(match (G_SEXT_INREG $inner, $x, $first),
                                               (G_SEXT_INREG $r, $inner, $second))>;
//> %a:_(s32) = G_SEXT_INREG %x, 16
//> %r:_(s32) = G_SEXT_INREG %a, 8
