// An integer comparison of constants is decided now, and a lone constant goes on the right.
def canonicalize_icmp : RustRule<(match (G_ICMP $r, $predicate, $x, $y))>;
//> %c:_(s32) = G_CONSTANT i32 7
//> %r:_(s1) = G_ICMP intpred(slt), %c, %x(s32)

// A float comparison of constants is decided now, and a lone constant goes on the right.
def canonicalize_fcmp : RustRule<(match (G_FCMP $r, $predicate, $x, $y))>;
//> %c:_(s32) = G_FCONSTANT float 1.0
//> %r:_(s1) = G_FCMP floatpred(olt), %c, %x(s32)

// A comparison that the known bits decide is a constant.
def icmp_to_true_false_known_bits : RustRuleOn<[G_ICMP]>;
//> %z:_(s32) = G_ZEXT %x(s8)
//> %c:_(s32) = G_CONSTANT i32 256
//> %r:_(s1) = G_ICMP intpred(ult), %z, %c

// A value known to be 0 or 1 is its own test: x != 0 => x, and x == 1 => x.
def icmp_to_lhs_known_bits : RustRuleOn<[G_ICMP]>;
//> %one:_(s32) = G_CONSTANT i32 1
//> %bit:_(s32) = G_AND %x, %one
//> %r:_(s1) = G_ICMP intpred(eq), %bit, %one

// A term on both sides of an equality cancels: (x + y) == x => y == 0.
def redundant_binop_in_equality : RustRuleOn<[G_ICMP]>;
//> %s:_(s32) = G_ADD %x, %y
//> %r:_(s1) = G_ICMP intpred(eq), %s, %x

class BothAgainstZero<Instruction logic, string predicate> : GICombineRule<(defs root:$r),
  (match (G_ICMP $a, $p, $x, 0), (G_ICMP $b, $p, $y, 0), (logic $r, $a, $b),
         "return ${p}.getPredicate() == CmpInst::" # predicate # ";",
         [{ return MRI.getType(${x}.getReg()) == MRI.getType(${y}.getReg()); }],
         [{ return !MRI.getType(${x}.getReg()).getScalarType().isPointer(); }]),
  (apply (G_OR $either, $x, $y), (G_ICMP $r, $p, $either, 0))>;
// Two values are both zero when their or is: x == 0 && y == 0 => (x | y) == 0.
def double_icmp_zero_and_combine : BothAgainstZero<G_AND, "ICMP_EQ">;
//> %zero:_(s32) = G_CONSTANT i32 0
//> %a:_(s1) = G_ICMP intpred(eq), %x(s32), %zero
//> %b:_(s1) = G_ICMP intpred(eq), %y(s32), %zero
//> %r:_(s1) = G_AND %a, %b
// One of two values is not zero when their or is not: x != 0 || y != 0 => (x | y) != 0.
def double_icmp_zero_or_combine : BothAgainstZero<G_OR, "ICMP_NE">;
//> %zero:_(s32) = G_CONSTANT i32 0
//> %a:_(s1) = G_ICMP intpred(ne), %x(s32), %zero
//> %b:_(s1) = G_ICMP intpred(ne), %y(s32), %zero
//> %r:_(s1) = G_OR %a, %b

// A negation goes into the comparisons under it: !(a < b && c < d) => a >= b || c >= d.
def not_cmp_fold : RustRuleOn<[G_XOR]>;
//> %a:_(s1) = G_ICMP intpred(slt), %x(s32), %y(s32)
//> %true:_(s1) = G_CONSTANT i1 true
//> %r:_(s1) = G_XOR %a, %true

// Two comparisons of one value that must both hold become one: x > 2 && x < 9 => x - 3 <u 6.
def match_ands : RustRuleOn<[G_AND], "merge_comparisons">;
//> %low:_(s32) = G_CONSTANT i32 2
//> %high:_(s32) = G_CONSTANT i32 9
//> %a:_(s1) = G_ICMP intpred(ugt), %x(s32), %low
//> %b:_(s1) = G_ICMP intpred(ult), %x, %high
//> %r:_(s1) = G_AND %a, %b

// Two comparisons of one value of which either may hold become one: x < y || x == y => x <= y.
def match_ors : RustRuleOn<[G_OR], "merge_comparisons">;
//> %a:_(s1) = G_FCMP floatpred(olt), %x(s32), %y(s32)
//> %b:_(s1) = G_FCMP floatpred(oeq), %x, %y
//> %r:_(s1) = G_OR %a, %b
