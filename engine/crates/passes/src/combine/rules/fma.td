// Each rule here first asks the target whether fusing pays. AArch64 says no to GlobalISel, and
// fuses after selection.

// x * y + z => fma(x, y, z). On AArch64 it never fires.
def combine_fadd_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "add_product">;

// ext(x * y) + z => fma(ext x, ext y, z). On AArch64 it never fires.
def combine_fadd_fpext_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "add_extended_product">;

// fma(x, y, u * v) + z => fma(x, y, fma(u, v, z)). On AArch64 it never fires.
def combine_fadd_fma_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "add_two_products">;

// fma(x, y, ext(u * v)) + z => fma(x, y, fma(ext u, ext v, z)), and likewise if the whole fma is
// extended. On AArch64 it never fires.
def combine_fadd_fpext_fma_fmul_to_fmad_or_fma : RustRuleOn<[G_FADD], "add_two_extended_products">;

// x * y - z => fma(x, y, -z), and z - x * y => fma(-x, y, z). On AArch64 it never fires.
def combine_fsub_fmul_to_fmad_or_fma : RustRuleOn<[G_FSUB], "subtract_product">;

// -(x * y) - z => fma(-x, y, -z), and z - -(x * y) => fma(x, y, z). On AArch64 it never fires.
def combine_fsub_fneg_fmul_to_fmad_or_fma : RustRuleOn<[G_FSUB], "subtract_negated_product">;

// ext(x * y) - z => fma(ext x, ext y, -z), and z - ext(x * y) => fma(-ext x, ext y, z). On AArch64
// it never fires.
def combine_fsub_fpext_fmul_to_fmad_or_fma : RustRuleOn<[G_FSUB], "subtract_extended_product">;

// ext(-(x * y)) - z => -fma(ext x, ext y, z), and z - ext(-(x * y)) => fma(ext x, ext y, z). On
// AArch64 it never fires.
def combine_fsub_fpext_fneg_fmul_to_fmad_or_fma
  : RustRuleOn<[G_FSUB], "subtract_extended_negated_product">;
