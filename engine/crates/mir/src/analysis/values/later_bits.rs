//! The known bits of the opcodes that LLVM learnt about in release 23.

use super::{KnownBits, Lanes, Values};
use crate::mir::{Flags, Inst, Opcode::*};
use crate::num::Int;

impl Values<'_> {
    /// `depth` is that of `def`'s operands.
    pub(super) fn later_bits(&self, def: &Inst, lanes: &Lanes, depth: u32) -> Option<KnownBits> {
        let ty = self.function.ty(def.result());
        let width = ty.element_bits();
        let at = |position| self.bits(def.reg(position), lanes, depth);
        let signs = |position| self.signs(def.reg(position), lanes, depth);
        let is_exact = def.flags.contains(Flags::EXACT);
        Some(match def.opcode {
            Sub => at(1).sub_under(&at(2), def.flags),
            Udiv => at(1).udiv(&at(2), is_exact),
            Sdiv => at(1).sdiv(&at(2), is_exact),
            Urem => at(1).urem(&at(2)),
            Srem => at(1).srem(&at(2)),
            Abdu => at(1).distance(&at(2)),
            Abds => {
                let sign = KnownBits::exactly(Int::signed_min(width));
                let distance = at(1).xor(&sign).distance(&at(2).xor(&sign));
                distance.zext(width + 1 - signs(2).min(signs(1))).zext(width)
            }
            Uavgfloor | Uavgceil | Savgfloor | Savgceil => {
                let is_signed = matches!(def.opcode, Savgfloor | Savgceil);
                at(1).average(&at(2), is_signed, matches!(def.opcode, Uavgceil | Savgceil))
            }
            Uaddsat | Saddsat | Usubsat | Ssubsat => {
                let is_signed = matches!(def.opcode, Saddsat | Ssubsat);
                at(1).saturated(&at(2), is_signed, matches!(def.opcode, Usubsat | Ssubsat))
            }
            Fshl | Fshr | Rotl | Rotr => {
                let amount = self.function.constant_or_splat(def.sources().next_back()?)?;
                let amount = amount.zext(amount.width().max(32));
                let by = amount.urem(&Int::new(amount.width(), width.into()))?.at_most(width);
                let low_start = if matches!(def.opcode, Fshl | Rotl) { width - by } else { by };
                let high = at(1);
                let low = if matches!(def.opcode, Fshl | Fshr) { at(2) } else { high.clone() };
                let window = |high: &Int, low: &Int| {
                    low.zext(2 * width).insert(width, high).extract(low_start, width)
                };
                KnownBits { zero: window(&high.zero, &low.zero), one: window(&high.one, &low.one) }
            }
            Cttz | CttzZeroUndef => {
                KnownBits::fitting(width, u32::BITS - at(1).one.trailing_zeros().leading_zeros())
            }
            Ctls => {
                let most = self.function.ty(def.reg(1)).element_bits() - 1;
                let [least, most] = [signs(1) - 1, most].map(|it| Int::new(width, it.into()));
                KnownBits::between(&least, &most)
            }
            InsertVectorElt if ty.is_fixed_vector() => {
                let [_, vector, value, index] = def.regs();
                let index = self.function.direct_constant(index).map(|it| it.at_most(ty.lanes()));
                let (is_read, others) = match index.filter(|&lane| lane < ty.lanes()) {
                    Some(lane) => (lanes.bit(lane), lanes & !Int::one_bit(ty.lanes(), lane)),
                    None => (true, lanes.clone()),
                };
                let new = is_read.then(|| self.bits(value, &Int::one(1), depth).zext(width));
                let old = (!others.is_zero()).then(|| self.bits(vector, &others, depth));
                new.into_iter().chain(old).reduce(|new, old| new.either(&old))?
            }
            _ => return None,
        })
    }
}
