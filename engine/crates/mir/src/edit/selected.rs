//! Building instructions that are already selected, and giving their registers classes.

use super::Editor;
use crate::mir::{
    Constraint, Implicit, Inst, Marks, Operand, Reg, RegClass, RegState, TargetOpcode,
};

impl Editor {
    /// Narrows where `reg` may live to `class`. `None`, and no change, if that leaves nothing.
    pub fn constrain(&mut self, reg: Reg, class: RegClass) -> Option<()> {
        let old = self.reg(reg).constraint;
        let new = Some(Constraint::Class(old.map_or(Some(class), |old| old.narrowed_to(class))?));
        if new != old {
            self.change_reg(reg, |data| data.constraint = new);
        }
        Some(())
    }

    /// A target instruction with these explicit operands, and the marks and implicit registers
    /// that the table gives it. It is not yet inserted.
    pub fn target_inst(
        &mut self,
        opcode: TargetOpcode,
        explicit: impl IntoIterator<Item = Operand>,
    ) -> Inst {
        let mut inst = Inst::target(opcode, explicit);
        for (operand, info) in inst.operands.iter_mut().zip(opcode.operands()) {
            if let Operand::Reg(_, state) = operand {
                state.marks.set(Marks::EARLY_CLOBBER, info.is_early_clobber);
            }
        }
        let Implicit { defs, uses } = opcode.implicit();
        for (names, state) in [(defs, RegState::IMPLICIT_DEF), (uses, RegState::IMPLICIT_USE)] {
            inst.operands.extend(names.iter().map(|name| Operand::Reg(self.physical(name), state)));
        }
        inst
    }
}
