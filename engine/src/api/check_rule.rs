//! Checking one rule on inputs made from its own pattern.

use gisel_aarch64::combines::{Example, known_rules};
use gisel_aarch64::pipeline::declaration;
use gisel_check::check::{Settings, StepChecker, Verdict};
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::text::Tidied;
use gisel_mir::trace::StepKind;
use serde::{Deserialize, Serialize};

use super::coverage::Tried;
use super::instances::instances;
use super::{Options, Pass, Request, RuleInfo, RuleSwitch, Session, patterns, rules_in};

/// One input on which a rule fired.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleCase {
    /// The root's type and flags, and any on another instruction: "s32 nuw, nsw G_SHL".
    pub label: String,
    /// A request that takes the step.
    pub request: Request,
    pub verdict: Verdict,
    #[serde(skip)]
    tried: Tried,
}

impl RuleCase {
    /// Lines that say which types, constants and flags these cases tried, and so all that their
    /// verdicts are about.
    pub fn coverage(cases: &[Self]) -> String {
        Tried::describe(cases.iter().map(|case| &case.tried))
    }
}

/// The most inputs to try, the most to judge, and the most to spend the solver's whole budget on.
const TRIED: usize = 1500;
const JUDGED: usize = 256;
const UNPROVED: usize = 24;

/// Judges `rule`, which is built in or among the request's rules, over several types and over the
/// flags that its instructions may carry. The request's input is not read, but its options are.
///
/// The list is never empty, and its weakest verdict comes first.
pub fn check_rule(request: &Request, rule: &str) -> Result<Vec<RuleCase>, Vec<Diagnostic>> {
    let list = rules_in(&request.rules, request.options.llvm);
    if list.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(list.diagnostics);
    }
    let inputs = match list.rules.into_iter().find(|it| it.name == rule) {
        Some(info) if info.is_selection() => selection_inputs(request, &info)?,
        Some(info) => combine_inputs(request, info)?,
        None => return Err(vec![known_rules(&request.rules, request.options.llvm).unknown(rule)]),
    };
    let mut cases = judge(rule, inputs)?;
    if cases.is_empty() {
        let error = Diagnostic::error(format!(
            "{rule} fired on no input that could be made from its pattern"
        ));
        return Err(vec![
            error.with_help("write MIR that it fires on, and check that run's steps"),
        ]);
    }
    cases.sort_by_key(|case| match case.verdict {
        Verdict::Counterexample(_) => 0,
        Verdict::Unknown { .. } => 1,
        Verdict::Tested { .. } => 2,
        Verdict::Proved => 3,
    });
    Ok(cases)
}

type Inputs = Result<Vec<(String, Request)>, Vec<Diagnostic>>;

fn selection_inputs(request: &Request, info: &RuleInfo) -> Inputs {
    if !info.is_pattern {
        let error =
            format!("{} is written in Rust, and has no pattern to make inputs of", info.name);
        let help = "write MIR that it fires on, and check that run's steps";
        return Err(vec![Diagnostic::error(error).with_help(help)]);
    }
    Ok(patterns::instances(request, &info.name))
}

fn combine_inputs(request: &Request, info: RuleInfo) -> Inputs {
    let (known, rule) = (known_rules(&request.rules, request.options.llvm), info.name.as_str());
    let entry = known.entry(rule).ok_or_else(|| vec![known.unknown(rule)])?;
    if let Some(obstacle) = info.obstacle {
        return Err(vec![obstacle]);
    }
    if entry.rule.has_stand_in() {
        let error = Diagnostic::error(format!(
            "gisel does not implement the C++ in {rule}, so it cannot be checked"
        ));
        let help = "in a run, the built-in rule of that name stands for it. docs/cxx.md lists the C++ that runs";
        return Err(vec![error.with_help(help)]);
    }
    let pass = info.passes.first().map_or(Pass::Prelegalizer, |&(pass, _)| pass);
    let mut request = request.clone();
    let switch = |rule: &str, enabled| RuleSwitch { pass, rule: rule.into(), enabled };
    // A rule may need a feature or a system, which its example then asks for.
    if let Some(Request { options, .. }) = &info.example {
        request.options.features =
            format!("{},{}", options.features, request.options.features).trim_matches(',').into();
        if request.options.triple == Options::default().triple {
            request.options.triple = options.triple.clone();
        }
    }
    request.options.passes = vec![pass];
    request.options.rule_switches = vec![switch("*", false), switch(rule, true)];
    let made = instances(&entry.rule).into_iter().take(TRIED).map(|instance| {
        let lines: Vec<_> = instance.lines.iter().map(String::as_str).collect();
        (instance.label, Example::new(rule, &lines, declaration(pass).is_after_legalizer()).mir)
    });
    let example = info.example.map(|example| ("its example".to_string(), example.input));
    let on = |(label, input)| (label, Request { input, ..request.clone() });
    Ok(made.chain(example).map(on).collect())
}

fn judge(rule: &str, inputs: Vec<(String, Request)>) -> Result<Vec<RuleCase>, Vec<Diagnostic>> {
    let mut cases: Vec<RuleCase> = Vec::new();
    for (label, request) in inputs {
        let found = first_verdict(&request, rule)
            .transpose()
            .map_err(|mistake| vec![mistake.with_help(format!("the input was {label}"))])?;
        cases.extend(found.map(|(verdict, tried)| RuleCase { label, request, verdict, tried }));
        let unproved = cases.iter().filter(|case| case.verdict != Verdict::Proved).count();
        if cases.len() == JUDGED
            || unproved == UNPROVED
            || cases.last().is_some_and(|it| it.verdict.is_wrong())
        {
            break;
        }
    }
    Ok(cases)
}

/// `None` if the rule does not fire. A rule that stops the run at once has no good verdict.
fn first_verdict(request: &Request, rule: &str) -> Option<Result<(Verdict, Tried), Diagnostic>> {
    let (source, mut found) = (Tidied::new(&request.input), Vec::new());
    let outcome = Session::open(request, &source, &mut found)?.run(0, true, &mut found)?;
    let trace = outcome.trace?;
    let mistake = found.into_iter().find(|it| it.is_error() && it.source == Source::Rules);
    let Some(step) = trace.steps.iter().position(|step| step.name == rule) else {
        return mistake.map(Err);
    };
    let settings =
        Settings { undef_inputs: request.options.undef_inputs, target: outcome.config.subtarget };
    let verdict = StepChecker::new(&trace, settings).verdict(&trace, step);
    let stops = trace.steps.get(step + 1).is_some_and(|next| next.kind == StepKind::Failure);
    let mistake = mistake.filter(|_| stops && !verdict.is_wrong());
    Some(mistake.map_or_else(|| Ok((verdict, Tried::of(&trace, step))), Err))
}
