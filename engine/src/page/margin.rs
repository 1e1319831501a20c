//! What stands beside a step's lines: whether each is still illegal, and the values that it computes.

use super::change::Change;
use super::{Evaluation, Line};
use crate::aarch64::is_illegal;
use crate::config::Target;
use crate::mir::{Function, InstId};
use crate::semantics::{Execution, NamedValue, interpret};

/// A loop over memory reads more inputs than anyone would type.
const MOST_FIELDS: usize = 48;

pub struct Margin {
    target: Target,
    is_legalizing: bool,
    given: Vec<NamedValue>,
    /// Before the step and after it, if values were asked for.
    runs: Option<[Execution; 2]>,
}

impl Margin {
    pub fn new(
        change: &Change,
        target: Target,
        is_legalizing: bool,
        inputs: Option<Vec<(String, String)>>,
    ) -> Self {
        let is_wanted = inputs.is_some();
        let given: Vec<_> =
            inputs.into_iter().flatten().map(|(name, value)| NamedValue { name, value }).collect();
        let typed: Vec<_> =
            given.iter().filter(|it| !it.value.trim().is_empty()).cloned().collect();
        let runs = is_wanted.then(|| {
            [change.before, change.after].map(|function| interpret(function, &typed, &target))
        });
        Self { target, is_legalizing, given, runs }
    }

    pub fn annotate(&self, line: &mut Line, function: &Function, id: InstId, is_after: bool) {
        line.is_illegal = self.is_legalizing && is_illegal(function, self.target, id);
        let values = self.runs.iter().flat_map(|runs| &runs[usize::from(is_after)].values);
        let own = values.filter(|value| value.inst as usize == id.index());
        line.values.extend(own.map(|it| match &it.note {
            Some(note) => format!("{}: {note}", it.value),
            None => it.value.clone(),
        }));
    }

    pub fn illegal_counts(&self, change: &Change) -> Option<(usize, usize)> {
        let count = |function: &Function| {
            function.insts().filter(|&id| is_illegal(function, self.target, id)).count()
        };
        self.is_legalizing.then(|| (count(change.before), count(change.after)))
    }

    pub fn evaluation(&self) -> Option<Evaluation> {
        let [before, after] = self.runs.as_ref()?;
        let read = || before.inputs.iter().chain(&after.inputs);
        // A counterexample may also pin a register or a choice, which must show so that it can be undone.
        let pinned = self.given.iter().map(|it| (it.name.clone(), String::new()));
        let mut inputs: Vec<(String, String)> = Vec::new();
        for field in
            read().map(|it| (it.name.clone(), it.ty.clone())).take(MOST_FIELDS).chain(pinned)
        {
            if inputs.iter().all(|(name, _)| *name != field.0) {
                inputs.push(field);
            }
        }
        let ending = match before.outcome == after.outcome {
            true => format!("Result: {}", before.outcome),
            false => format!("Before the step: {}\nAfter it: {}", before.outcome, after.outcome),
        };
        let error = read().find_map(|it| Some(format!("{}: {}", it.name, it.error.as_ref()?)));
        Some(Evaluation { inputs, ending, error })
    }
}
