//! What the generic combines ask of the target's lowering, as AArch64 answers it.

use gisel_mir::config::{Features, Target};
use gisel_mir::mir::{Inst, Opcode, Reg, Ty, ty};
use gisel_mir::num::Int;

use crate::pattern::Matcher;

/// What a comparison of type `ty` gives.
pub fn boolean(ty: Ty, holds: bool) -> i64 {
    if ty.is_vector() { -i64::from(holds) } else { holds.into() }
}

/// A truncate reads part of a register, and writing a `w` register clears the rest of its `x`.
pub fn cast_is_free(cx: &Matcher, from: Ty, to: Ty) -> Option<()> {
    let is_free =
        !from.is_vector() && (to.bits() < from.bits() || (from.bits(), to.bits()) == (32, 64));
    cx.tell(is_free.then_some(()), |_| {
        format!("going from {from} to {to} is {}free", if is_free { "" } else { "not " })
    })
}

/// The address that a plain load or store uses.
pub fn address_of(inst: &Inst) -> Option<Reg> {
    (inst.opcode.is_load() || inst.opcode == Opcode::Store).then(|| inst.reg(1))
}

/// Whether an access can add `offset` itself: 9 signed bits, or 12 unsigned in units of its size.
pub fn offset_is_free(accessed: Ty, offset: &Int) -> bool {
    let Some(offset) = offset.to_i64() else { return false };
    if accessed.is_scalable() {
        return offset == 0;
    }
    let size = i64::from(if accessed.bits().is_power_of_two() { accessed.bits() / 8 } else { 0 });
    (-256..256).contains(&offset)
        || (size > 0 && offset > 0 && offset % size == 0 && offset / size < 4096)
}

pub fn access_is_fast(cx: &Matcher, ty: Ty, align: u64) -> Option<()> {
    let is_aligned = align >= u64::from(ty.bytes().next_power_of_two().min(16));
    cx.needs(
        is_aligned || misaligned_is_fast(cx.context.config.target, ty, align),
        "a fast access at this alignment",
    )
}

pub fn misaligned_is_fast(target: Target, ty: Ty, align: u64) -> bool {
    let is_slow = target.has(Features::SLOW_MISALIGNED_128STORE)
        && ty.bytes() == 16
        && align > 2
        && ty != ty::V2S64;
    !target.has(Features::STRICT_ALIGN) && !is_slow
}
