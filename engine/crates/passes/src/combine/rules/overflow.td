// A checked doubling is a checked addition: mulo(x, 2) => addo(x, x).
// Fault: it reads its operand more than once, and each read of undef may differ.
def mulo_by_2 : RustRuleOn<[G_SMULO, G_UMULO]>;
//> %c:_(s32) = G_CONSTANT i32 2
//> %r:_(s32), %o:_(s1) = G_UMULO %x, %c

// A checked product with zero is zero and does not overflow.
def mulo_by_0 : RustRuleOn<[G_SMULO, G_UMULO]>;
//> %c:_(s32) = G_CONSTANT i32 0
//> %r:_(s32), %o:_(s1) = G_UMULO %x, %c

// A carry-in of zero is dropped: adde(x, y, 0) => addo(x, y).
def adde_to_addo : RustRuleOn<[G_SADDE, G_UADDE, G_SSUBE, G_USUBE]>;
//> %c:_(s1) = G_CONSTANT i1 false
//> %r:_(s32), %o:_(s1) = G_UADDE %x, %y, %c

// A checked addition whose overflow is unused or known is a plain one, and its constants fold.
// Fault: a vector's wide overflow lanes fold to 1, where true is all ones.
def match_addos : RustRuleOn<[G_SADDO, G_UADDO]>;
//> %a:_(s32) = G_ZEXT %x(s8)
//> %r:_(s32), %o:_(s1) = G_UADDO %a, %a

// A checked subtraction whose overflow the known bits decide is a plain one.
def match_subo_no_overflow : RustRuleOn<[G_SSUBO, G_USUBO], "overflow_is_known">;
//> %a:_(s32) = G_ZEXT %x(s8)
//> %b:_(s32) = G_ZEXT %y(s8)
//> %r:_(s32), %o:_(s1) = G_SSUBO %a, %b
