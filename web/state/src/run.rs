//! What the engine has said about the document.

use std::sync::Arc;

use gisel_messages::{Dump, OwnRule, Problem, RunReport, Setup, StepRow, Timeline};

#[derive(Default)]
pub struct Run {
    pub functions: Arc<[String]>,
    /// The one that ran.
    pub function: String,
    pub is_ir: bool,
    pub dumps: Arc<[Dump]>,
    pub problems: Arc<[Problem]>,
    pub own_rules: Arc<[OwnRule]>,
    /// The last run that gave steps. It stays while the text has an error.
    pub result: Option<RunResult>,
    /// Whether the result belongs to an earlier text.
    pub is_stale: bool,
    /// The setup that the engine last answered for, or failed on.
    pub(crate) answered: Option<Arc<Setup>>,
    /// The number of the document that all this is about.
    pub(crate) document: u32,
}

#[derive(Clone)]
pub struct RunResult {
    /// No two results have the same.
    pub number: u32,
    pub setup: Arc<Setup>,
    pub timeline: Arc<Timeline>,
}

impl PartialEq for RunResult {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Run {
    pub fn step_count(&self) -> usize {
        self.result.as_ref().map_or(0, |result| result.timeline.steps.len())
    }

    pub fn row(&self, step: usize) -> Option<&StepRow> {
        self.result.as_ref()?.timeline.row(step)
    }

    /// The step with this name, or else the first that has it in its name.
    pub(crate) fn find(&self, name: &str) -> Option<usize> {
        let steps = &self.result.as_ref()?.timeline.steps;
        let exact = steps.iter().position(|step| step.name == name);
        let index = exact.or_else(|| steps.iter().position(|step| step.name.contains(name)))?;
        Some(index + 1)
    }

    /// A pass's index in the timeline, and its first step.
    pub(crate) fn find_pass(&self, name: &str) -> Option<(usize, usize)> {
        let mut passes = self.result.as_ref()?.timeline.steps_by_pass().enumerate();
        passes.find(|(_, (it, _))| *it == name).map(|(index, (_, steps))| (index, steps.start))
    }

    /// The function that stands where the one on show stood, if that has been renamed.
    pub(crate) fn successor<'a>(&self, functions: &'a [String]) -> Option<&'a String> {
        let place = self.functions.iter().position(|name| *name == self.function)?;
        functions.get(place).filter(|_| !functions.contains(&self.function))
    }

    pub(crate) fn take_in(&mut self, number: u32, setup: Arc<Setup>, report: RunReport) {
        let RunReport { functions, function, problems, is_ir, dumps, own_rules, timeline } = report;
        self.dumps = dumps.into();
        if !functions.is_empty() {
            (self.functions, self.function) = (functions.into(), function);
        }
        (self.is_ir, self.problems, self.own_rules) = (is_ir, problems.into(), own_rules.into());
        self.is_stale = timeline.is_none();
        if let Some(timeline) = timeline {
            self.result = Some(RunResult { number, setup, timeline: Arc::new(timeline) });
        }
    }
}
