// A conditional branch to the next block is inverted, so that one path can fall through.
def opt_brcond_by_inverting_cond : RustRuleOn<[G_BR]>;
//> G_BRCOND %c(s1), %bb.1
//> G_BR %bb.2
//> bb.1:
//> G_STORE %x(s32), %p(p0) :: (store (s32))
//> bb.2:

// A phi whose only use is an extension merges extended values instead.
def extend_through_phis : RustRuleOn<[G_PHI]>;
//> %a:_(s32) = G_CONSTANT i32 1
//> G_BRCOND %c(s1), %bb.2
//> bb.1:
//> %b:_(s32) = G_CONSTANT i32 2
//> bb.2:
//> %v:_(s32) = G_PHI %a, %bb.0, %b, %bb.1
//> %r:_(s64) = G_SEXT %v
