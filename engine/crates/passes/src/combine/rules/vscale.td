// Two multiples of vscale add up to one: vscale(a) + vscale(b) => vscale(a + b).
def add_of_vscale : RustRule<(match (G_VSCALE $x, $a), (G_VSCALE $y, $b),
                                    (G_ADD $r, $x, $y, (MIFlags NoSWrap)))>;
//> %x:_(s64) = G_VSCALE i64 2
//> %y:_(s64) = G_VSCALE i64 4
//> %r:_(s64) = nsw G_ADD %x, %y

// A factor goes into the multiple: vscale(a) * b => vscale(a * b).
def mul_of_vscale : RustRule<(match (G_VSCALE $x, $a), (G_CONSTANT $y, $b),
                                    (G_MUL $r, $x, $y, (MIFlags NoSWrap)))>;
//> %x:_(s64) = G_VSCALE i64 2
//> %c:_(s64) = G_CONSTANT i64 3
//> %r:_(s64) = nsw G_MUL %x, %c

// A shift goes into the multiple: vscale(a) << b => vscale(a << b).
def shl_of_vscale : RustRule<(match (G_VSCALE $x, $a), (G_CONSTANT $y, $b),
                                    (G_SHL $r, $x, $y, (MIFlags NoSWrap)))>;
//> %x:_(s64) = G_VSCALE i64 2
//> %c:_(s64) = G_CONSTANT i64 3
//> %r:_(s64) = nsw G_SHL %x, %c

// Subtracting a multiple of vscale adds its negation: x - vscale(b) => x + vscale(-b).
// Fault: the addition keeps nuw, which does not hold for a negated operand.
def sub_of_vscale : RustRule<(match (G_VSCALE $y, $b), (G_SUB $r, $x, $y, (MIFlags NoSWrap)))>;
//> %y:_(s64) = G_VSCALE i64 2
//> %r:_(s64) = nsw G_SUB %x, %y
