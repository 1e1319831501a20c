// Opposite shifts that add up to the width are a funnel shift: (x << n) | (y >> (w - n)) => fshl.
def funnel_shift_from_or_shift : RustRuleOn<[G_OR]>;
//> %a:_(s32) = G_CONSTANT i32 8
//> %b:_(s32) = G_CONSTANT i32 24
//> %high:_(s32) = G_SHL %x, %a
//> %low:_(s32) = G_LSHR %y, %b
//> %r:_(s32) = G_OR %high, %low

// The same after the legalizer, where a scalar funnel shift by a constant counts as legal.
def funnel_shift_from_or_shift_constants_are_legal : RustRuleOn<[G_OR], "funnel_shift_by_constant">;
//> %a:_(s64) = G_CONSTANT i64 8
//> %b:_(s64) = G_CONSTANT i64 56
//> %high:_(s64) = G_SHL %x, %a
//> %low:_(s64) = G_LSHR %y, %b
//> %r:_(s64) = G_OR %high, %low

// A funnel shift of a value with itself rotates it: fshl(x, x, n) => rotl(x, n).
def funnel_shift_to_rotate : RustRuleOn<[G_FSHL, G_FSHR]>;
//> %r:_(s32) = G_FSHL %x, %x, %n

// A right funnel shift by zero gives its low operand.
def funnel_shift_right_zero : GICombineRule<(defs root:$r),
  (match (G_FSHR $r, $high, $low, 0)),
  (apply (COPY $r, $low))>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_FSHR %x, %y, %c

// A left funnel shift by zero gives its high operand.
def funnel_shift_left_zero : GICombineRule<(defs root:$r),
  (match (G_FSHL $r, $high, $low, 0)),
  (apply (COPY $r, $high))>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_FSHL %x, %y, %c

// A funnel shift's constant amount is reduced modulo the width.
def funnel_shift_overshift : RustRuleOn<[G_FSHL, G_FSHR]>;
//> %c:_(s32) = G_CONSTANT i32 35
//> %r:_(s32) = G_FSHL %x, %y, %c

// A rotate's constant amount is reduced modulo the width.
def rotate_out_of_range : RustRuleOn<[G_ROTL, G_ROTR]>;
//> %c:_(s64) = G_CONSTANT i64 35
//> %r:_(s32) = G_ROTR %x, %c

// A left funnel shift already holds the plain shift's bits: fshl(x, y, n) | (x << n) => fshl(x, y, n).
def funnel_shift_or_shift_to_funnel_shift_left : GICombineRule<(defs root:$r),
  (match (G_FSHL $funnel, $x, $y, $n), (G_SHL $shift, $x, $n),
         (EitherOrder<G_OR> $r, $funnel, $shift)),
  (apply (GIReplaceReg $r, $funnel))>;
//> %f:_(s32) = G_FSHL %x, %y, %n
//> %s:_(s32) = G_SHL %x, %n
//> %r:_(s32) = G_OR %f, %s

// A right funnel shift already holds the plain shift's bits: fshr(y, x, n) | (x >> n) => fshr(y, x, n).
def funnel_shift_or_shift_to_funnel_shift_right : GICombineRule<(defs root:$r),
  (match (G_FSHR $funnel, $y, $x, $n), (G_LSHR $shift, $x, $n),
         (EitherOrder<G_OR> $r, $funnel, $shift)),
  (apply (GIReplaceReg $r, $funnel))>;
//> %f:_(s32) = G_FSHR %y, %x, %n
//> %s:_(s32) = G_LSHR %x, %n
//> %r:_(s32) = G_OR %f, %s
