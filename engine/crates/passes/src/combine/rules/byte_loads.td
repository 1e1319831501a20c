// Neighbouring narrow loads that are shifted into place are one wide load, byte-swapped if need be.
// Fault: it counts offsets in elements and not in bytes, so it joins overlapping loads wider than a byte.
def load_or_combine : RustRuleOn<[G_OR]>;
//> %one:_(s64) = G_CONSTANT i64 1
//> %q:_(p0) = G_PTR_ADD %p, %one
//> %low:_(s16) = G_ZEXTLOAD %p :: (load (s8))
//> %next:_(s16) = G_ZEXTLOAD %q :: (load (s8))
//> %n:_(s16) = G_CONSTANT i16 8
//> %high:_(s16) = G_SHL %next, %n
//> %r:_(s16) = G_OR %low, %high
