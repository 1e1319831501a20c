// An integer that goes to a pointer and back is that integer, resized.
// Fault: an integer wider than the pointer loses its top bits on the way.
def i2p_to_p2i : RustRule<(match (G_INTTOPTR $p, $x), (G_PTRTOINT $r, $p))>;
//> %p:_(p0) = G_INTTOPTR %x(s64)
//> %r:_(s64) = G_PTRTOINT %p

// Adding to a pointer's address is pointer arithmetic: ptrtoint(p) + x => ptrtoint(p + x).
def add_p2i_to_ptradd : RustRuleOn<[G_ADD]>;
//> %i:_(s64) = G_PTRTOINT %p(p0)
//> %r:_(s64) = G_ADD %i, %x

// A constant address plus a constant is a constant address.
def const_ptradd_to_i2p : RustRuleOn<[G_PTR_ADD]>;
//> %c:_(s64) = G_CONSTANT i64 4096
//> %p:_(p0) = G_INTTOPTR %c
//> %r:_(p0) = G_PTR_ADD %p, %c

// An offset from null is that integer as a pointer.
def ptr_add_with_zero : RustRuleOn<[G_PTR_ADD]>;
//> %null:_(p0) = G_CONSTANT i64 0
//> %r:_(p0) = G_PTR_ADD %null, %x(s64)

// Two constant offsets are one, unless that spoils an addressing mode: (p + a) + b => p + (a + b).
def ptr_add_immed_chain : RustRuleOn<[G_PTR_ADD]>;
//> without reassoc_ptradd
//> %c:_(s64) = G_CONSTANT i64 8
//> %q:_(p0) = G_PTR_ADD %p, %c
//> %r:_(p0) = G_PTR_ADD %q, %c

// A constant offset moves outermost, where a load or store can take it: (p + c) + x => (p + x) + c.
def reassoc_ptradd : RustRuleOn<[G_PTR_ADD]>;
//> %c:_(s64) = G_CONSTANT i64 8
//> %q:_(p0) = G_PTR_ADD %p, %c
//> %r:_(p0) = G_PTR_ADD %q, %x(s64)
