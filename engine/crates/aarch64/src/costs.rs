//! What is cheap on AArch64.
//!
//! It does not answer [`Costs::fusing`]: LLVM's AArch64 says that fusing is faster only to
//! SelectionDAG, and fuses after instruction selection.

use gisel_mir::config::Os;
use gisel_mir::mir::ty::{S8, S32, S64, S128, V2S64};
use gisel_mir::mir::{Function, Opcode, Ty};
use gisel_passes::target::{Costs, MemoryCall};

use crate::AArch64;
use crate::subtarget::feature::{FP, FULLFP16, NEON, SLOW_MISALIGNED_128STORE, STRICT_ALIGN};

impl Costs for AArch64 {
    /// A truncate reads part of a register, and writing a `w` register clears the rest of its `x`.
    fn cast_is_free(&self, from: Ty, to: Ty) -> bool {
        !from.is_vector() && (to.bits() < from.bits() || (from.bits(), to.bits()) == (32, 64))
    }

    /// An access takes 9 signed bits, or 12 unsigned in units of its size.
    fn offset_is_free(&self, accessed: Ty, offset: i64) -> bool {
        if accessed.is_scalable() {
            return offset == 0;
        }
        let size = i64::from(accessed.bits() / 8);
        let can_scale = accessed.bits().is_power_of_two() && size > 0;
        let fits_scaled = can_scale && offset % size == 0 && (1..4096).contains(&(offset / size));
        fits_scaled || (-256..256).contains(&offset)
    }

    fn increment_bits(&self) -> u32 {
        9
    }

    fn allows_misaligned(&self) -> bool {
        !self.0.has(STRICT_ALIGN)
    }

    fn misaligned_is_fast(&self, ty: Ty, align: u64) -> bool {
        let is_slow =
            self.0.has(SLOW_MISALIGNED_128STORE) && ty.bytes() == 16 && align > 2 && ty != V2S64;
        self.allows_misaligned() && !is_slow
    }

    fn widest_access(&self, function: &Function, call: &MemoryCall) -> Ty {
        let allows = |align: Option<u64>, bytes| {
            self.allows_misaligned() || align.is_none_or(|align| align >= bytes)
        };
        let fits =
            |bytes| allows(call.destination_align, bytes) && allows(call.source_align, bytes);
        let is_set = call.opcode == Opcode::Memset;
        // Filling a vector register costs as much as a short memset saves by it.
        let is_short_set = is_set && call.length < 32;
        let takes_vectors =
            !is_short_set && fits(16) && !function.attributes.has("noimplicitfloat");
        match () {
            () if takes_vectors && is_set && self.0.has(NEON) => V2S64,
            () if takes_vectors && self.0.has(FP) => S128,
            () if call.length >= 8 && fits(8) => S64,
            () if call.length >= 4 && fits(4) => S32,
            () if allows(call.destination_align, 8) => S64,
            () => S8,
        }
    }

    fn most_stores(&self, function: &Function, call: Opcode) -> usize {
        // Apple's -Os gives up no speed.
        let wants_small = match self.0.os {
            Os::Darwin => function.attributes.has("minsize"),
            _ => function.attributes.optimize_for_size(),
        };
        match (call, wants_small || self.0.has(STRICT_ALIGN)) {
            (Opcode::Memset, true) => 8,
            (Opcode::Memset, false) => 32,
            (_, true) => 4,
            (_, false) => 16,
        }
    }

    fn fuses_fmuladd(&self, ty: Ty) -> bool {
        match ty.element_bits() {
            16 => self.0.has(FULLFP16),
            bits => matches!(bits, 32 | 64),
        }
    }
}
