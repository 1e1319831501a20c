//! The known bits of each opcode's result.

use super::{KnownBits, Lanes, Values, bit_count};
use crate::mir::{Inst, Opcode::*, Operand, Reg};
use crate::num::Int;

impl Values<'_> {
    pub(super) fn bits(&self, reg: Reg, lanes: &Lanes, depth: u32) -> KnownBits {
        let width = self.function.ty(reg).element_bits();
        let is_asked = depth < self.max_depth && !lanes.is_zero();
        let Some((reg, def)) = is_asked.then(|| self.definition(reg)).flatten() else {
            return KnownBits::unknown(width);
        };
        // Most of what is asked about is one of these, and `bits_of` is slow to enter.
        match (def.opcode, def.int()) {
            (Constant, Some(value)) if value.width() == width => KnownBits::exactly(value.clone()),
            (Load, _) if def.memory.first().is_none_or(|it| it.range.is_none()) => {
                KnownBits::unknown(width)
            }
            _ => match self.bits_of(reg, def, lanes, depth + 1) {
                Some(known) if known.width() == width => known,
                _ => KnownBits::unknown(width),
            },
        }
    }

    /// `depth` is that of `def`'s operands.
    #[inline(never)]
    fn bits_of(&self, reg: Reg, def: &Inst, lanes: &Lanes, depth: u32) -> Option<KnownBits> {
        let ty = self.function.ty(reg);
        let width = ty.element_bits();
        let at = |position| self.bits(def.reg(position), lanes, depth);
        let high_half = |extend: fn(&KnownBits, u32) -> KnownBits| {
            let right = Some(at(2)).filter(|it| !it.is_unknown())?;
            let product = extend(&at(1), 2 * width).mul(&extend(&right, 2 * width));
            Some(product.map(|mask| mask.extract(width, width)))
        };
        let count_up_to = |most: u32| KnownBits::fitting(width, u32::BITS - most.leading_zeros());
        if self.function.release.knows_bits_of_more_opcodes()
            && let Some(known) = self.later_bits(def, lanes, depth)
        {
            return Some(known);
        }
        Some(match def.opcode {
            // Plain copies never get here: this one changes the type.
            Copy if !ty.is_vector() && !self.function.ty(def.reg(1)).is_vector() => {
                at(1).anyext(width)
            }
            Phi => self.common_bits(def.sources().map(|value| (value, lanes.clone())), depth)?,
            Select => at(3).either(&at(2)),

            PtrAdd if ty.is_vector() => return None,
            PtrAdd if self.function.module.is_non_integral(ty.address_space()) => return None,
            // One unknown side is enough, and most pointers are unknown.
            Add | PtrAdd => Some(at(1)).filter(|it| !it.is_unknown())?.add(&at(2).sext(width)),
            Sub => at(1).sub(&at(2)),
            Mul => at(1).mul(&at(2)),
            Umulh => high_half(KnownBits::zext)?,
            Smulh => high_half(KnownBits::sext)?,
            And => at(1).and(&at(2)),
            Or => at(1).or(&at(2)),
            Xor => at(1).xor(&at(2)),
            Shl => at(1).shl(&at(2)),
            Lshr => at(1).lshr(&at(2)),
            Ashr => at(1).ashr(&at(2)),
            Umax => at(1).umax(&at(2)),
            Umin => at(1).max_in_order(&at(2), Int::all_ones(width)),
            Smax => at(1).max_in_order(&at(2), Int::signed_min(width)),
            Smin => at(1).max_in_order(&at(2), Int::signed_max(width)),
            Abs => {
                let signs = self.signs(def.reg(1), lanes, depth);
                at(1).abs().zext((width + 1).saturating_sub(signs)).zext(width)
            }
            Bswap => at(1).map(Int::swap_bytes),
            Bitreverse => at(1).map(Int::reverse_bits),
            Ctpop => count_up_to(at(1).max().count_ones()),
            Ctlz | CtlzZeroUndef => count_up_to(at(1).one.leading_zeros()),
            Ubfx => bit_field(&at(1), &at(2), &at(3)),
            Sbfx => {
                let size = at(3).zext(width);
                let spare = KnownBits::exactly(Int::new(width, width.into())).sub(&size);
                bit_field(&at(1), &at(2), &size).shl(&spare).ashr(&spare)
            }

            Icmp | Fcmp if !ty.is_vector() => KnownBits::fitting(width, 1),
            Uaddo | Uadde | Saddo | Sadde | Usubo | Usube | Ssubo | Ssube | Umulo | Smulo
                if reg == def.reg(1) && !ty.is_vector() =>
            {
                KnownBits::fitting(width, 1)
            }
            Uaddo | Saddo if reg == def.result() => at(2).add(&at(3)),
            Uadde | Sadde if reg == def.result() => at(2).add_with_carry(&at(3), &at(4)),

            Inttoptr | Ptrtoint if ty.is_vector() => return None,
            Zext | Trunc | Inttoptr | Ptrtoint => at(1).zext(width),
            Sext => at(1).sext(width),
            Anyext => at(1).anyext(width),
            SextInreg | AssertSext => at(1).zext(bit_count(def, 2).min(width)).sext(width),
            AssertZext => at(1).zext(bit_count(def, 2).min(width)).zext(width),
            AssertAlign => KnownBits::aligned(width, def.imm(2)?.checked_ilog2()?),
            FrameIndex => {
                let &Operand::Stack(slot) = def.operands.get(1)? else { return None };
                KnownBits::aligned(width, self.function.frame.get(slot)?.align.checked_ilog2()?)
            }

            Load => loaded_bits(def)?.anyext(width),
            Sextload if !ty.is_vector() => loaded_bits(def)?.sext(width),
            Zextload if !ty.is_vector() => loaded_bits(def)?.zext(width),

            _ => return self.rearranged_bits(reg, def, lanes, depth),
        })
    }

    /// Opcodes that move parts and lanes about.
    fn rearranged_bits(
        &self,
        reg: Reg,
        def: &Inst,
        lanes: &Lanes,
        depth: u32,
    ) -> Option<KnownBits> {
        let ty = self.function.ty(reg);
        let width = ty.element_bits();
        match def.opcode {
            SplatVector => Some(self.bits(def.reg(1), &Int::one(1), depth).zext(width)),
            BuildVector | ConcatVectors | ShuffleVector if !ty.is_scalable() => {
                self.common_bits(self.feeding(def, lanes)?.into_iter(), depth)
            }
            MergeValues => {
                let parts = (0..).zip(def.sources());
                Some(parts.fold(KnownBits::unknown(width), |whole, (index, part)| {
                    let part = self.bits(part, lanes, depth);
                    let offset = index * part.width();
                    KnownBits {
                        zero: whole.zero.insert(offset, &part.zero),
                        one: whole.one.insert(offset, &part.one),
                    }
                }))
            }
            UnmergeValues => {
                let source = def.sources().next()?;
                let whole = self.function.ty(source);
                let index = def.result_position(reg)? as u32;
                if !whole.is_vector() {
                    let known = self.bits(source, &Int::one(1), depth);
                    let part = known.map(|mask| mask.extract(index * width, width));
                    return (!ty.is_vector()).then_some(part);
                }
                let lanes = lanes.zext(whole.lanes()).shl(index * ty.lanes());
                (whole.element() == ty.element() && !whole.is_scalable())
                    .then(|| self.bits(source, &lanes, depth))
            }
            ExtractVectorElt => {
                let [_, vector, index] = def.regs();
                let whole = Some(self.function.ty(vector)).filter(|it| it.is_fixed_vector())?;
                let count = whole.lanes();
                let lanes = match self.function.direct_constant(index).map(|it| it.at_most(count)) {
                    Some(lane) if lane < count => Int::one_bit(count, lane),
                    _ => Int::all_ones(count),
                };
                Some(self.bits(vector, &lanes, depth).anyext(width))
            }
            _ => None,
        }
    }

    fn common_bits(
        &self,
        values: impl Iterator<Item = (Reg, Lanes)>,
        depth: u32,
    ) -> Option<KnownBits> {
        let mut known = values.map(|(value, lanes)| self.bits(value, &lanes, depth));
        let first = known.next().filter(|it| !it.is_unknown())?;
        known.try_fold(first, |common, next| {
            Some(common.either(&next)).filter(|it| !it.is_unknown())
        })
    }
}

fn bit_field(source: &KnownBits, offset: &KnownBits, size: &KnownBits) -> KnownBits {
    let width = source.width();
    let mask = KnownBits {
        zero: !Int::low_bits(width, size.max().at_most(width)),
        one: Int::low_bits(width, size.min().at_most(width)),
    };
    source.lshr(offset).and(&mask)
}

/// The high bits on which every value in the load's `!range` agrees.
fn loaded_bits(load: &Inst) -> Option<KnownBits> {
    let memory = load.memory.first()?;
    let width = Some(memory.ty.element_bits()).filter(|&bits| bits > 0)?;
    let intervals = memory.range.iter().flat_map(|range| &range.intervals);
    let prefixes = intervals.map(|(first, end)| {
        let (first, last) = (first.zext(width), end.zext(width) - Int::one(width));
        let wraps = first.unsigned_cmp(&last).is_gt();
        let shared = if wraps { 0 } else { (&first ^ &last).leading_zeros() };
        KnownBits::exactly(first).map(|mask| mask & Int::high_bits(width, shared))
    });
    Some(prefixes.reduce(|a, b| a.either(&b)).unwrap_or_else(|| KnownBits::unknown(width)))
}
