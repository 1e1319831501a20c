// A choice between equal values is that value: select c, x, x => x.
// Fault: arms that differ only in their flags count as equal, and the one with more flags may be kept.
def select_same_val : RustRuleOn<[G_SELECT]>;
//> %r:_(s32) = G_SELECT %c(s1), %x, %x

// A constant condition picks its arm now.
// Fault: any bit of a wide condition counts as true, where the selector tests only bit 0.
def select_constant_cmp : RustRuleOn<[G_SELECT]>;
//> %true:_(s1) = G_CONSTANT i1 true
//> %r:_(s32) = G_SELECT %true, %x, %y

// A choice between constants or booleans is arithmetic on the condition: select c, 1, 0 => zext c.
// Fault: what it builds takes the flags of the select, which may have come from an or with disjoint.
def match_selects : RustRuleOn<[G_SELECT]>;
//> %one:_(s32) = G_CONSTANT i32 1
//> %zero:_(s32) = G_CONSTANT i32 0
//> %r:_(s32) = G_SELECT %c(s1), %one, %zero

// Picking the lesser or greater of two integers is a minimum or maximum: x < y ? x : y => min(x, y).
def select_to_iminmax : RustRule<(match (G_ICMP $c, $predicate, $a, $b), (G_SELECT $r, $c, $x, $y))>;
//> %c:_(s1) = G_ICMP intpred(slt), %x(s32), %y(s32)
//> %r:_(s32) = G_SELECT %c, %x, %y

// Picking the lesser or greater of two floats is the minimum or maximum that treats NaN alike.
// Fault: fminimum and fmaximum order -0.0 below +0.0, which the comparison did not, and a NaN may change.
def select_to_minmax : RustRuleOn<[G_SELECT]>;
//> %k:_(s32) = G_FCONSTANT float 1.0
//> %c:_(s1) = G_FCMP floatpred(olt), %x(s32), %k
//> %r:_(s32) = G_SELECT %c, %x, %k

// Arithmetic on a choice between constants is done on each: (c ? 1 : 2) + 5 => c ? 6 : 7.
def fold_binop_into_select : RustRuleOn<[
  G_ADD, G_SUB, G_PTR_ADD, G_SDIV, G_UDIV, G_SREM, G_UREM, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR,
  G_SMIN, G_SMAX, G_UMIN, G_UMAX, G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FREM,
  G_FMINNUM, G_FMAXNUM, G_FMINIMUM, G_FMAXIMUM]>;
//> %a:_(s32) = G_CONSTANT i32 10
//> %b:_(s32) = G_CONSTANT i32 20
//> %s:_(s32) = G_SELECT %c(s1), %a, %b
//> %r:_(s32) = G_ADD %s, %b

// A condition that is all ones or all zeros is a mask: c ? x : 0 => c & freeze x.
def select_zero_false : GICombineRule<(defs root:$r),
  (match (G_SELECT $r, $c, $x, 0), [{ rust::condition_is_mask }]),
  (apply (G_FREEZE $frozen, $x), (G_AND $r, $c, $frozen))>, Since<23>;
//> %bit:_(i32) = G_SEXT_INREG %w, 1
//> %zero:_(i32) = G_CONSTANT i32 0
//> %r:_(i32) = G_SELECT %bit, %x, %zero

// A condition that is all ones or all zeros masks the other arm once inverted: c ? 0 : x => ~c & freeze x.
def select_zero_true : GICombineRule<(defs root:$r),
  (match (G_SELECT $r, $c, 0, $x), [{ rust::condition_is_mask }]),
  (apply (G_XOR $inverse, $c, -1), (G_FREEZE $frozen, $x), (G_AND $r, $inverse, $frozen))>, Since<23>;
//> %bit:_(i32) = G_SEXT_INREG %w, 1
//> %zero:_(i32) = G_CONSTANT i32 0
//> %r:_(i32) = G_SELECT %bit, %zero, %x

// An inverted condition exchanges the arms: ~c ? x : y => c ? y : x.
def select_not : GICombineRule<(defs root:$r),
  (match (G_XOR $inverse, $c, -1), (G_SELECT $r, $inverse, $x, $y)),
  (apply (G_SELECT $r, $c, $y, $x))>, Since<23>;
//> %true:_(i1) = G_CONSTANT i1 true
//> %n:_(i1) = G_XOR %c, %true
//> %r:_(i32) = G_SELECT %n, %x, %y
