//! Checking a selection pattern, on the inputs that its own text gives.

use gisel_check::check::{Settings, StepChecker, Verdict};
use gisel_mir::mir::{Operand, Ty};
use gisel_mir::text::Tidied;

use super::finding::Finding;
use super::survey::{Survey, Trial};
use super::typings::Typing;
use crate::api::{Request, Session, patterns};

const SAMPLED: &str = "its immediates and addressing modes are samples";
/// The most inputs to judge, and the most to spend the solver's whole budget on.
const JUDGED: usize = 256;
const UNPROVED: usize = 24;

/// With the label and the request of each trial.
pub fn survey(request: &Request, rule: &str) -> (Survey, Vec<(String, Request)>) {
    let inputs = patterns::instances(request, rule);
    let (mut survey, mut tried, mut unproved) = (Survey::default(), Vec::new(), 0);
    for (label, request) in &inputs {
        if survey.trials.len() == JUDGED || unproved == UNPROVED {
            survey.has_more_sketches = true;
            break;
        }
        let Some((verdict, ty)) = first_verdict(request, rule) else { continue };
        unproved += usize::from(verdict != Verdict::Proved);
        let mut finding = Finding::default();
        finding.add(verdict, || request.input.clone());
        if inputs.iter().filter(|it| it.0 == *label).count() > 1 {
            finding.leave_out(SAMPLED);
        }
        survey.trials.push(Trial { typing: Typing::of(ty), finding, specimen: None, sketch: None });
        tried.push((label.clone(), request.clone()));
    }
    (survey.planned, survey.is_sampled) = (survey.trials.len(), true);
    (survey, tried)
}

/// With the root's first type. `None` if the rule does not fire.
fn first_verdict(request: &Request, rule: &str) -> Option<(Verdict, Ty)> {
    let (source, mut found) = (Tidied::new(&request.input), Vec::new());
    let outcome = Session::open(request, &source, &mut found)?.run(0, true, &mut found)?;
    let trace = outcome.trace?;
    let step = trace.steps.iter().position(|step| step.name == rule)?;
    let (input, root) = (&trace.input, trace.steps[step].root);
    let operands =
        root.filter(|it| it.index() < input.inst_capacity()).map(|it| &input[it].operands);
    let first = operands.and_then(|it| it.iter().find_map(Operand::as_reg));
    let settings =
        Settings { undef_inputs: request.options.undef_inputs, target: outcome.config.subtarget };
    let verdict = StepChecker::new(&trace, settings).verdict(&trace, step);
    Some((verdict, first.map(|reg| input.ty(reg)).unwrap_or_default()))
}
