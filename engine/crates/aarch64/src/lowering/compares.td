// A bound moves by one if it then fits in the comparison: x < 4097 => x <= 4096.
// Fault: samesign stays, though the new bound may have another sign.
def adjust_icmp_imm : RustRule<(match (G_ICMP $r, $predicate, $x, $bound))>, ChangedIn<23>;
//> %c:_(s32) = G_CONSTANT i32 4097
//> %r:_(s32) = G_ICMP intpred(slt), %x, %c

// A comparison can shift or extend only its right operand, so the one that needs it goes there.
def swap_icmp_operands : RustRule<(match (G_ICMP $r, $predicate, $x, $y))>, ChangedIn<23>;
//> %c:_(s64) = G_CONSTANT i64 3
//> %s:_(s64) = G_SHL %x, %c
//> %r:_(s32) = G_ICMP intpred(slt), %s, %y(s64)

// Every comparison of float lanes is made from the three that NEON has: ==, >= and >.
def lower_vector_fcmp : RustRule<(match (G_FCMP $r, $predicate, $x, $y))>;
//> %r:_(<4 x s32>) = G_FCMP floatpred(ult), %x, %y
