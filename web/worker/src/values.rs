//! The interpreter's view of a step: the function run before it and after it, on the same inputs.

use gisel_check::semantics::{Execution, NamedValue, interpret};

use super::{Evaluation, Focus, Line, Responder, Row, Setup, StepView, TypedValues};

/// A loop over memory reads more inputs than anyone would type.
const MOST_FIELDS: usize = 48;

const ABOUT_FLAGS: &str = "\nOf the flags NZCV, those in capitals are set.";

impl Responder {
    /// The step's view, with the value of each line.
    pub fn evaluate(
        &mut self,
        setup: Setup,
        focus: Focus,
        values: TypedValues,
    ) -> Option<StepView> {
        let run = self.run_of(&setup).ok()?;
        let (target, mut view) = (run.config.subtarget, run.view(focus));
        let change = run.change(view.step);
        let execute = |given: &[NamedValue]| {
            let is_typed = |it: &&NamedValue| !it.value.trim().is_empty();
            let typed: Vec<_> = given.iter().filter(is_typed).cloned().collect();
            [change.before, change.after].map(|it| interpret(it, &typed, &target))
        };
        let typed = values.typed.into_iter().map(|(name, value)| NamedValue { name, value });
        let given =
            if values.may_pin { typed.collect() } else { read_of(typed.collect(), execute) };
        let [before, after] = execute(&given);
        for row in &mut view.rows {
            if let Row::Lines(old, new) = row {
                old.iter_mut().for_each(|line| annotate(line, &before));
                new.iter_mut().for_each(|line| annotate(line, &after));
            }
        }
        Some(StepView { evaluation: Some(evaluation(&before, &after, &given)), ..view })
    }
}

/// Those of `typed` that the code reads. The interpreter would let any other override a register of
/// that name. What is read depends on what is given, so this goes on while more is.
fn read_of(
    mut typed: Vec<NamedValue>,
    execute: impl Fn(&[NamedValue]) -> [Execution; 2],
) -> Vec<NamedValue> {
    let mut given = Vec::new();
    while !typed.is_empty() {
        let (executions, known) = (execute(&given), given.len());
        let read = executions.iter().flat_map(|execution| &execution.inputs);
        given.extend(typed.extract_if(.., |it| read.clone().any(|input| input.name == it.name)));
        if given.len() == known {
            break;
        }
    }
    given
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
    let is_cut = read().any(|input| inputs.iter().all(|(name, _)| *name != input.name));
    let ending =
        if is_cut { ending + "\nIt read more inputs than are shown. Those are 0." } else { ending };
    let has_flags = before.values.iter().chain(&after.values).any(|it| it.name == "$nzcv");
    let ending = if has_flags { ending + ABOUT_FLAGS } else { ending };
    let error = read().find_map(|it| Some(format!("{}: {}", it.name, it.error.as_ref()?)));
    Evaluation { inputs, ending, error }
}
