//! Opens an input that was made for one rule, and changes the user's options no more than it must.

use gisel::{Options, Request};
use gisel_mir::trace::StepKind;

use super::responder::trace;
use super::{Args, Responder, RunReport, Setup, patterns};

/// Each rule that gets there first costs another run.
const MOST_RIVALS: usize = 12;

/// The input, pass and target of `request` under the rules and options of `basis`. `rule` is on, and
/// only those rules are switched off that would keep it from firing.
pub fn in_which(rule: &str, request: &Request, basis: Setup) -> Setup {
    let mut needs = request.options.clone();
    needs.rule_switches.clear();
    needs.llvm = basis.args.release();
    if needs.triple == "aarch64" {
        needs.triple = Options::default().triple;
    }
    let mut setup = Setup { input: request.input.clone(), function: None, ..basis };
    setup.args.overlay(&Args(needs.to_args()));
    let switched = |setup: &Setup, name: &str, on| {
        let args = Responder::default().switch_rules(setup.clone(), vec![name.into()], on);
        Setup { args, ..setup.clone() }
    };
    let selects = needs.passes.contains(&patterns::PASS);
    let kind = if selects { StepKind::Select } else { StepKind::Combine };
    let plain = switched(&setup, rule, true);
    let mut setup = plain.clone();
    for _ in 0..MOST_RIVALS {
        let steps = rules_that_fire(&setup, kind);
        match steps.first() {
            _ if steps.iter().any(|name| name == rule) => return setup,
            Some(rival) => setup = switched(&setup, rival, false),
            None => break,
        }
    }
    plain
}

fn rules_that_fire(setup: &Setup, kind: StepKind) -> Vec<String> {
    let run = trace(setup, &mut RunReport::default(), &mut Vec::new());
    let steps = run.into_iter().flat_map(|run| run.trace.steps);
    steps.filter(|step| step.kind == kind).map(|step| step.name).collect()
}
