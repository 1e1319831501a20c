//! The interpreter's view of a step: the function run before it and after it, on the same inputs.

use gisel_check::semantics::{Execution, NamedValue, interpret};

use super::{Evaluation, Focus, Line, Row, Session, Setup, StepView};

/// A loop over memory reads more inputs than anyone would type.
const MOST_FIELDS: usize = 48;

impl Session {
    /// The step's view, with the value of each line. `inputs` are names with what was typed for them.
    pub fn evaluate(
        &mut self,
        setup: Setup,
        focus: Focus,
        inputs: Vec<(String, String)>,
    ) -> Option<StepView> {
        let run = self.run_of(setup).ok()?;
        let given: Vec<_> =
            inputs.into_iter().map(|(name, value)| NamedValue { name, value }).collect();
        let typed: Vec<_> =
            given.iter().filter(|it| !it.value.trim().is_empty()).cloned().collect();
        let (target, mut view) = (run.config.subtarget, run.view(focus));
        let change = run.change(view.step);
        let [before, after] =
            [change.before, change.after].map(|it| interpret(it, &typed, &target));
        for row in &mut view.rows {
            if let Row::Lines(old, new) = row {
                old.iter_mut().for_each(|line| annotate(line, &before));
                new.iter_mut().for_each(|line| annotate(line, &after));
            }
        }
        Some(StepView { evaluation: Some(evaluation(&before, &after, &given)), ..view })
    }
}

fn annotate(line: &mut Line, execution: &Execution) {
    let own = execution.values.iter().filter(|value| Some(value.inst as usize) == line.inst);
    line.values.extend(own.map(|it| match &it.note {
        Some(note) => format!("{}: {note}", it.value),
        None => it.value.clone(),
    }));
}

fn evaluation(before: &Execution, after: &Execution, given: &[NamedValue]) -> Evaluation {
    let read = || before.inputs.iter().chain(&after.inputs);
    // A counterexample may also pin a register or a choice, which must show so that it can be undone.
    let pinned = given.iter().map(|it| (it.name.clone(), String::new()));
    let mut inputs: Vec<(String, String)> = Vec::new();
    for field in read().map(|it| (it.name.clone(), it.ty.clone())).take(MOST_FIELDS).chain(pinned) {
        if inputs.iter().all(|(name, _)| *name != field.0) {
            inputs.push(field);
        }
    }
    let ending = match before.outcome == after.outcome {
        true => format!("Outcome: {}", before.outcome),
        false => format!("Before the step: {}\nAfter it: {}", before.outcome, after.outcome),
    };
    let error = read().find_map(|it| Some(format!("{}: {}", it.name, it.error.as_ref()?)));
    Evaluation { inputs, ending, error }
}
