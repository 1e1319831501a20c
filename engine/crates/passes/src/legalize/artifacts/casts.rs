//! Extensions, truncations and extractions of what is itself an artifact or a constant.

use gisel_mir::analysis::Values;
use gisel_mir::mir::{Opcode, Opcode::*, Reg, Ty};
use gisel_mir::num::Int;
use gisel_mir::trace::Fact;

use super::Combiner;
use crate::legalize::{Applied, Done, require};

impl Combiner<'_> {
    pub(super) fn extension(&mut self, outer: Opcode) -> Applied {
        let [result, source] = self.e[self.id].regs();
        let def = self.e.origin_def(source)?;
        let (ty, inner, original) = (self.e.ty(result), self.e[def].opcode, self.e[def].reg(1));
        let bits = self.e.ty(source).element_bits();
        let summary = match (outer, inner) {
            (Anyext, Trunc) => {
                if self.e.ty(original) == ty {
                    self.replace(result, original);
                } else {
                    self.e.resize(Anyext, result, original);
                }
                self.updated.push(result);
                "The high bits do not matter, so those that were cut off will do."
            }
            (Zext, Trunc | Sext) => {
                require(self.table.supports(And, &[ty]) && self.supports_constant(ty))?;
                let wide = self.resized(if inner == Sext { Sext } else { Anyext }, ty, original);
                self.clear_high_bits(result, wide, bits);
                "Clearing the high bits does the same, unless they are known to be clear."
            }
            (Sext, Trunc) => {
                let wide = self.resized(Anyext, ty, original);
                self.copy_sign_bit(result, wide, bits);
                "Extending in place does the same, unless the high bits are known to be sign bits."
            }
            (Zext, Zext) => {
                self.e.set_reg(self.id, 1, original);
                self.updated.push(result);
                return self
                    .folded(inner, "One extension does the work of two.")
                    .and(Some(Done::Committed));
            }
            (Anyext, Anyext) | (Anyext | Sext, Sext | Zext) => {
                self.define(inner, result, &[original]);
                "One extension does the work of two."
            }
            (_, Constant) if self.table.is_legal(Constant, &[ty]) => {
                let value = self.e[def].int()?;
                let value = if outer == Zext { value.zext(ty.bits()) } else { value.clone() };
                self.e.int(result, value);
                self.updated.push(result);
                "A constant is extended at once."
            }
            (Anyext, _) if inner.is_undef_or_poison() && self.table.is_legal(inner, &[ty]) => {
                let wide = self.e.op(inner, ty, &[]);
                self.replace(result, wide);
                "No bit of the result has a particular value."
            }
            (Sext | Zext, _) if inner.is_undef_or_poison() && self.supports_constant(ty) => {
                let zero = self.e.iconst(ty, 0);
                self.replace(result, zero);
                "The operand may be taken to be zero."
            }
            _ => return None,
        };
        self.folded(inner, summary)
    }

    fn resized(&mut self, extend: Opcode, ty: Ty, value: Reg) -> Reg {
        if self.e.ty(value) == ty { value } else { self.e.resize(extend, ty, value) }
    }

    fn values(&self) -> Values<'_> {
        Values::new(self.e, self.e.config.subtarget.opt_level)
    }

    fn clear_high_bits(&mut self, result: Reg, value: Reg, kept: u32) {
        let known = self.values().known_bits(value);
        if known.is_zero_in(&!Int::low_bits(known.width(), kept)) {
            self.e.note(|e| {
                Fact::Guard(format!("the known bits of {} are {known}", e.reg(value).name))
            });
            self.replace(result, value);
        } else {
            let mask = self.e.int(self.e.ty(result), Int::low_bits(known.width(), kept));
            self.e.and(result, value, mask);
        }
    }

    fn copy_sign_bit(&mut self, result: Reg, value: Reg, kept: u32) {
        let signs = self.values().sign_bits(value);
        if signs + kept > self.e.ty(value).element_bits() {
            self.e.note(|e| Fact::Guard(format!("{} has {signs} sign bits", e.reg(value).name)));
            self.replace(result, value);
        } else {
            self.e.op_imm(SextInreg, result, value, kept.into());
        }
    }

    fn supports_constant(&self, ty: Ty) -> bool {
        self.table.supports(Constant, &[ty.element()])
            && (!ty.is_vector() || self.table.supports(BuildVector, &[ty, ty.element()]))
    }

    pub(super) fn truncation(&mut self) -> Applied {
        let [result, source] = self.e[self.id].regs();
        let def = self.e.origin_def(source)?;
        let (ty, inner, first) = (self.e.ty(result), self.e[def].opcode, self.e[def].reg(1));
        let summary = match inner {
            Constant if self.table.is_legal(Constant, &[ty]) => {
                let value = self.e[def].int()?.clone();
                self.e.int(result, value);
                self.updated.push(result);
                "A constant is truncated at once."
            }
            MergeValues => {
                let part = self.e.ty(first);
                require(ty.is_scalar() && part.is_scalar())?;
                if ty == part {
                    self.replace(result, first);
                } else if ty.bits() < part.bits() {
                    self.define(Trunc, result, &[first]);
                } else {
                    require(
                        ty.bits().is_multiple_of(part.bits())
                            && self.table.supports(MergeValues, &[ty, part]),
                    )?;
                    let low: Vec<Reg> =
                        self.e[def].sources().take((ty.bits() / part.bits()) as usize).collect();
                    self.define(MergeValues, result, &low);
                }
                "Only the low parts are needed."
            }
            Trunc => {
                self.define(Trunc, result, &[first]);
                "One truncation does the work of two."
            }
            _ => {
                let found = self.find_elsewhere(result)?;
                self.replace(result, found);
                "These bits are already in a register of their own."
            }
        };
        self.folded(inner, summary)
    }

    pub(super) fn extraction(&mut self) -> Applied {
        let [result, source] = self.e[self.id].regs();
        let def = self.e.origin_def(source)?;
        let inner = self.e[def].opcode;
        if inner.is_undef_or_poison() {
            self.define(inner, result, &[]);
            return self.folded(inner, "No bit of the result has a particular value.");
        }
        require(inner.is_merge_like())?;
        let (each, start) =
            (self.e.ty(self.e[def].reg(1)).bits(), u32::try_from(self.e[self.id].imm(2)?).ok()?);
        require(start % each + self.e.ty(result).bits() <= each)?;
        let part = self.e[def].sources().nth((start / each) as usize)?;
        self.e.extract(result, part, start % each);
        self.updated.push(result);
        self.folded(inner, "The bits all lie in one part.")
    }
}
