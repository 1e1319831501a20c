//! Intrinsics through which MIR keeps what LLVM IR promises, when it is made to be checked.
//!
//! Breaking one of these promises is undefined behaviour.

/// Its operand is true.
pub const ASSUME: &str = "llvm.assume";
/// Its operand is neither poison nor undef.
pub const NOUNDEF: &str = "gisel.noundef";
/// As many bytes as its immediate says can be read at its operand, at any time.
pub const DEREFERENCEABLE: &str = "gisel.dereferenceable";
