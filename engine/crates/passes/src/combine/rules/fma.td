class Fusing<Instruction op> : RustRuleOn<[op], "fusing_is_faster">;
// Would fuse x * y + z; AArch64 fuses after selection, so it never fires.
def combine_fadd_fmul_to_fmad_or_fma : Fusing<G_FADD>;
// Would fuse ext(x * y) + z; AArch64 fuses after selection, so it never fires.
def combine_fadd_fpext_fmul_to_fmad_or_fma : Fusing<G_FADD>;
// Would fuse fma(x, y, u * v) + z; AArch64 fuses after selection, so it never fires.
def combine_fadd_fma_fmul_to_fmad_or_fma : Fusing<G_FADD>;
// Would fuse fma(x, y, ext(u * v)) + z; AArch64 fuses after selection, so it never fires.
def combine_fadd_fpext_fma_fmul_to_fmad_or_fma : Fusing<G_FADD>;
// Would fuse x * y - z; AArch64 fuses after selection, so it never fires.
def combine_fsub_fmul_to_fmad_or_fma : Fusing<G_FSUB>;
// Would fuse -(x * y) - z; AArch64 fuses after selection, so it never fires.
def combine_fsub_fneg_fmul_to_fmad_or_fma : Fusing<G_FSUB>;
// Would fuse ext(x * y) - z; AArch64 fuses after selection, so it never fires.
def combine_fsub_fpext_fmul_to_fmad_or_fma : Fusing<G_FSUB>;
// Would fuse ext(-(x * y)) - z; AArch64 fuses after selection, so it never fires.
def combine_fsub_fpext_fneg_fmul_to_fmad_or_fma : Fusing<G_FSUB>;
