// A product that is added is fused, where contraction is allowed: x * y + z => fma(x, y, z).
def combine_fadd_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "add_of_product">;
//> %p:_(s32) = contract G_FMUL %x, %y
//> %r:_(s32) = contract G_FADD %p, %z

// A sum goes into the product inside a fused one: fma(x, y, u * v) + z => fma(x, y, fma(u, v, z)).
def combine_fadd_fma_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "add_of_fused_product">;
//> %p:_(s32) = G_FMUL %u, %v
//> %f:_(s32) = G_FMA %x, %y, %p
//> %r:_(s32) = contract reassoc G_FADD %f, %z

// A product in a difference is fused: x * y - z => fma(x, y, -z), and z - x * y => fma(-x, y, z).
def combine_fsub_fmul_to_fmad_or_fma : RustRuleOn<[G_FSUB], "difference_with_product">;
//> %p:_(s32) = contract G_FMUL %x, %y
//> %r:_(s32) = contract G_FSUB %p, %z

// A negated product in a difference is fused: -(x * y) - z => fma(-x, y, -z).
def combine_fsub_fneg_fmul_to_fmad_or_fma : RustRuleOn<[G_FSUB], "difference_with_negated_product">;
//> %p:_(s32) = contract G_FMUL %x, %y
//> %n:_(s32) = G_FNEG %p
//> %r:_(s32) = contract G_FSUB %n, %z

// A widened product in a difference is fused at the wider format: ext(x * y) - z => fma(ext x, ext y, -z).
def combine_fsub_fpext_fmul_to_fmad_or_fma : RustRuleOn<[G_FSUB], "difference_with_widened_product">;
//> %p:_(s32) = contract G_FMUL %x, %y
//> %w:_(s64) = G_FPEXT %p
//> %r:_(s64) = contract G_FSUB %w, %z

// Would fuse ext(x * y) + z where widening is free; on AArch64 it is not, so it never fires.
def combine_fadd_fpext_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "widening_is_free">;

// Would fuse fma(x, y, ext(u * v)) + z where widening is free; it never fires on AArch64.
def combine_fadd_fpext_fma_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "widening_is_free">;

// Would fuse ext(-(x * y)) - z where widening is free; it never fires on AArch64.
def combine_fsub_fpext_fneg_fmul_to_fmad_or_fma : RustRuleOn<[G_FSUB], "widening_is_free">;
