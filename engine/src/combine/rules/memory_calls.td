// A memcpy, memmove or memset of a small constant length becomes loads and stores.
def inline_memory_call : RustRuleOn<[G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET], "inline_call">;
//> %n:_(s64) = G_CONSTANT i64 12
//> G_MEMCPY %p(p0), %q(p0), %n, 0 :: (store (s8)), (load (s8))

// A long memset of zero calls bzero, where the system has it.
def memset_to_bzero : RustRuleOn<[G_MEMSET]>;
//> %zero:_(s8) = G_CONSTANT i8 0
//> G_MEMSET %p(p0), %zero, %n(s64), 0 :: (store (s8))
//> -mtriple=arm64-apple-darwin
