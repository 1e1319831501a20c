//! What code promises without computing anything: assumptions, and the lifetimes of stack slots.

use gisel_mir::mir::promises::{ASSUME, DEREFERENCEABLE, NOUNDEF};
use gisel_mir::mir::{Access, MemOperand, Operand};

use super::{Operation, Results};
use crate::semantics::machine::Machine;
use crate::semantics::memory::Contents;
use crate::semantics::value::Lane;

impl<'t> Machine<'t> {
    pub(super) fn keep_promise(&mut self, operation: &Operation<'t>) -> Results<'t> {
        let inst = operation.inst;
        match (inst.intrinsic().unwrap_or(inst.mnemonic()), &operation.args[..]) {
            (ASSUME, [condition]) => {
                let Lane { bits, poison, .. } = self.settle(condition.clone())[0];
                self.undefined_if(poison | !bits.bit(0), "the assumption does not hold");
            }
            (NOUNDEF, [value]) => {
                let [first, second] = [(); 2].map(|()| self.settle(value.clone()));
                let is_unfit = |(a, b): (&Lane<'t>, &Lane<'t>)| a.poison | !a.bits.equals(b.bits);
                let is_unfit = self.terms.any(first.iter().zip(&second).map(is_unfit));
                self.undefined_if(is_unfit, "a noundef value is poison or undef");
            }
            (DEREFERENCEABLE, [pointer]) => {
                let access = Access::LOAD | Access::DEREFERENCEABLE;
                let size = self.terms.int(64, operation.imm()?.into());
                self.dereference(pointer[0], size, &MemOperand { access, ..MemOperand::default() });
            }
            (marker @ ("LIFETIME_START" | "LIFETIME_END"), []) => {
                let Operand::Stack(slot) = inst.operands.first()? else { return None };
                let id = self.slot_object(slot.index).filter(|_| !slot.is_fixed)?;
                self.dead_slots.retain(|&dead| dead != id);
                self.dead_slots.extend((marker == "LIFETIME_END").then_some(id));
                let start = self.world.resolve(self.world.address_of(id));
                let size = self.terms.int(64, self.world.object(id).size.into());
                self.memory.write_block(&start, size, Contents::Undef);
            }
            _ => return None,
        }
        Some(Vec::new())
    }
}
