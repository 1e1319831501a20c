// A sum of extended bytes, or of their products, is done by udot or sdot.
def ext_addv_to_udot_addv : RustRuleOn<[G_VECREDUCE_ADD], "sum_by_dot_product">;
//> %w:_(<16 x s32>) = G_ZEXT %v(<16 x s8>)
//> %r:_(s32) = G_VECREDUCE_ADD %w
//> -mattr=+dotprod

// A sum of extended lanes is done by uaddlv or saddlv, which widen as they add.
// Fault: the sum of lanes of one bit is cut to two bits.
def ext_uaddv_to_uaddlv : RustRuleOn<[G_VECREDUCE_ADD], "sum_while_widening">;
//> %w:_(<8 x s32>) = G_ZEXT %v(<8 x s16>)
//> %r:_(s32) = G_VECREDUCE_ADD %w
