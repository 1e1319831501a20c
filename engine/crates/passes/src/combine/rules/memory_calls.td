// A memcpy, memmove or memset of a small constant length becomes loads and stores.
def inline_memory_call : RustRuleOn<[G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET], "inline_call">;
//> %n:_(s64) = G_CONSTANT i64 12
//> G_MEMCPY %p(p0), %q(p0), %n, 0 :: (store (s8)), (load (s8))
