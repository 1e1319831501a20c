//! Where an instruction came from and what becomes of it, read from the trace.
//!
//! What a step builds or reuses descends from its root and from what it matched. A constant is
//! shared by instructions that have nothing else in common, so one that merely serves as an operand
//! links no two of them.

use gisel_mir::mir::{Function, InstId, Opcode};
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Edit, Erasure, Step};
use rustc_hash::FxHashMap;

use super::listing::line_of;
use super::traced_run::TracedRun;
use super::{Lineage, Pick, step};

/// Of lines, of steps and of results.
const MOST_LISTED: usize = 200;

/// The instructions of one lineage.
#[derive(Default)]
pub struct Kin {
    ancestors: Family,
    descendants: Family,
    lineage: Lineage,
}

type Family = FxHashMap<InstId, Tie>;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Tie {
    /// A constant that the others read.
    Operand,
    Blood,
}

impl Kin {
    pub fn includes(&self, id: InstId) -> bool {
        self.ancestors.contains_key(&id) || self.descendants.contains_key(&id)
    }
}

impl TracedRun {
    pub fn follow(&mut self, pick: Option<Pick>) -> Option<Lineage> {
        if self.followed.as_ref().map(|(pick, _)| *pick) != pick {
            self.followed = pick.map(|pick| (pick, self.kin_of(pick)));
        }
        Some(self.followed.as_ref()?.1.lineage.clone())
    }

    fn kin_of(&mut self, pick: Pick) -> Kin {
        let mut kin = Kin::default();
        kin.lineage.is_ir = self.is_ir;
        let (seeds, steps_done) = self.seeds(pick, &mut kin.lineage);
        if seeds.is_empty() && kin.lineage.steps.is_empty() {
            kin.lineage.note = Some(self.why_nothing(pick));
            return kin;
        }
        kin.descendants = seeds.iter().map(|&id| (id, Tie::Blood)).collect();
        kin.ancestors = kin.descendants.clone();
        // It keeps every instruction that there ever was.
        let all = self.cursors.function_at(&self.trace, self.trace.steps.len());
        let (earlier, later) = self.trace.steps.split_at(steps_done);
        let (mut lines, steps) = (Vec::new(), &mut kin.lineage.steps);
        if let Pick::Inst { .. } = pick {
            for (index, step) in earlier.iter().enumerate().rev() {
                if trace_back(step, all, &mut kin.ancestors) {
                    steps.push(index + 1);
                    lines.extend(step::translated(step));
                }
            }
        }
        for (index, step) in (steps_done..).zip(later) {
            steps.extend(trace_on(step, all, &mut kin.descendants).then_some(index + 1));
        }
        let input = &self.trace.input;
        let read = input.insts().filter(|id| kin.ancestors.contains_key(id));
        lines.extend(read.filter_map(|id| input[id].span));
        let mut lines: Vec<_> = lines.into_iter().map(|span| self.lines.number(span)).collect();
        if let Pick::SourceLine(line) = pick {
            lines.push(line);
        }
        self.describe(&mut kin, lines);
        kin
    }

    /// The instructions that were picked, and how many steps were done by then.
    fn seeds(&mut self, pick: Pick, lineage: &mut Lineage) -> (Vec<InstId>, usize) {
        let line = match pick {
            Pick::SourceLine(line) => line,
            Pick::Inst { index, steps_done } => {
                let steps_done = steps_done.min(self.trace.steps.len());
                let function = self.function_at(steps_done);
                let id = function.insts().find(|id| id.index() == index);
                lineage.subject = id.map(|id| inst_text(function, &function[id]));
                return (Vec::from_iter(id), steps_done);
            }
        };
        let input = &self.trace.input;
        let all = self.cursors.function_at(&self.trace, self.trace.steps.len());
        let is_there = |span| self.lines.spanned(span).contains(&line);
        let mut seeds: Vec<_> =
            input.insts().filter(|&id| input[id].span.is_some_and(is_there)).collect();
        for (index, step) in self.trace.steps.iter().enumerate() {
            if step::translated(step).is_some_and(is_there) {
                lineage.steps.push(index + 1);
                let built = step::built_by(step);
                let is_own = |&id: &InstId| built.len() == 1 || !is_constant(all, id);
                seeds.extend(built.iter().copied().filter(is_own));
            }
        }
        (seeds, lineage.steps.first().copied().unwrap_or(0))
    }

