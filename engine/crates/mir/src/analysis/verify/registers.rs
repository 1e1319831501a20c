//! What a generic register may be marked with, and what it needs at its function's stage.

use super::Checked;
use crate::diag::Diagnostic;
use crate::mir::{Function, Inst, Marks, Opcode, Operand, Reg, Traits};

pub fn check(function: &Function, inst: &Inst) -> Checked {
    let stage = function.properties;
    if inst.opcode == Opcode::Target || stage.failed_isel {
        return Ok(());
    }
    let is_generic = inst.opcode != Opcode::Copy && !inst.has(Traits::AARCH64);
    require!(inst, !(is_generic && stage.selected), "it cannot be in a selected function");
    for operand in &inst.operands {
        let &Operand::Reg(reg, state) = operand else { continue };
        let is_plain = !state.marks.intersects(Marks::DEBUG_USE | Marks::UNDEF)
            && state.tied_to.is_none()
            && state.sub_register == 0;
        if is_plain && !stage.reg_bank_selected && !stage.selected {
            continue;
        }
        let name = &function.reg(reg).name;
        let is_debug = state.marks.contains(Marks::DEBUG_USE);
        require!(inst, !is_debug, "only debug information can mark {name} as a debug-use");
        require!(inst, state.tied_to.is_none(), "{name} cannot be tied to a result");
        if !is_unassigned(function, reg) {
            continue;
        }
        require!(inst, state.sub_register == 0, "{name} has no class, so no sub-registers");
        if state.marks.contains(Marks::UNDEF) {
            let error = Diagnostic::error(format!("{name} is generic, so it cannot be undef"));
            return Err(error.with_help("define it with G_IMPLICIT_DEF"));
        }
        if stage.reg_bank_selected || stage.selected {
            let error = Diagnostic::error(format!("{name} has no register bank"));
            return Err(error.with_help("give it one, or take out 'regBankSelected: true'"));
        }
    }
    Ok(())
}

fn is_unassigned(function: &Function, reg: Reg) -> bool {
    function.is_virtual(reg) && function.reg(reg).constraint.is_none()
}
