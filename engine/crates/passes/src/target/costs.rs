//! What is cheap on a machine. The answers decide whether a rewrite pays, never whether it is right.

use gisel_mir::mir::{Function, Inst, Opcode, Ty};

/// The defaults are those of a machine on which nothing comes free.
pub trait Costs {
    /// Whether its value is better computed again near each use than kept in a register.
    fn is_worth_repeating(&self, _function: &Function, inst: &Inst) -> bool {
        use Opcode::{Constant, Fconstant, FrameIndex, Inttoptr};
        matches!(inst.opcode, Constant | Fconstant | FrameIndex | Inttoptr)
    }

    /// Whether a truncation or a zero extension takes no instruction.
    fn cast_is_free(&self, _from: Ty, _to: Ty) -> bool {
        false
    }

    /// Whether an access can add `offset` to its address itself.
    fn offset_is_free(&self, _accessed: Ty, offset: i64) -> bool {
        offset == 0
    }

    /// Whether an integer of this width fills one of its registers.
    fn holds_integer(&self, _bits: u32) -> bool {
        false
    }

    /// How many bits a load or store has for the signed amount that it adds to its base register.
    fn increment_bits(&self) -> u32 {
        0
    }

    fn allows_misaligned(&self) -> bool {
        false
    }

    fn misaligned_is_fast(&self, _ty: Ty, _align: u64) -> bool {
        false
    }

    /// The widest access to expand a `memcpy`, `memmove` or `memset` with.
    fn widest_access(&self, _function: &Function, _call: &MemoryCall) -> Ty {
        Ty::scalar(8)
    }

    /// How many stores are still better than such a call.
    fn most_stores(&self, _function: &Function, _call: Opcode) -> usize {
        0
    }

    /// Whether `llvm.fmuladd` is to be one operation.
    fn fuses_fmuladd(&self, _ty: Ty) -> bool {
        false
    }

    /// How the combiner may fuse a product into a sum of this type.
    fn fusing(&self, _ty: Ty) -> Fusing {
        Fusing::default()
    }
}

/// A `memcpy`, `memmove` or `memset` of a known length.
pub struct MemoryCall {
    pub opcode: Opcode,
    pub length: u64,
    pub sets_zero: bool,
    /// `None` for a stack object, whose alignment can still be raised.
    pub destination_align: Option<u64>,
    /// `None` for a `memset`.
    pub source_align: Option<u64>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Fusing {
    /// `G_FMA` is faster than a product and a sum.
    pub has_fast_fma: bool,
    /// It has `G_FMAD`, which rounds twice, and so needs nobody's leave.
    pub has_fmad: bool,
    /// Fusing pays even where the product must also be kept.
    pub is_aggressive: bool,
    /// A fused operation extends operands of this many bits at no cost.
    pub extends_from: Option<u32>,
}
