//! Shrinking a function while it still shows what the user is after.

use gisel_check::check::{Settings, StepChecker, Verdict};
use gisel_mir::analysis::verify;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::{Data, Function, Operand};
use gisel_mir::text::{Envelope, MirFile, Tidied, print_function};

use super::standalone::print_standalone;
use super::{AS_INPUT, as_mir, shrink};
use crate::api::{FunctionRun, Report, Request, Session};

/// What must go on happening.
struct Goal {
    /// The name of the step. `None` until a wrong one has been found.
    step: Option<String>,
    must_be_wrong: bool,
    /// The way in which it must be wrong, if that matters.
    cause: Option<String>,
    /// Whether the passes must go on running to their end, if they did.
    keeps_finishing: bool,
    must_finish: bool,
    undef_inputs: bool,
}

/// One function, made as small as can be found while `rule` still fires. With no rule, or with
/// `wrong`, the first such step that has a counterexample must still have one.
///
/// The function is the one named, or else the first that shows it. It is the report's output.
pub fn reduce(
    request: &Request,
    function: Option<&str>,
    rule: Option<&str>,
    wrong: bool,
) -> Report {
    let goal = Goal {
        step: rule.map(str::to_owned),
        must_be_wrong: wrong || rule.is_none(),
        cause: None,
        keeps_finishing: false,
        must_finish: false,
        undef_inputs: request.options.undef_inputs,
    };
    match as_mir(request).and_then(|request| reduced(&request, function, goal)) {
        Ok(output) => Report { output: Some(output), ..Report::default() },
        Err(diagnostics) => Report { diagnostics, ..Report::default() },
    }
}

/// A function of MIR, made small while `step` is still wrong for the same cause.
pub fn reduce_fault(request: &Request, step: &str, cause: &str) -> Option<String> {
    let goal = Goal {
        step: Some(step.into()),
        must_be_wrong: true,
        cause: Some(cause.into()),
        keeps_finishing: true,
        must_finish: false,
        undef_inputs: request.options.undef_inputs,
    };
    reduced(request, None, goal).ok()
}

fn reduced(
    request: &Request,
    name: Option<&str>,
    mut goal: Goal,
) -> Result<String, Vec<Diagnostic>> {
    let (source, mut found) = (Tidied::new(&request.input), Vec::new());
    let session = Session::open(request, &source, &mut found).ok_or(found)?;
    let file = MirFile::read(&source, request.options.llvm, &mut Vec::new());
    let run = |function: &Function| session.run_on(function.clone(), true, &mut Vec::new());
    let candidates =
        file.names().enumerate().filter(|(_, own)| name.is_none_or(|name| *own == name));
    let (step, outcome, function) = candidates
        .filter_map(|(index, _)| file.function(index, &mut Vec::new()))
        .map(|(function, _)| (run(&function), function))
        .find_map(|(outcome, function)| Some((goal.met_by(&outcome)?, outcome, function)))
        .ok_or_else(|| vec![goal.never_met(name)])?;
    goal.step = Some(step);
    goal.must_finish = goal.keeps_finishing && !outcome.function.properties.failed_isel;

    let mut function = smallest(function, &|candidate| {
        !verify(candidate).iter().any(Diagnostic::is_error)
            && goal.met_by(&run(candidate)).is_some()
    });
    let is_data = |operand: &Operand| matches!(operand, Operand::Data(_));
    if !function.insts().any(|id| function[id].operands.iter().any(is_data)) {
        function.data = Data::default();
    }
    let envelope = Envelope::default();
    let alone = Request {
        input: print_standalone(vec![(function.clone(), envelope.clone())]),
        ..request.clone()
    };
    let mut still_shows = false;
    Session::each(&alone, true, |_, _, outcome| still_shows = goal.met_by(&outcome).is_some());
    if still_shows {
        return Ok(alone.input);
    }
    // The step depends on something in the module, such as an attribute.
    let mut text = String::new();
    session.print_module(&mut text);
    print_function(&mut text, &function, &envelope, AS_INPUT);
    Ok(text)
}

impl Goal {
    /// The name of the step that meets it.
    fn met_by(&self, outcome: &FunctionRun) -> Option<String> {
        let falls_short = self.must_finish && outcome.function.properties.failed_isel;
        let trace = outcome.trace.as_ref().filter(|_| !falls_short)?;
        let index = if self.must_be_wrong {
            let settings =
                Settings { undef_inputs: self.undef_inputs, target: outcome.config.subtarget };
            let mut checker = StepChecker::new(trace, settings);
            let is_named = |&index: &usize| {
                self.step.as_ref().is_none_or(|step| trace.steps[index].name.contains(step))
            };
            let is_wrong = |&index: &usize| match checker.verdict(trace, index) {
                Verdict::Counterexample(it) => self.cause.iter().all(|cause| *cause == it.cause),
                _ => false,
            };
            (0..trace.steps.len()).filter(is_named).find(is_wrong)
        } else {
            trace.steps.iter().position(|step| Some(&step.name) == self.step.as_ref())
        };
        index.map(|index| trace.steps[index].name.clone())
    }

    fn never_met(&self, function: Option<&str>) -> Diagnostic {
        let place =
            function.map_or("any function".into(), |name| format!("a function called {name}"));
        Diagnostic::error(match (&self.step, self.must_be_wrong) {
            (Some(rule), false) => format!("nothing to reduce: {rule} does not fire in {place}"),
            (Some(rule), true) => {
                format!("nothing to reduce: no step of {rule} is wrong in {place}")
            }
            (None, _) => format!("nothing to reduce: no step is wrong in {place}"),
        })
    }
}

/// Delta debugging: takes out runs of instructions, halving their length down to one.
fn smallest(mut function: Function, holds: &dyn Fn(&Function) -> bool) -> Function {
    // Each try runs the passes, so the tries are bounded.
    let mut tries = 0..4000;
    let mut adopt = |function: &mut Function, candidate: Function| {
        let is_better = shrink::size(&candidate) < shrink::size(function)
            && tries.next().is_some()
            && holds(&candidate);
        if is_better {
            *function = candidate;
        }
        is_better
    };
    loop {
        let (size, flat) = (shrink::size(&function), shrink::flattened(&function));
        adopt(&mut function, flat);
        let mut length = shrink::removable(&function).len();
        while length > 0 {
            let mut end = shrink::removable(&function).len();
            while end > 0 {
                let (removable, start) = (shrink::removable(&function), end.saturating_sub(length));
                let run = removable.get(start..end.min(removable.len())).unwrap_or_default();
                let candidate = shrink::without(&function, run);
                adopt(&mut function, candidate);
                end = start;
            }
            length /= 2;
        }
        if shrink::size(&function) == size {
            return function;
        }
    }
}
