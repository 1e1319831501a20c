//! What is left to do once every instruction is selected.

use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Block, BlockId, InstId, Opcode, Reg, Ty};
use gisel_mir::text::inst_text;
use gisel_mir::trace::StepKind;
use rustc_hash::FxHashSet;

pub fn finish(e: &mut Editor, reached: &[BlockId]) -> Result<(), Diagnostic> {
    empty_unreached_blocks(e, reached);
    erase_idle_copies(e);
    let is_unplaced = |e: &Editor, reg| e.is_virtual(reg) && e.reg(reg).class().is_none();
    if let Some((reg, id)) =
        e.regs().find_map(|reg| Some((reg, mention(e, reg).filter(|_| is_unplaced(e, reg))?)))
    {
        let (name, text) = (&e.reg(reg).name, inst_text(e, &e[id]));
        let message =
            format!("{name} has no class after selection: {text} (in function: {})", e.name);
        return Err(fail(e, id, message));
    }
    e.begin_step(StepKind::Select, None, |_| "types".into());
    e.summarize(|_| "Each register has a class now, so the types go.".into());
    for reg in e.regs() {
        if e.ty(reg).is_some() {
            e.change_reg(reg, |data| data.ty = Ty::NONE);
        }
    }
    Ok(())
}

fn mention(e: &Editor, reg: Reg) -> Option<InstId> {
    e.def(reg).or_else(|| e.users(reg).next())
}

fn empty_unreached_blocks(e: &mut Editor, reached: &[BlockId]) {
    if reached.len() == e.blocks().len() {
        return;
    }
    let reached: FxHashSet<_> = reached.iter().collect();
    e.begin_step(StepKind::DeadCode, None, |_| "unreachable code".into());
    for block in e.blocks().to_vec().into_iter().filter(|block| !reached.contains(block)) {
        for id in e.insts_in(block).collect::<Vec<_>>() {
            e.erase_dead(id);
        }
        e.change_block(block, |it: &mut Block| it.successors.clear());
    }
}

fn erase_idle_copies(e: &mut Editor) {
    e.begin_step(StepKind::Select, None, |_| "idle copies".into());
    e.summarize(|_| "A copy between two registers of one class does nothing.".into());
    // In this order each use moves once, however long a chain of copies is.
    for id in e.insts().filter(|&id| e[id].opcode == Opcode::Copy).collect::<Vec<_>>() {
        let [copy, source] = e[id].regs();
        let class = e.reg(copy).class();
        if class.is_some() && class == e.reg(source).class() {
            e.erase(id);
            e.replace_uses(copy, source);
            e.drain_events();
        }
    }
}

pub fn fail(e: &mut Editor, at: InstId, message: String) -> Diagnostic {
    e.begin_step(StepKind::Failure, Some(at), |_| "stopped".into());
    e.summarize(|_| message.clone());
    Diagnostic::error(message).at(e[at].span)
}
