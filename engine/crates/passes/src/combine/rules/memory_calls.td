// A memcpy, memmove or memset of a small constant length becomes loads and stores.
// Fault: a memset of a value wider than a byte does not cut it to its low byte.
def inline_memory_call : RustRuleOn<[G_MEMCPY, G_MEMCPY_INLINE, G_MEMMOVE, G_MEMSET], "inline_call">,
  Until<22>;
//> %n:_(s64) = G_CONSTANT i64 12
//> G_MEMCPY %p(p0), %q(p0), %n, 0 :: (store (s8)), (load (s8))

// A memcpy of a small constant length becomes loads and stores.
def combine_memcpy : RustRule<(match (G_MEMCPY $to, $from, $length, $is_tail):$r), "inline_call">, Since<23>;
//> %n:_(i64) = G_CONSTANT i64 12
//> G_MEMCPY %p(p0), %q(p0), %n, 0 :: (store (s8)), (load (s8))

// A memcpy that may not be a call becomes loads and stores.
def combine_memcpy_inline : RustRule<(match (G_MEMCPY_INLINE $to, $from, $length):$r), "inline_call">, Since<23>;
//> %n:_(i64) = G_CONSTANT i64 12
//> G_MEMCPY_INLINE %p(p0), %q(p0), %n :: (store (s8)), (load (s8))

// A memmove of a small constant length loads everything, and then stores it.
def combine_memmove : RustRule<(match (G_MEMMOVE $to, $from, $length, $is_tail):$r), "inline_call">, Since<23>;
//> %n:_(i64) = G_CONSTANT i64 12
//> G_MEMMOVE %p(p0), %q(p0), %n, 0 :: (store (s8)), (load (s8))

// A memset of a small constant length becomes stores.
// Fault: a value wider than a byte is not cut to its low byte.
def combine_memset : RustRule<(match (G_MEMSET $to, $byte, $length, $is_tail):$r), "inline_call">, Since<23>;
//> %n:_(i64) = G_CONSTANT i64 12
//> %byte:_(i8) = G_CONSTANT i8 7
//> G_MEMSET %p(p0), %byte, %n, 0 :: (store (s8))

// A memset that may not be a call becomes stores.
// Fault: a value wider than a byte is not cut to its low byte.
def combine_memset_inline : RustRule<(match (G_MEMSET_INLINE $to, $byte, $length):$r), "inline_call">, Since<23>;
//> %n:_(i64) = G_CONSTANT i64 12
//> %byte:_(i8) = G_CONSTANT i8 7
//> G_MEMSET_INLINE %p(p0), %byte, %n :: (store (s8))
