// A load takes over the most useful extension of its value.
def extending_loads : RustRuleOn<[G_LOAD, G_SEXTLOAD, G_ZEXTLOAD]>;
//> %v:_(s8) = G_LOAD %p(p0) :: (load (s8))
//> %r:_(s32) = G_SEXT %v

// A load of which only the low bytes are kept loads just those, zero-extended.
// Fault: on a big-endian target the low bytes are not at the same address.
def load_and_mask : RustRuleOn<[G_AND]>, ChangedIn<23>;
//> %v:_(s32) = G_LOAD %p(p0) :: (load (s32))
//> %c:_(s32) = G_CONSTANT i32 255
//> %r:_(s32) = G_AND %v, %c

// A load whose low bytes are sign-extended loads just those, sign-extended.
// Fault: on a big-endian target the low bytes are not at the same address.
def sext_inreg_of_load : RustRuleOn<[G_SEXT_INREG]>;
//> %v:_(s32) = G_LOAD %p(p0) :: (load (s32))
//> %r:_(s32) = G_SEXT_INREG %v, 8

// What a load has sign-extended need not be sign-extended again.
def sext_trunc_sextload : RustRuleOn<[G_SEXT_INREG]>;
//> %v:_(s32) = G_SEXTLOAD %p(p0) :: (load (s8))
//> %r:_(s32) = G_SEXT_INREG %v, 8

// A vector that is loaded for one lane has only that lane loaded.
// Fault: a poison index becomes an address, which is undefined behaviour.
def combine_extracted_vector_load : RustRuleOn<[G_EXTRACT_VECTOR_ELT]>;
//> %v:_(<4 x s32>) = G_LOAD %p(p0) :: (load (<4 x s32>))
//> %i:_(s64) = G_CONSTANT i64 2
//> %r:_(s32) = G_EXTRACT_VECTOR_ELT %v, %i
