//! How values enter and leave a generated function: AArch64's registers, calls and returns.

use super::draft::{Draft, on};
use super::{Generator, objects};
use crate::mir::Opcode::*;
use crate::mir::ty::{P0, S32, S64, V2S64};
use crate::mir::{
    Access, BlockId, Function, Inst, Name, Operand, Position, Reg, RegState, SymbolKind, Traits, Ty,
};
use crate::target_opcode;

/// The letter of the registers that hold a type.
pub fn bank(ty: Ty) -> Option<char> {
    match (ty.bits(), ty.is_vector()) {
        (32, false) => Some('w'),
        (64, false) => Some('x'),
        (64, true) => Some('d'),
        (128, _) => Some('q'),
        _ => None,
    }
}

pub fn starts_call(inst: &Inst) -> bool {
    inst.is(target_opcode!(ADJCALLSTACKDOWN))
}

pub fn ends_call(inst: &Inst) -> bool {
    inst.is(target_opcode!(ADJCALLSTACKUP))
}

impl Draft {
    /// Reads a register as it was on entry, whatever has been written since.
    pub fn argument(&mut self, name: &str, ty: Ty) -> Reg {
        let (entry, physical) = (BlockId(0), self.physical(name));
        let live_ins = &mut self.function.block_mut(entry).live_ins;
        if live_ins.iter().all(|(reg, _)| *reg != physical) {
            live_ins.push((physical, Name::default()));
        }
        let function = &self.function;
        let is_argument = |inst: &Inst| inst.opcode == Copy && !function.is_virtual(inst.reg(1));
        let next = function.insts_in(entry).find(|&id| !is_argument(&function[id]));
        let place = std::mem::replace(&mut self.place, Position { block: entry, next });
        let reg = self.copy_from(name, ty);
        self.place = place;
        reg
    }

    /// Passes each value in the register named beside it, and `stacked` on the stack.
    pub fn call(
        &mut self,
        callee: &str,
        arguments: &[(&str, Reg)],
        stacked: Option<Reg>,
        result: Option<Ty>,
    ) -> Option<Reg> {
        let [sp, lr, x0] = ["sp", "lr", "x0"].map(|name| self.physical(name));
        let reads = |reg| Operand::Reg(reg, RegState::IMPLICIT_USE);
        let writes = |reg| Operand::Reg(reg, RegState::IMPLICIT_DEF);
        let bytes = Operand::Imm(if stacked.is_some() { 8 } else { 0 });
        let adjustment = [bytes, Operand::Imm(0), writes(sp), reads(sp)];

        self.push(Inst::target(target_opcode!(ADJCALLSTACKDOWN), adjustment.clone()));
        if let Some(value) = stacked {
            let top = self.copy_from("sp", P0);
            let memory = objects::memory(Access::STORE, self.ty(value), 8);
            self.push(on(Store, &[value, top]).with_memory(memory));
        }
        let callee = Operand::symbol(SymbolKind::Global, callee);
        let preserved = Operand::verbatim("csr_aarch64_aapcs");
        let mut operands = vec![callee, preserved, writes(lr), reads(sp)];
        for &(name, value) in arguments {
            operands.push(reads(self.copy_to(name, value)));
        }
        operands.extend(result.map(|_| writes(x0)));
        self.push(Inst::target(target_opcode!(BL), operands));
        self.push(Inst::target(target_opcode!(ADJCALLSTACKUP), adjustment));
        result.map(|ty| self.copy_from("x0", ty))
    }

    fn leave(&mut self, returned: Option<Reg>) {
        let register = returned.map(|reg| self.copy_to("x0", reg));
        let operands = register.map(|reg| Operand::Reg(reg, RegState::IMPLICIT_USE));
        self.push(Inst::target(target_opcode!(RET_ReallyLR), operands));
    }
}

impl Generator<'_, '_> {
    pub(super) fn take_integer_arguments(&mut self) {
        self.arguments = ["x0", "x1", "x2"].map(|name| self.draft.argument(name, S64)).into();
        self.scope.values.clone_from(&self.arguments);
    }