    fn describe(&self, kin: &mut Kin, mut lines: Vec<u32>) {
        let Lineage { origins, steps, results, note, .. } = &mut kin.lineage;
        lines.sort_unstable();
        lines.dedup();
        steps.sort_unstable();
        steps.dedup();
        let left: Vec<_> =
            self.output.insts().filter(|id| kin.descendants.contains_key(id)).collect();
        if [lines.len(), steps.len(), left.len()].iter().any(|&length| length > MOST_LISTED) {
            *note = Some(format!("Each list stops after {MOST_LISTED}."));
        } else if left.is_empty() {
            *note = Some(
                "Nothing is left of it: its value is unused, or is one that was at hand.".into(),
            );
        }
        steps.truncate(MOST_LISTED);
        origins.extend(lines.iter().take(MOST_LISTED).map(|&it| (it, self.text_of(it).into())));
        results.extend(left.iter().take(MOST_LISTED).map(|&id| {
            let is_machine =
                self.output.properties.selected || self.output[id].opcode != Opcode::Copy;
            line_of(&self.output, id, is_machine)
        }));
    }

    fn why_nothing(&self, pick: Pick) -> String {
        match pick {
            Pick::SourceLine(line) => {
                self.note_on_other_line(line).unwrap_or("This line holds no instruction.".into())
            }
            Pick::Inst { .. } => "This run has no such instruction.".into(),
        }
    }

    fn text_of(&self, line: u32) -> &str {
        self.lines.text(&self.request.input, line).trim()
    }
}

/// Adds what a step made some of `family` from. Returns whether it had a hand in any.
fn trace_back(step: &Step, all: &Function, family: &mut Family) -> bool {
    let made: Vec<_> = products(step).collect();
    let Some(tie) = made.iter().filter_map(|id| family.get(id)).copied().max() else {
        return false;
    };
    let is_of_constant = step.root.is_some_and(|root| is_constant(all, root));
    // A step that makes nothing but a constant has computed it, as when it folds `2 + 3`.
    let is_all_constants = made.iter().all(|&id| is_constant(all, id));
    if tie == Tie::Operand && !is_of_constant && !is_all_constants {
        return false;
    }
    for id in sources(step) {
        let is_operand = is_constant(all, id) && (Some(id) != step.root || tie == Tie::Operand);
        join(family, id, if is_operand { Tie::Operand } else { Tie::Blood });
    }
    true
}

/// Adds what a step made from some of `family`. Returns whether it had a hand in any.
fn trace_on(step: &Step, all: &Function, family: &mut Family) -> bool {
    let passes_on =
        |id| family.get(&id).copied().filter(|&tie| tie == Tie::Blood || Some(id) == step.root);
    let Some(tie) = sources(step).filter_map(passes_on).max() else {
        let is_own = |id| family.get(id) == Some(&Tie::Blood);
        return step.edits.iter().any(|edit| matches!(edit, Edit::Erase { id, .. } if is_own(id)));
    };
    let is_of_constant = step.root.is_some_and(|root| is_constant(all, root));
    let made: Vec<_> = products(step).collect();
    let is_all_constants = made.iter().all(|&id| is_constant(all, id));
    for id in made {
        let is_operand = is_constant(all, id) && !is_of_constant && !is_all_constants;
        join(family, id, if is_operand { Tie::Operand } else { tie });
    }
    true
}

fn join(family: &mut Family, id: InstId, tie: Tie) {
    let known = family.entry(id).or_insert(tie);
    *known = tie.max(*known);
}

fn sources(step: &Step) -> impl Iterator<Item = InstId> {
    let replaced = step.edits.iter().filter_map(|edit| match edit {
        Edit::Erase { id, why: Erasure::Replaced, .. } => Some(*id),
        _ => None,
    });
    step.root.into_iter().chain(step.matched.iter().copied()).chain(replaced)
}

/// The root is one if it stays. An instruction that only comes to read another register is not.
fn products(step: &Step) -> impl Iterator<Item = InstId> {
    let erases_root =
        |edit: &Edit| matches!(edit, Edit::Erase { id, .. } if Some(*id) == step.root);
    let kept_root = step.root.filter(|_| !step.edits.iter().any(erases_root));
    let made = step.edits.iter().filter_map(|edit| match edit {
        Edit::Insert { id, .. } | Edit::Reuse { id } => Some(*id),
        Edit::Change { id, before, after } if before.mnemonic() != after.mnemonic() => Some(*id),
        _ => None,
    });
    made.chain(kept_root)
}

/// Whether it is a value that depends on no other.
fn is_constant(all: &Function, id: InstId) -> bool {
    let inst = &all[id];
    inst.result_count() == 1 && inst.sources().next().is_none() && !inst.has_effect()
}
