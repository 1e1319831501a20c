//! One pass of a combiner over a function, in LLVM's order.

use std::collections::VecDeque;

use gisel_mir::analysis::{post_order, verify_inst};
use gisel_mir::config::{Config, OptLevel};
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::edit::{Editor, Event};
use gisel_mir::mir::{Function, InstId, Name};
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Fact, StepKind};

use super::candidates::Shortlists;
use super::known::Entry;
use super::observer::Observer;
use super::{Selection, Stage, steps};
use crate::pass::Job;
use crate::pattern::Context;
use crate::target::Target;

/// A pass may take this many steps, and as many again for each so many instructions.
const BUDGET: usize = 1000;
const INSTRUCTIONS_PER_BUDGET: usize = 10;
/// How many of the last steps are searched for the rules of a cycle.
const CYCLE_WINDOW: usize = 64;

/// Collects the attempts of one rule.
pub struct Watch {
    pub rule: Name,
    pub misses: Vec<Miss>,
}

pub struct Miss {
    /// The instruction as it stood.
    pub instruction: String,
    /// Why the rule did not fire, or `None` where it did.
    pub reason: Option<String>,
}

/// Applies the rules that are on until none matches.
pub fn run(job: Job) -> Result<(), Diagnostic> {
    let Job { editor, target, rules: Some(selection), mut watch, .. } = job else { return Ok(()) };
    let stage = selection.combiner.stage;
    let context = context(stage, editor, editor.config, target);
    let mut observer = Observer::new(editor);
    let size = fill(editor, &mut observer, stage.is_before_legalizer());
    editor.report_lost_uses();
    let budget = BUDGET + BUDGET * size / INSTRUCTIONS_PER_BUDGET;
    let (mut taken, mut recent) = (0, VecDeque::new());
    let mut shortlists = Shortlists::new(selection);
    while let Some(root) = observer.worklist.pop() {
        let found = shortlists.first_match(editor, &context, root);
        if let Some(fault) = context.fault() {
            return Err(fail(editor, root, fault.clone()));
        }
        if let Some(watch) = watch.as_deref_mut() {
            watch.see(selection, editor, &context, root, found.as_ref().map(|(entry, _)| *entry));
        }
        let Some((entry, rewrite)) = found else { continue };
        if taken == budget {
            let error = out_of_budget(editor, budget, &recent);
            return Err(fail(editor, root, error));
        }
        taken += 1;
        if recent.len() > CYCLE_WINDOW {
            recent.pop_front();
        }
        recent.push_back(entry);

        steps::apply(editor, &context, entry, root, rewrite);
        if let Some(fault) = context.fault() {
            let span = fault.span.unwrap_or(entry.rule.name_span);
            return Err(fail(editor, root, fault.clone().at(span)));
        }
        if entry.is_users() {
            verify_changes(editor, entry)?;
        }
        match stage {
            Stage::Unoptimized => observer.revisit_changes(editor),
            _ => observer.revisit_neighbours(editor),
        }
        shortlists.refresh(editor);
    }
    Ok(())
}

/// Each rule that would be tried on `root`, in order, with the reason if it would not fire.
pub fn attempts(
    selection: &Selection,
    f: &Function,
    config: Config,
    target: &dyn Target,
    root: InstId,
) -> Vec<(Name, Option<String>)> {
    let context = context(selection.combiner.stage, f, config, target);
    let mut attempts: Vec<(Name, _)> = Vec::new();
    for (Entry { rule, .. }, _) in selection.candidates(f[root].opcode) {
        if attempts.iter().all(|(name, _)| *name != rule.name) {
            attempts.push((rule.name.clone(), rule.explain(f, &context, root).err()));
        }
    }
    attempts
}

pub(super) fn context<'a>(
    stage: Stage,
    f: &Function,
    config: Config,
    target: &'a dyn Target,
) -> Context<'a> {
    let is_asked = config.subtarget.opt_level != OptLevel::O0 && !f.attributes.has("optnone");
    Context::new(config, target, stage.is_before_legalizer(), is_asked && stage.optimizes())
}

/// Pushes every instruction, last first, and returns their size, in which a long one counts as several.
fn fill(editor: &mut Editor, observer: &mut Observer, sweeps: bool) -> usize {
    let mut size = 0;
    for block in post_order(editor) {
        let mut next = editor.insts_backwards_in(block).next();
        while let Some(inst) = next {
            next = editor.previous(inst);
            if sweeps && editor.is_dead(inst) {
                editor.sweep(inst);
            } else {
                observer.worklist.push(inst);
                size += editor[inst].operands.len().div_ceil(4);
            }
        }
    }
    editor.drain_events();
    size
}

impl Watch {
    fn see(
        &mut self,
        selection: &Selection,
        f: &Function,
        context: &Context,
        root: InstId,
        fired: Option<&Entry>,
    ) {
        let mut entries = selection.candidates(f[root].opcode).map(|(entry, _)| entry);
        let Some(entry) = entries.find(|entry| entry.rule.name == self.rule) else { return };
        let rival = fired.map(|entry| &entry.rule.name).filter(|&name| *name != self.rule);
        let reason = entry.rule.explain(f, context, root).err();
        let reason =
            reason.or(rival.map(|rival| format!("it matches, but {rival} is tried first")));
        self.misses.push(Miss { instruction: inst_text(f, &f[root]), reason });
    }
}

pub(super) fn verify_changes(editor: &mut Editor, entry: &Entry) -> Result<(), Diagnostic> {
    let invalid = editor.events().iter().find_map(|event| match *event {
        Event::Created(inst, _) | Event::Changed(inst, _) if editor.contains(inst) => {
            Some((inst, verify_inst(editor, inst).err()?))
        }
        _ => None,
    });
    let Some((inst, error)) = invalid else { return Ok(()) };
    let (name, built) = (&entry.rule.name, inst_text(editor, &editor[inst]));
    let message = format!("{name} built invalid MIR in {}: {}", editor.name, error.message);
    let error = Diagnostic::error(message).about(Source::Rules).at(entry.rule.name_span);
    Err(fail(editor, inst, error.with_help(format!("it built {built}"))))
}

fn out_of_budget(f: &Function, budget: usize, recent: &VecDeque<&Entry>) -> Diagnostic {
    let mut names: Vec<&str> = recent.iter().map(|entry| entry.rule.name.as_str()).collect();
    names.sort_unstable();
    names.dedup();
    let error = Diagnostic::error(format!(
        "the combiner used up its budget of {budget} steps on {}, in a cycle of {}",
        f.name,
        names.join(", ")
    ));
    let error = error.with_help("a rule must not match what it builds, or undo another rule");
    match recent.iter().find(|entry| entry.is_users()) {
        Some(entry) => error.about(Source::Rules).at(entry.rule.name_span),
        None => error,
    }
}

fn fail(editor: &mut Editor, at: InstId, error: Diagnostic) -> Diagnostic {
    editor.begin_step(StepKind::Failure, Some(at), |_| "stopped".into());
    editor.note(|_| Fact::Summary(error.message.clone().into()));
    error
}