    pub(super) fn finish(mut self) -> Function {
        self.leave();
        self.draft.finish()
    }

    /// Shows the results, so that no instruction is dead, and returns.
    pub(super) fn leave(&mut self) {
        let function = &self.draft.function;
        let mut shown = self.scope.results.clone();
        // Without a world, the returned value is all that can be seen of a run.
        shown.retain(|&reg| function.use_count(reg) == 0 || !self.profile.has_world);
        if self.profile.is_defined {
            let words: Vec<Reg> = shown.into_iter().flat_map(|reg| self.words(reg)).collect();
            let total = words.into_iter().reduce(|total, word| self.mix(total, word));
            self.draft.leave(total.or(self.arguments.first().copied()));
        } else {
            shown.into_iter().for_each(|reg| self.output(reg));
            self.draft.leave(None);
        }
    }

    fn mix(&mut self, total: Reg, word: Reg) -> Reg {
        let turned = self.draft.op_with_number(Rotl, total, 7);
        self.draft.op(Xor, S64, &[turned, word])
    }

    /// Values of type `s64` that hold all the bits of `reg`.
    fn words(&mut self, reg: Reg) -> Vec<Reg> {
        let ty = self.draft.ty(reg);
        let parts = match (ty.is_vector(), ty.bits()) {
            (false, ..=64) => return vec![self.draft.resize(Zext, S64, reg)],
            (false, _) => {
                let high = self.draft.op_with_number(Lshr, reg, 64);
                vec![self.draft.op(Trunc, S64, &[reg]), self.draft.op(Trunc, S64, &[high])]
            }
            (true, 64) => vec![self.draft.op(Bitcast, S64, &[reg])],
            (true, 128) if ty != V2S64 => vec![self.draft.op(Bitcast, V2S64, &[reg])],
            (true, _) => {
                let lane = |index| {
                    let index = self.draft.number(S64, index);
                    self.draft.op(ExtractVectorElt, ty.element(), &[reg, index])
                };
                (0..ty.lanes()).map(lane).collect()
            }
        };
        parts.into_iter().flat_map(|part| self.words(part)).collect()
    }

    /// Each route out meets other artifacts of the legalizer.
    pub(super) fn output(&mut self, reg: Reg) {
        let ty = self.draft.ty(reg);
        let luck = self.choose.below(10);
        if let Some(bank) = bank(ty).filter(|_| luck > 0) {
            self.draft.copy_to(&format!("{bank}0"), reg);
        } else if ty.is_scalar() && ty.bits() < 64 && luck > 2 {
            let extension = self.choose.pick(&[Anyext, Anyext, Zext, Sext]);
            let wide = self.draft.op(extension, if ty.bits() < 32 { S32 } else { S64 }, &[reg]);
            self.output(wide);
        } else if ty.is_vector() && luck > 5 {
            let types = vec![ty.element(); ty.lanes() as usize];
            let lanes = self.draft.define(&types, on(UnmergeValues, &[reg]));
            lanes.into_iter().for_each(|lane| self.output(lane));
        } else if ty.is_vector() && ty.element_bits() < 8 && luck > 0 {
            let wide = ty.with_element_bits(self.choose.pick(&[8, 16, 32]));
            let wide = self.draft.op(Anyext, wide, &[reg]);
            self.output(wide);
        } else {
            let address = self.draft.argument("x8", P0);
            let memory = objects::aligned_memory(Access::STORE, ty);
            self.draft.push(on(Store, &[reg, address]).with_memory(memory));
        }
    }
}

/// Whether it must stay where it is, as a phi, a branch, or a copy of a physical register must.
pub fn is_pinned(function: &Function, inst: &Inst) -> bool {
    let mut regs = inst.operands.iter().filter_map(Operand::as_reg);
    inst.has(Traits::PHI | Traits::TERMINATOR) || regs.any(|reg| !function.is_virtual(reg))
}
