//! Writing the trace. With tracing off, no closure here is called.

use super::{CseScope, Editor};
use crate::mir::InstId;
use crate::trace::{Edit, Fact, PassRecord, Step, StepKind};

impl Editor {
    /// What depends on it is laid out apart, so that an untraced run's code stays close together.
    #[inline]
    pub fn is_tracing(&self) -> bool {
        if self.trace.is_some() {
            std::hint::cold_path();
        }
        self.trace.is_some()
    }

    pub fn begin_pass(&mut self, name: &'static str, cse: CseScope) {
        self.events.clear();
        self.reports_lost_uses = false;
        self.cse.enter_pass(&self.function, cse, self.config.cse_flags);
        if let Some(trace) = &mut self.trace {
            let start = trace.steps.len();
            let properties_after = self.function.properties;
            trace.passes.push(PassRecord { name, steps: start..start, properties_after });
        }
    }

    pub fn end_pass(&mut self) {
        self.drop_empty_step();
        if let Some(trace) = &mut self.trace
            && let Some(pass) = trace.passes.last_mut()
        {
            pass.steps.end = trace.steps.len();
            pass.properties_after = self.function.properties;
        }
    }

    /// Opens a step, which takes every edit until the next one opens. Returns its index.
    /// A step that ends with no edits is dropped, unless it is a failure or says what it did to the IR.
    pub fn begin_step(
        &mut self,
        kind: StepKind,
        root: Option<InstId>,
        name: impl FnOnce(&Self) -> String,
    ) -> Option<usize> {
        self.is_tracing().then_some(())?;
        self.drop_empty_step();
        let name = name(self);
        let (matched, facts, edits) = Default::default();
        let steps = &mut self.trace.as_mut()?.steps;
        steps.push(Step { kind, name, root, matched, parent: None, facts, edits });
        Some(steps.len() - 1)
    }

    /// Erases a dead instruction in a step of its own, or with the dead code just before it.
    pub fn sweep(&mut self, dead: InstId) {
        if self.open_step().is_none_or(|step| step.kind != StepKind::DeadCode) {
            self.begin_step(StepKind::DeadCode, Some(dead), |_| "dead code".into());
        }
        self.erase_dead(dead);
    }

    /// The step being written, to fill in what it matched and why. `None` with tracing off.
    pub fn open_step(&mut self) -> Option<&mut Step> {
        let trace = self.trace.as_mut()?;
        let first_of_pass = trace.passes.last().map_or(0, |pass| pass.steps.start);
        trace.steps[first_of_pass..].last_mut()
    }

    pub fn open_step_index(&self) -> Option<usize> {
        self.trace.as_ref()?.steps.len().checked_sub(1)
    }

    pub fn note(&mut self, fact: impl FnOnce(&Self) -> Fact) {
        if self.is_tracing() {
            let fact = fact(self);
            if let Some(step) = self.open_step() {
                step.facts.push(fact);
            }
        }
    }

    /// Says in a sentence what the open step does, and why.
    pub fn summarize(&mut self, summary: impl FnOnce(&Self) -> String) {
        self.note(|it| Fact::Summary(summary(it).into()));
    }

    /// Adds to the instructions that the open step relied on.
    pub fn note_matched(&mut self, insts: impl IntoIterator<Item = InstId>) {
        if let Some(step) = self.open_step() {
            step.matched.extend(insts);
        }
    }

    pub(super) fn record(&mut self, edit: impl FnOnce(&Self) -> Edit) {
        if self.is_tracing() {
            let edit = edit(self);
            self.push_edit(edit);
        }
    }

    fn push_edit(&mut self, edit: Edit) {
        if self.open_step().is_none() {
            self.begin_step(StepKind::Combine, None, |_| "preparation".into());
        }
        if let Some(step) = self.open_step() {
            step.edits.push(edit);
        }
    }

    fn drop_empty_step(&mut self) {
        let is_empty = |step: &mut Step| {
            let changes_ir = step.kind == StepKind::Translate
                && step.facts.iter().any(|fact| matches!(fact, Fact::Summary(_)));
            step.edits.is_empty() && step.kind != StepKind::Failure && !changes_ir
        };
        if self.open_step().is_some_and(is_empty)
            && let Some(trace) = &mut self.trace
        {
            trace.steps.pop();
        }
    }
}
