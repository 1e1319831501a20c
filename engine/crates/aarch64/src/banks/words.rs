//! A general register is at least a word, and holds no floats. These rewrites make that plain, so
//! that selection has fewer cases.

use gisel_mir::edit::Editor;
use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{GPR, Inst, InstId, Operand, Reg, ty};
use gisel_mir::num::Int;
use gisel_mir::trace::Fact;
use gisel_passes::target::Banks;

use crate::AArch64;

pub fn fit(e: &mut Editor, target: &AArch64, id: InstId, copied: &[usize]) {
    let is_thorough = e.release.widens_to_words_in_gpr();
    let position = match e[id].opcode {
        Dup => 1,
        InsertVectorElt if !is_thorough => 2,
        Constant | Fconstant | Load | Store if is_thorough => 0,
        _ => return,
    };
    let reg = e[id].reg(position);
    if target.of(e, reg) != Some(GPR)
        || e[id].opcode != InsertVectorElt && copied.contains(&position)
    {
        return;
    }
    if let Some(value) = e[id].float() {
        e.note(|_| Fact::Guard("in gpr a float is the integer with its bits".into()));
        set_integer(e, id, value.bitcast());
    }
    if !e.ty(reg).is_scalar() || e.ty(reg).bits() >= 32 {
        return;
    }
    e.note(|e| Fact::Guard(format!("{} is widened, as no gpr is that small", e.reg(reg).name)));
    e.at(id).set_debug_location(None);
    if e[id].operands[position].is_def() {
        widen_result(e, id);
    } else {
        widen_source(e, id, position);
    }
}

fn set_integer(e: &mut Editor, id: InstId, value: Int) {
    e.change_quietly(id, |Inst { opcode, operands, .. }| {
        (*opcode, operands[1]) = (Constant, Operand::int(value));
    });
}

fn widen_result(e: &mut Editor, id: InstId) {
    let (narrow, wide) = (e[id].result(), e.new_reg_in(GPR, ty::I32));
    e.change_quietly(id, |inst| inst.set_reg(0, wide));
    if let Some(value) = e[id].int().map(|it| it.zext(32)) {
        set_integer(e, id, value);
    }
    let after = e.after(id);
    e.move_to(after).trunc(narrow, wide);
}

fn widen_source(e: &mut Editor, id: InstId, position: usize) {
    let narrow = e[id].reg(position);
    let known = truncated_word(e, narrow).filter(|_| e.release.widens_to_words_in_gpr());
    let wide = known.unwrap_or_else(|| {
        let wide = e.new_reg_in(GPR, ty::I32);
        match e.direct_constant(narrow).cloned().filter(|_| e[id].opcode == Dup) {
            Some(value) => e.int(wide, value),
            None => e.anyext(wide, narrow),
        }
    });
    e.change_quietly(id, |inst| inst.set_reg(position, wide));
    if let Some(trunc) = e.def(narrow).filter(|_| known.is_some() && e.use_count(narrow) == 0)
        && e.debug_users(narrow).count() == 0
    {
        e.erase_dead(trunc);
    }
}

/// The constant word that `reg` is the low part of.
fn truncated_word(e: &Editor, reg: Reg) -> Option<Reg> {
    let word = e.def_inst(reg).filter(|def| def.opcode == Trunc)?.reg(1);
    e.direct_constant(word).is_some_and(|it| it.width() == 32).then_some(word)
}
