//! A general register is at least a word, so what goes from one into a vector is widened first.

use gisel_mir::edit::Editor;
use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{InstId, ty};
use gisel_mir::trace::Fact;
use gisel_passes::target::Banks;

use super::GPR;
use crate::AArch64;

pub fn widen(e: &mut Editor, target: &AArch64, id: InstId) {
    let position = match e[id].opcode {
        Dup => 1,
        InsertVectorElt => 2,
        _ => return,
    };
    let narrow = e[id].reg(position);
    let was_copied = e.def_inst(narrow).is_some_and(|def| def.opcode == Copy)
        && target.of(e, e.origin(narrow)) != Some(GPR)
        && e.def(narrow) == e.previous(id)
        && e[id].opcode == Dup;
    if e.ty(narrow).bits() >= 32 || target.of(e, narrow) != Some(GPR) || was_copied {
        return;
    }
    e.note(|e| Fact::Guard(format!("{} is widened, as no gpr is that small", e.reg(narrow).name)));
    let wide = e.new_reg_in(GPR, ty::I32);
    match e.direct_constant(narrow).cloned().filter(|_| e[id].opcode == Dup) {
        Some(value) => e.at(id).int(wide, value),
        None => e.at(id).anyext(wide, narrow),
    };
    e.change_quietly(id, |inst| inst.set_reg(position, wide));
}
