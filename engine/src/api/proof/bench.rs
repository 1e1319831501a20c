//! Running one rule on one function: alone at its root, or for real.

use gisel_check::check::{Settings, StepChecker, Verdict};
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Function, InstId, Opcode, Traits};
use gisel_mir::trace::{Edit, Trace};
use gisel_passes::combine::{self, Probe};
use gisel_passes::pattern::Question;

use super::specimen::{Specimen, named};
use crate::api::Session;

/// A rule that matches what it builds goes on for long, and its later steps tell nothing new.
const STEPS_JUDGED: usize = 6;

#[derive(Clone)]
pub struct Bench<'a> {
    /// It runs one combiner, in which only the rule is on.
    pub session: &'a Session<'a>,
    pub rule: &'a str,
    /// Whether the rule is written in Rust, which does not tell what it asks.
    pub is_opaque: bool,
    pub undef_inputs: bool,
    pub patch: Patch,
}

/// A change to the rule, which is made to what it matches and builds and not to its text.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Patch {
    pub dropped: Flags,
    /// The inputs that what it builds reads through a `G_FREEZE`.
    pub frozen: Vec<String>,
    /// It matches only where the instruction that defines this register has this flag.
    pub required: Option<(String, Flags)>,
}

pub struct Attempt {
    /// A trace of one step, if the rule fired.
    pub outcome: Result<Option<Trace>, Diagnostic>,
    pub questions: Vec<Question>,
    /// The instructions whose flags the result may still depend on.
    pub survivors: Vec<InstId>,
}

impl Bench<'_> {
    pub fn settings(&self, function: &Function) -> Settings {
        let target = self.session.config_of(function).subtarget;
        Settings { undef_inputs: self.undef_inputs, target }
    }

    pub fn attempt(&self, specimen: &Specimen, function: Function) -> Attempt {
        let ((Probe { has_fired, mut questions }, edited, survivors), trace) =
            self.session.in_combiner(function, |editor, target, rules| {
                let probe = combine::probe(editor, target, rules, specimen.root);
                if probe.has_fired == Ok(true) {
                    editor.note_matched(specimen.insts.iter().copied());
                    self.patch.apply(editor);
                }
                let edited = edited(editor);
                (probe, edited.clone(), feeding(editor, edited))
            });
        // To change or erase another instruction is to take for granted that nothing else reads it.
        let others =
            edited.iter().filter(|it| **it != specimen.root && specimen.insts.contains(it));
        questions
            .extend(others.flat_map(|&it| specimen.function[it].results()).map(Question::Uses));
        let trace = trace.filter(|trace| !trace.steps.is_empty());
        Attempt { outcome: has_fired.map(|_| trace), questions, survivors }
    }

    /// The root and the other instructions of the rule's first match in a real run.
    pub fn first_match(&self, function: &Function) -> Option<(InstId, Vec<InstId>)> {
        let trace = self.session.run_on(function.clone(), true, &mut Vec::new()).trace?;
        let step = trace.steps.into_iter().find(|step| step.name == self.rule)?;
        Some((step.root?, step.matched))
    }

    /// The first verdict on the rule's steps in a real run, or the first that is wrong.
    pub fn real_verdict(&self, function: &Function) -> Option<Verdict> {
        let trace = self.session.run_on(function.clone(), true, &mut Vec::new()).trace?;
        let mut checker = StepChecker::new(&trace, self.settings(function));
        let steps = (0..trace.steps.len()).filter(|&it| trace.steps[it].name == self.rule);
        let mut verdicts = steps.take(STEPS_JUDGED).map(|step| checker.verdict(&trace, step));
        let first = verdicts.next()?;
        if first.is_wrong() {
            Some(first)
        } else {
            verdicts.find(Verdict::is_wrong).or(Some(first))
        }
    }
}

impl Patch {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    fn apply(&self, editor: &mut Editor) {
        let edited = edited(editor);
        for &inst in &edited {
            if editor.contains(inst) && editor[inst].flags.intersects(self.dropped) {
                editor.change_quietly(inst, |it| it.flags -= self.dropped);
            }
        }
        for name in &self.frozen {
            let Some(input) = named(editor, name) else { continue };
            let reads: Vec<_> = editor.uses(input).filter(|it| edited.contains(&it.0)).collect();
            let readers = reads.iter().map(|it| it.0).filter(|&it| !editor[it].has(Traits::PHI));
            let Some(first) = readers.min_by_key(|&it| editor.rank(it)) else { continue };
            let ty = editor.ty(input);
            let frozen = editor.at(first).op(Opcode::Freeze, ty, &[input]);
            reads.into_iter().for_each(|(inst, position)| editor.set_reg(inst, position, frozen));
        }
    }
}

/// From the step's edits, since code may change an instruction and not tell the observer.
fn edited(editor: &mut Editor) -> Vec<InstId> {
    let edits = editor.open_step().map_or(&[][..], |step| &step.edits);
    edits.iter().filter_map(Edit::inst).collect()
}

/// Those of `insts` that are still there, and all that they read.
fn feeding(function: &Function, mut insts: Vec<InstId>) -> Vec<InstId> {
    let mut found = Vec::new();
    while let Some(inst) = insts.pop() {
        if function.contains(inst) && !found.contains(&inst) {
            found.push(inst);
            insts.extend(function[inst].sources().filter_map(|reg| function.def(reg)));
        }
    }
    found
}
