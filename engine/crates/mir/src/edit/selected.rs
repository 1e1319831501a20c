//! Building instructions that are already selected, and giving their registers classes.

use super::Editor;
use crate::mir::{
    Constraint, DataItem, Implicit, Inst, InstId, Marks, Opcode, Operand, PooledConstant, Reg,
    RegClass, RegData, RegState, TargetOpcode, Ty,
};
use crate::target_opcode;
use crate::trace::Edit;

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

    /// A register with a class and no type.
    pub fn new_reg_of(&mut self, class: RegClass) -> Reg {
        let constraint = Some(Constraint::Class(class));
        self.add_reg(RegData { name: self.fresh_reg_name(), ty: Ty::NONE, constraint })
    }

    /// An operand that reads a subregister, such as `%0.sub_32`.
    pub fn part_of(&mut self, whole: Reg, name: &str) -> Operand {
        let names = &mut self.function.sub_registers;
        let index = names.iter().position(|it| it == name).unwrap_or_else(|| {
            names.push(name.into());
            // A name alone changes nothing, so a replay may know it from the start.
            self.trace.iter_mut().for_each(|trace| trace.input.sub_registers.push(name.into()));
            names.len() - 1
        });
        let sub_register = u8::try_from(index + 1).unwrap_or(u8::MAX);
        Operand::Reg(whole, RegState { sub_register, ..RegState::USE })
    }

    /// Returns the operand that names it.
    pub fn pool_constant(&mut self, constant: PooledConstant) -> Operand {
        let item = DataItem::Constant(self.data.constants.len() as u32);
        self.record(|_| Edit::Constant(Box::new(constant.clone())));
        self.function.data.constants.push(constant);
        item.into()
    }

    /// Inserts an instruction, and narrows its registers to the classes that it takes. One that
    /// cannot be narrowed so is copied.
    pub fn insert_selected(&mut self, mut inst: Inst) -> InstId {
        let infos = inst.target_opcode().map_or(&[][..], TargetOpcode::operands);
        let mut results = Vec::new();
        for (operand, info) in inst.operands.iter_mut().zip(infos) {
            if let (Operand::Reg(reg, state), Some(class)) = (operand, info.class)
                && self.is_virtual(*reg)
                && self.constrain(*reg, class).is_none()
            {
                let given = std::mem::replace(reg, self.new_reg_of(class));
                match state.is_def() {
                    true => results.push(copy(given, *reg)),
                    false => _ = self.insert(copy(*reg, given)),
                }
            }
        }
        let id = self.insert(inst);
        results.into_iter().for_each(|copy| _ = self.insert(copy));
        id
    }

    /// A target instruction with these explicit operands, and the marks and implicit registers
    /// that the table gives it. It is not yet inserted.
    pub fn target_inst(
        &mut self,
        opcode: TargetOpcode,
        explicit: impl IntoIterator<Item = Operand>,
    ) -> Inst {
        let mut inst = Inst::target(opcode, explicit);
        if opcode == target_opcode!(SUBREG_TO_REG) && !self.release.subreg_to_reg_has_no_zero() {
            inst.operands.insert(1, Operand::Imm(0));
        }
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

fn copy(to: Reg, from: Reg) -> Inst {
    Inst::new(Opcode::Copy, [Operand::def(to), from.into()])
}
