//! What is cheap on AArch64.
//!
//! It does not answer [`Costs::fusing`]: LLVM's AArch64 says that fusing is faster only to
//! SelectionDAG, and fuses after instruction selection.

use gisel_mir::config::Os;
use gisel_mir::mir::ty::{F128, I8, I32, I64, V2S64};
use gisel_mir::mir::{Function, Inst, Opcode, Ty};
use gisel_mir::num::{Float, Int};
use gisel_mir::target_opcode;
use gisel_passes::target::{Costs, MemoryCall};

use crate::subtarget::feature::{
    FP, FULLFP16, FUSE_LITERALS, NEON, SLOW_MISALIGNED_128STORE, STRICT_ALIGN,
};
use crate::{AArch64, immediates};

impl AArch64 {
    /// Whether a float is better built than loaded from a constant pool.
    pub(crate) fn builds_float(&self, function: &Function, value: Float) -> bool {
        let bits = value.format().width();
        let most_moves = match () {
            () if function.attributes.optimize_for_size() => 1,
            () if self.0.has(FUSE_LITERALS) => 4,
            () => 2,
        };
        immediates::fits_fmov(value) || immediates::moves(value.bits() as u64, bits) <= most_moves
    }
}

impl Costs for AArch64 {
    fn is_worth_repeating(&self, function: &Function, inst: &Inst) -> bool {
        let cost = |value: &Int| if self.0.has_cost_model { immediates::cost(value) } else { 1 };
        // A spill and a reload take two instructions, so that is the most to spend on a repeat.
        let pays = |cost: &dyn Fn() -> u32| match function.users(inst.result()).take(3).count() {
            0 | 1 => true,
            2 => cost() <= 2,
            _ => cost() == 1,
        };
        match inst.opcode {
            Opcode::Constant => inst.int().is_some_and(|value| pays(&|| cost(value))),
            Opcode::Fconstant => inst.float().is_some_and(|value| {
                let with_transfer = || cost(&value.bitcast()) + 1;
                !matches!(value.format().width(), 32 | 64)
                    || pays(&with_transfer)
                    || self.builds_float(function, value)
            }),
            // On Darwin a thread's variable is found by a call, which must not land inside another.
            Opcode::GlobalValue => {
                let global = inst.symbol(1).and_then(|it| function.module.globals.get(&it.name));
                self.0.os != Os::Darwin || !global.is_some_and(|it| it.is_thread_local)
            }
            Opcode::FrameIndex | Opcode::Inttoptr | Opcode::PtrAdd | Opcode::AddLow => true,
            _ => inst.is(target_opcode!(ADRP)),
        }
    }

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

    fn holds_integer(&self, bits: u32) -> bool {
        matches!(bits, 32 | 64)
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
        let is_eager = is_set && function.release.fills_memsets_from_vectors();
        let is_short_set = is_set && call.length < 32 && (call.sets_zero || !is_eager);
        let may_use_vectors = !is_short_set && !function.attributes.has("noimplicitfloat");
        let takes_vectors = may_use_vectors && fits(16);
        match () {
            () if may_use_vectors && (is_eager || is_set && fits(16)) && self.0.has(NEON) => {
                Ty::vector(2, I64)
            }
            () if takes_vectors && self.0.has(FP) => F128,
            () if call.length >= 8 && fits(8) => I64,
            () if call.length >= 4 && fits(4) => I32,
            () if allows(call.destination_align, 8) => I64,
            () => I8,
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
