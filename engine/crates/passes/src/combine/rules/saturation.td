// Clamping to the narrow signed range and truncating is a saturating truncate.
def trunc_ssats : RustRule<(match (G_TRUNC $r, $clamped))>;
//> %min:_(s32) = G_CONSTANT i32 -32768
//> %max:_(s32) = G_CONSTANT i32 32767
//> %low:_(<4 x s32>) = G_BUILD_VECTOR %min, %min, %min, %min
//> %high:_(<4 x s32>) = G_BUILD_VECTOR %max, %max, %max, %max
//> %a:_(<4 x s32>) = G_SMAX %x, %low
//> %b:_(<4 x s32>) = G_SMIN %a, %high
//> %r:_(<4 x s16>) = G_TRUNC %b

// Clamping a signed value to the narrow unsigned range and truncating is a saturating truncate.
def trunc_ssatu : RustRule<(match (G_TRUNC $r, $clamped))>;
//> %min:_(s32) = G_CONSTANT i32 0
//> %max:_(s32) = G_CONSTANT i32 65535
//> %low:_(<4 x s32>) = G_BUILD_VECTOR %min, %min, %min, %min
//> %high:_(<4 x s32>) = G_BUILD_VECTOR %max, %max, %max, %max
//> %a:_(<4 x s32>) = G_SMAX %x, %low
//> %b:_(<4 x s32>) = G_SMIN %a, %high
//> %r:_(<4 x s16>) = G_TRUNC %b

// Capping an unsigned value at the narrow maximum and truncating is a saturating truncate.
def trunc_usatu : GICombineRule<(defs root:$r),
  (match (G_UMIN $capped, $x, $cap), (G_TRUNC $r, $capped), [{ rust::caps_at_narrow_maximum }]),
  (apply (G_TRUNC_USAT_U $r, $x))>;
//> %max:_(s32) = G_CONSTANT i32 65535
//> %high:_(<4 x s32>) = G_BUILD_VECTOR %max, %max, %max, %max
//> %a:_(<4 x s32>) = G_UMIN %x, %high
//> %r:_(<4 x s16>) = G_TRUNC %a

// Converting to an unsigned integer and saturating it is one saturating conversion.
def truncusatu_to_fptouisat : GICombineRule<(defs root:$r),
  (match (G_FPTOUI $wide, $x), (G_TRUNC_USAT_U $r, $wide),
         [{ return Helper.isLegalOrBeforeLegalizer(
              {TargetOpcode::G_FPTOUI_SAT, {MRI.getType(${r}.getReg()), MRI.getType(${x}.getReg())}}); }]),
  (apply (G_FPTOUI_SAT $r, $x))>;
//> %w:_(<4 x s32>) = G_FPTOUI %x
//> %r:_(<4 x s16>) = G_TRUNC_USAT_U %w
