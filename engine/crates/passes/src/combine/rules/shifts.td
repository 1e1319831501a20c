def any_shift : GICombinePatFrag<(outs root:$r), (ins),
  !foreach(op, [G_SHL, G_LSHR, G_ASHR], (pattern (op $r, $x, $amount)))>;
// A shift by the width or more is undef, and one that drops every unknown bit is a constant.
// Fault: the last lane of a vector decides for all of them.
def shifts_too_big : RustRule<(match (any_shift $r))>;
//> %c:_(s32) = G_CONSTANT i32 32
//> %r:_(s32) = G_SHL %x, %c

// Two shifts of one kind are one: (x << a) << b => x << (a + b).
// Fault: the merged shift keeps the outer one's nuw, nsw or exact, which the inner one need not have had.
def shift_immed_chain : RustRuleOn<[G_SHL, G_LSHR, G_ASHR, G_SSHLSAT, G_USHLSAT]>;
//> %c:_(s32) = G_CONSTANT i32 3
//> %a:_(s32) = G_SHL %x, %c
//> %r:_(s32) = G_SHL %a, %c

// A shift goes into logic on a shifted value: ((x << a) & y) << b => (x << (a + b)) & (y << b).
def shift_of_shifted_logic_chain : RustRuleOn<[G_SHL, G_LSHR, G_ASHR, G_SSHLSAT, G_USHLSAT]>;
//> %c:_(s32) = G_CONSTANT i32 3
//> %a:_(s32) = G_SHL %x, %c
//> %l:_(s32) = G_AND %a, %y
//> %r:_(s32) = G_SHL %l, %c

// A constant comes out of a shift: (x + c) << n => (x << n) + (c << n), and likewise for or.
def commute_shift : RustRuleOn<[G_SHL]>;
//> %c:_(s32) = G_CONSTANT i32 3
//> %a:_(s32) = G_ADD %x, %c
//> %r:_(s32) = G_SHL %a, %c

// Would shift before extending where no bit is lost; AArch64 extends for free, so it never fires.
def reduce_shl_of_extend : RustRule<(match (G_SHL $r, $x, $amount))>;

// Shifting up and arithmetically back sign-extends the low bits: (x << n) >>s n => sext_inreg x.
def shl_ashr_to_sext_inreg : RustRuleOn<[G_ASHR]>;
//> %c:_(s32) = G_CONSTANT i32 24
//> %a:_(s32) = G_SHL %x, %c
//> %r:_(s32) = G_ASHR %a, %c

// A shift whose result is truncated is done at a narrower width.
def trunc_shift : RustRuleOn<[G_TRUNC]>;
//> %c:_(s64) = G_CONSTANT i64 3
//> %a:_(s64) = G_SHL %x, %c
//> %r:_(s32) = G_TRUNC %a

// Two right shifts meet across a truncate: trunc(x >> a) >> b => trunc(x >> (a + b)), masked.
def lshr_of_trunc_of_lshr : RustRule<(match (G_LSHR $wide, $x, $a), (G_TRUNC $narrow, $wide),
                                            (G_LSHR $r, $narrow, $b))>;
//> %a:_(s64) = G_CONSTANT i64 32
//> %b:_(s32) = G_CONSTANT i32 3
//> %w:_(s64) = G_LSHR %x, %a
//> %n:_(s32) = G_TRUNC %w
//> %r:_(s32) = G_LSHR %n, %b

// A left shift seen in a mirror is a right shift: reverse(reverse(x) << n) => x >> n.
def bitreverse_shl : GICombineRule<(defs root:$r),
  (match (G_BITREVERSE $mirrored, $x), (G_SHL $shifted, $mirrored, $n), (G_BITREVERSE $r, $shifted),
         [{ return Helper.isLegalOrBeforeLegalizer(
              {TargetOpcode::G_LSHR, {MRI.getType(${x}.getReg()), MRI.getType(${n}.getReg())}}); }]),
  (apply (G_LSHR $r, $x, $n))>;
//> %m:_(s32) = G_BITREVERSE %x
//> %s:_(s32) = G_SHL %m, %n
//> %r:_(s32) = G_BITREVERSE %s

// A right shift seen in a mirror is a left shift: reverse(reverse(x) >> n) => x << n.
def bitreverse_lshr : GICombineRule<(defs root:$r),
  (match (G_BITREVERSE $mirrored, $x), (G_LSHR $shifted, $mirrored, $n), (G_BITREVERSE $r, $shifted),
         [{ return Helper.isLegalOrBeforeLegalizer(
              {TargetOpcode::G_SHL, {MRI.getType(${x}.getReg()), MRI.getType(${n}.getReg())}}); }]),
  (apply (G_SHL $r, $x, $n))>;
//> %m:_(s32) = G_BITREVERSE %x
//> %s:_(s32) = G_LSHR %m, %n
//> %r:_(s32) = G_BITREVERSE %s
