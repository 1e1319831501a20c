// A load or store also computes the next address, before or after the access.
def combine_indexed_load_store : RustRuleOn<[G_LOAD, G_SEXTLOAD, G_ZEXTLOAD, G_STORE]>;
//> %v:_(s64) = G_LOAD %p(p0) :: (load (s64))
//> %c:_(s64) = G_CONSTANT i64 8
//> %next:_(p0) = G_PTR_ADD %p, %c
