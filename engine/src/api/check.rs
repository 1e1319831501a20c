//! Asking the checker about the steps of a run, or about two functions.

use gisel_check::check::{Language, Settings, StepChecker, Verdict, check_functions};
use gisel_check::semantics::{self, Execution, NamedValue};
use gisel_mir::diag::Diagnostic;
use gisel_mir::text::Tidied;
use gisel_passes::ir::Preparation;
use gisel_passes::ir::Unkept;
use serde::{Deserialize, Serialize};

use super::pipeline::FunctionRun;
use super::{Request, Session};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct CheckedStep {
    pub function: String,
    /// Counts from 1 in each function, as [`super::StepReport::number`] does.
    pub number: usize,
    pub name: String,
    /// llc's name for the pass that took it.
    #[serde(default)]
    pub pass: String,
    pub verdict: Verdict,
}

/// Runs the request's passes, and hands over each step's verdict as soon as it is reached.
pub fn check_steps(request: &Request, mut visit: impl FnMut(CheckedStep)) -> Vec<Diagnostic> {
    Session::each(request, true, |_, _, outcome| check_run(request, &outcome, &mut visit))
}

/// Judges the steps that were traced in one function.
pub(super) fn check_run(request: &Request, run: &FunctionRun, mut visit: impl FnMut(CheckedStep)) {
    let Some(trace) = &run.trace else { return };
    let settings =
        Settings { undef_inputs: request.options.undef_inputs, target: run.config.subtarget };
    let mut checker = StepChecker::new(trace, settings);
    for (index, step) in trace.steps.iter().enumerate() {
        visit(CheckedStep {
            function: run.function.name.to_string(),
            number: index + 1,
            name: step.name.clone(),
            pass: trace.pass_of(index).map_or("", |pass| pass.name).into(),
            verdict: checker.verdict(trace, index),
        });
    }
}

/// Whether the input's function `tgt` refines its function `src`. There is no verdict if one of
/// the diagnostics is an error.
pub fn check(request: &Request) -> (Option<Verdict>, Vec<Diagnostic>) {
    let mut request = request.clone();
    request.options.passes.clear();
    let request = &request;
    let (source, mut found) = (Tidied::new(&request.input), Vec::new());
    let verdict =
        Session::open_as(request, &source, Preparation::Literal, &mut found).and_then(|session| {
            let names = session.names();
            let [old, new] = ["src", "tgt"].map(|wanted| {
                names.iter().position(|name| name == wanted).or_else(|| {
                    let error = Diagnostic::error(format!("there is no function called {wanted}"));
                    found.push(error.with_help("the old code goes in src and the new code in tgt"));
                    None
                })
            });
            judge_pair(&session, [old?, new?], request.options.undef_inputs, &mut found)
        });
    (verdict.filter(|_| !found.iter().any(Diagnostic::is_error)), found)
}

fn judge_pair(
    session: &Session,
    indices: [usize; 2],
    undef_inputs: bool,
    found: &mut Vec<Diagnostic>,
) -> Option<Verdict> {
    let [old, new] = indices.map(|index| session.run(index, false, found));
    let (old, new) = (old?, new?);
    let settings = Settings { undef_inputs, target: old.config.subtarget };
    let language = if session.is_ir() { Language::Ir } else { Language::Mir };
    let verdict = check_functions(&old.function, &new.function, language, settings);

    let [old, new] = indices.map(|index| session.unkept_promises(index));
    let unkept = match verdict {
        Verdict::Counterexample(_) => old.iter().find(|it| it.is_assumed),
        Verdict::Proved | Verdict::Tested { .. } => new.difference(&old).next(),
        Verdict::Unknown { .. } => None,
    };
    let unknown = |it: &Unkept| Verdict::Unknown {
        reason: format!("gisel does not implement the meaning of {}", it.what),
    };
    Some(unkept.map_or(verdict, unknown))
}

/// Runs the request's passes, and then interprets each function on `inputs`.
pub fn interpret(
    request: &Request,
    inputs: &[NamedValue],
) -> (Vec<(String, Execution)>, Vec<Diagnostic>) {
    let mut runs = Vec::new();
    let found = Session::each(request, false, |_, _, outcome| {
        let run = semantics::interpret(&outcome.function, inputs, &outcome.config.subtarget);
        runs.push((outcome.function.name.to_string(), run));
    });
    (runs, found)
}
