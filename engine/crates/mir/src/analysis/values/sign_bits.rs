//! How many sign bits each opcode's result has.

use super::{Lanes, Values, bit_count};
use crate::mir::{Inst, Opcode::*, Reg};
use crate::num::Int;

/// What an opcode's own rule says.
enum Signs {
    Final(u32),
    /// The known bits may still improve on it.
    AtLeast(u32),
}

use Signs::{AtLeast, Final};

impl Values<'_> {
    pub(super) fn signs(&self, reg: Reg, lanes: &Lanes, depth: u32) -> u32 {
        if let Some(value) = self.function.direct_constant(reg) {
            return value.sign_bits();
        }
        let within_reach = depth < self.max_depth && !lanes.is_zero();
        let Some((reg, def)) = within_reach.then(|| self.definition(reg)).flatten() else {
            return 1;
        };
        let count = match self.signs_of(reg, def, lanes, depth) {
            Final(count) => count,
            AtLeast(count) => count.max(self.bits(reg, lanes, depth).sign_bits()),
        };
        count.min(self.function.ty(reg).element_bits()).max(1)
    }

    fn signs_of(&self, reg: Reg, def: &Inst, lanes: &Lanes, depth: u32) -> Signs {
        let ty = self.function.ty(reg);
        let width = ty.element_bits();
        let at = |position| self.signs(def.reg(position), lanes, depth + 1);
        let fewer = |a, b| match at(a) {
            1 => 1,
            count => count.min(at(b)),
        };
        let source_width = || self.function.ty(def.reg(1)).element_bits();
        let truncated = |count: u32| match (count + width).saturating_sub(source_width()) {
            0 => AtLeast(1),
            left => Final(left),
        };
        match def.opcode {
            Copy => Final(1),
            Sext => Final(at(1) + width.saturating_sub(source_width())),
            SextInreg | AssertSext => {
                Final(at(1).max((width + 1).saturating_sub(bit_count(def, 2))))
            }
            Trunc => truncated(at(1)),
            SplatVector => truncated(self.signs(def.reg(1), &Int::one(1), depth + 1)),
            Load if lanes.is_one() => Final(range_signs(def, width)),
            Sextload | Zextload if ty.is_vector() => Final(1),
            Sextload | Zextload => Final(match range_signs(def, width) {
                1 => {
                    let loaded = def.memory.first().map_or(width, |memory| memory.ty.bits());
                    width.saturating_sub(loaded) + u32::from(def.opcode == Sextload)
                }
                count => count,
            }),
            And | Or | Xor => AtLeast(fewer(1, 2)),
            Select => Final(fewer(3, 2)),
            Smin | Smax | Umin | Umax => Final(fewer(2, 1)),
            Srem if self.function.release.knows_bits_of_more_opcodes() => Final(at(1)),
            Fcmeq | Fcmge | Fcmgt => AtLeast(width),
            Add | Sub => self.sum_signs(def, lanes, depth),
            Ashr => {
                let amounts = self.shift_amounts(def.reg(2), lanes, depth + 1);
                AtLeast(at(1).saturating_add(amounts.map_or(0, |(least, _)| least)))
            }
            Shl => self.left_shift_signs(def, lanes, depth + 1).map_or(AtLeast(1), Final),
            Icmp | Fcmp => Final(if ty.is_vector() { width } else { width - 1 }),
            Uaddo | Uadde | Saddo | Sadde | Usubo | Usube | Ssubo | Ssube | Umulo | Smulo
                if reg == def.reg(1) && ty.is_vector() =>
            {
                Final(width)
            }
            BuildVector | ConcatVectors | ShuffleVector if !ty.is_scalable() => {
                let Some(parts) = self.feeding(def, lanes) else { return Final(1) };
                // LLVM gives up on a shuffle that reads only its second operand.
                if def.opcode == ShuffleVector && parts.iter().all(|part| part.0 != def.reg(1)) {
                    return AtLeast(1);
                }
                let mut counts = parts.iter().map(|(it, lanes)| self.signs(*it, lanes, depth + 1));
                let least = counts.try_fold(width, |least, it| (it > 1).then(|| least.min(it)));
                AtLeast(least.unwrap_or(1))
            }
            _ => AtLeast(1),
        }
    }

    /// A sum loses one sign bit to its carry, unless it negates or decrements what is not negative.
    fn sum_signs(&self, def: &Inst, lanes: &Lanes, depth: u32) -> Signs {
        let [_, left, right] = def.regs();
        let signs = |reg| self.signs(reg, lanes, depth + 1);
        let bits = |reg| self.bits(reg, lanes, depth);
        let right_signs = signs(right);
        if right_signs <= 1 + u32::from(def.opcode == Add) {
            return Final(1);
        }
        let left_signs = signs(left);
        let only_operand = match def.opcode {
            Sub if bits(left).zero.is_all_ones() => Some((bits(right), right_signs)),
            _ if left_signs == 1 => return Final(1),
            Add if bits(right).one.is_all_ones() => Some((bits(left), left_signs)),
            _ => None,
        };
        match only_operand {
            Some((known, _)) if known.max().active_bits() <= 1 => Final(known.width()),
            Some((known, count)) if known.is_non_negative() => AtLeast(count),
            _ => AtLeast(left_signs.min(right_signs) - 1),
        }
    }

    /// `depth` is that of the shift's operands.
    fn left_shift_signs(&self, def: &Inst, lanes: &Lanes, depth: u32) -> Option<u32> {
        let [_, value, amount] = def.regs();
        let (least, most) = self.shift_amounts(amount, lanes, depth)?;
        let remaining = |count: u32| count.checked_sub(most).filter(|&left| left > 0);
        // Bits that an extension adds and the shift drops may as well have been sign bits.
        let extension = self.function.def_inst(value).filter(|it| it.opcode.is_extend());
        let through_extension = extension.and_then(|extension| {
            let width = |reg| self.function.ty(reg).element_bits();
            let added = width(value).checked_sub(width(extension.reg(1)))?;
            (added <= least)
                .then(|| remaining(added + self.signs(extension.reg(1), lanes, depth)))?
        });
        through_extension.or_else(|| remaining(self.signs(value, lanes, depth)))
    }

    /// The least and the greatest value of `amount`, if all are below its own width.
    fn shift_amounts(&self, amount: Reg, lanes: &Lanes, depth: u32) -> Option<(u32, u32)> {
        let width = self.function.ty(amount).element_bits();
        let constant = |reg| Some(self.function.direct_constant(reg)?.at_most(width));
        let def = self.function.def_inst(amount)?;
        let constants: Option<Vec<u32>> = match def.opcode {
            BuildVector => self.feeding(def, lanes)?.iter().map(|lane| constant(lane.0)).collect(),
            _ => constant(amount).map(|value| vec![value]),
        };
        let amounts = constants.unwrap_or_else(|| {
            let known = self.bits(amount, lanes, depth);
            vec![known.min().at_most(width), known.max().at_most(width)]
        });
        Some((*amounts.iter().min()?, *amounts.iter().max()?)).filter(|&(_, most)| most < width)
    }
}

/// The sign bits that every value in a load's `!range` has, once it is extended to `width`.
fn range_signs(load: &Inst, width: u32) -> u32 {
    let intervals = load.memory.iter().flat_map(|it| &it.range).flat_map(|it| &it.intervals);
    let counts = intervals.map(|(first, end)| {
        let last = end - Int::one(end.width());
        let added = width.saturating_sub(first.width());
        if load.opcode == Zextload && added > 0 {
            let wraps = first.unsigned_cmp(&last).is_gt();
            return added + if wraps { 0 } else { last.leading_zeros() };
        }
        let wraps = first.signed_cmp(&last).is_gt();
        let own = if wraps { 1 } else { first.sign_bits().min(last.sign_bits()) };
        own + if load.opcode == Sextload { added } else { 0 }
    });
    counts.min().unwrap_or(1)
}
