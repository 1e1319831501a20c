//! The `cse` pass, which merges the equal instructions that a block already has.

use gisel_mir::config::CseFlags;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Constraint, Flags, Function, Inst, InstId, Opcode, Operand, Traits, Ty};
use gisel_mir::trace::{Fact, StepKind};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use crate::pass::Job;
use crate::target::Target;

#[derive(PartialEq, Eq, Hash)]
struct Computation {
    opcode: Opcode,
    flags: Flags,
    results: SmallVec<[(Ty, Option<Constraint>); 1]>,
    operands: SmallVec<[Operand; 3]>,
    /// For a strict operation, how often the floating-point environment may have changed before it.
    environment: usize,
}

pub fn run(Job { editor, target, .. }: Job) -> Result<(), Diagnostic> {
    let flags_matter = editor.config.cse_flags == CseFlags::Separate;
    for block in editor.blocks().to_vec() {
        let (mut seen, mut environment) = (FxHashMap::default(), 0);
        for id in editor.insts_in(block).collect::<Vec<_>>() {
            environment += usize::from(
                editor[id].has(Traits::EFFECT | Traits::CALL) || touches_status(editor, target, id),
            );
            if let Some(mut computation) = computation(editor, &editor[id], environment) {
                computation.flags = if flags_matter { computation.flags } else { Flags::NONE };
                let kept = *seen.entry(computation).or_insert(id);
                if kept != id {
                    merge(editor, kept, id);
                }
            }
        }
    }
    Ok(())
}

/// Whether it copies to or from the registers that hold the rounding mode and the exception flags.
fn touches_status(function: &Function, target: &dyn Target, id: InstId) -> bool {
    let mut status = target.float_status().iter().filter_map(|name| function.find_physical(name));
    status.any(|reg| function[id].operands.iter().any(|it| it.as_reg() == Some(reg)))
}

/// `None` unless the results follow from the operands alone.
fn computation(function: &Function, inst: &Inst, environment: usize) -> Option<Computation> {
    let impure = Traits::LOADS | Traits::STORES | Traits::EFFECT | Traits::TERMINATOR;
    let is_pure = !inst.has(impure | Traits::PHI | Traits::CONVERGENT)
        && !matches!(inst.opcode, Opcode::Copy | Opcode::Target)
        && !inst.flags.contains(Flags::NOMERGE)
        && inst.operands.iter().filter_map(Operand::as_reg).all(|reg| function.is_virtual(reg));
    let unmarked =
        |operand: &Operand| operand.as_reg().map_or_else(|| operand.clone(), Operand::from);
    (is_pure && inst.result_count() > 0).then(|| Computation {
        opcode: inst.opcode,
        flags: inst.flags,
        results: inst.results().map(|it| (function.ty(it), function.reg(it).constraint)).collect(),
        operands: inst.operands[inst.result_count()..].iter().map(unmarked).collect(),
        environment: if inst.has(Traits::STRICT) { environment } else { 0 },
    })
}

fn merge(editor: &mut Editor, kept: InstId, twin: InstId) {
    editor.begin_step(StepKind::Cse, Some(twin), |it| format!("merge {}", it[twin].opcode));
    editor.note(|it| {
        let [kept, twin] = [kept, twin].map(|inst| &it.reg(it[inst].result()).name);
        Fact::Summary(
            format!("{twin} computes what {kept} does, so {kept} stands for both.").into(),
        )
    });
    if let Some(step) = editor.open_step() {
        step.matched.push(kept);
    }
    editor.merge_flags(kept, editor[twin].flags);
    for position in 0..editor[twin].result_count() {
        editor.replace_uses(editor[twin].reg(position), editor[kept].reg(position));
    }
    editor.erase(twin);
    editor.drain_events();
}
