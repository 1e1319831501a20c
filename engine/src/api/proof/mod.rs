//! Checking one rule for every constant and flag, at many types. `docs/proofs.md` says how.

mod bench;
mod drawing;
mod explorer;
mod finding;
mod headline;
mod mends;
mod report;
mod selection;
mod sketch;
mod specimen;
mod survey;
mod table;
mod typings;
mod undef;
mod variants;
mod words;

use std::ops::ControlFlow;

use bench::{Bench, Patch};
use drawing::{Paper, draw};
use finding::Standing;
use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::declaration;
use gisel_check::check::Verdict;
use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::Ty;
use gisel_mir::mir::ty::{S8, S32, S64, V2S32};
use gisel_mir::text::{Tidied, parse_function_for};
use gisel_passes::combine::KnownRules;
use gisel_passes::pattern::rule::{Action, Guard, Rule};
use headline::{headline, label};
#[cfg(feature = "page")]
pub use report::fenced;
pub use report::{ProofRow, RuleCase, RuleProof, Strength};
use sketch::Sketch;
use survey::{Subject, Survey, Trial, Watcher};
use typings::Typist;

use super::{Options, Pass, Request, RuleInfo, RuleSwitch, Session, rules};

type Checked<T> = Result<T, Vec<Diagnostic>>;

/// A session needs an input, though a proof runs only functions of its own.
const NO_INPUT: &str = "---\nname: f\nbody: |\n  bb.0:\n    RET_ReallyLR\n...\n";
const CHECK_A_RUN: &str = "write MIR that it fires on, and check that run's steps";

/// Proves or refutes `rule`, which is built in or among the request's rules. The request's input is
/// not read, but its options are.
///
/// `types` picks the types to try, such as `s7` or `<4 x s8>`. With none, it tries the usual ones.
/// `on_progress` is shown what is known so far, which is [`Strength::Unknown`] or a counterexample.
pub fn prove_rule(
    request: &Request,
    rule: &str,
    types: &[&str],
    mut on_progress: impl FnMut(&RuleProof),
) -> Checked<RuleProof> {
    let (known, info) = find(request, rule)?;
    let picked = types.iter().map(|it| read_type(it, request.options.llvm));
    let picked = picked.collect::<Checked<Vec<_>>>()?;
    if info.is_selection() {
        let (survey, requests) = survey_pattern(request, &info)?;
        let mut proof = summary(&survey, &|index, _| requests[index].1.clone());
        proof.rows.push(ProofRow::new("flags", "not varied", ""));
        return Ok(proof);
    }
    with_combine(request, &known, info, &picked, |subject, bench, alone| {
        let request_of = |_, input: &str| Request { input: input.into(), ..alone.clone() };
        let survey = Survey::of(subject, bench, &mut |survey| {
            on_progress(&summary(survey, &request_of).unfinished());
            ControlFlow::Continue(())
        });
        require_firing(&survey, rule)?;
        let mut proof = summary(&survey, &request_of);
        on_progress(&proof.clone().unfinished());
        if proof.counterexample.is_some() {
            proof.mends = mends::mends(subject, bench, &survey);
        } else {
            proof.rows.extend(table::scope(&survey));
            proof.rows.push(undef::row(bench, &survey));
            proof.rows.push(ProofRow::new("pass", alone.options.passes[0].name(), ""));
        }
        Ok(proof)
    })
}

/// The same as [`prove_rule`], as a verdict for each typing at which the rule fired. It stops at
/// the first counterexample.
///
/// The list is never empty, and its weakest verdict comes first.
pub fn check_rule(request: &Request, rule: &str) -> Checked<Vec<RuleCase>> {
    let (known, info) = find(request, rule)?;
    let mut cases: Vec<_> = if info.is_selection() {
        let (survey, requests) = survey_pattern(request, &info)?;
        let case = |(trial, (label, request)): (Trial, _)| {
            Some(RuleCase { label, request, verdict: trial.finding.weakest?.0 })
        };
        survey.trials.into_iter().zip(requests).filter_map(case).collect()
    } else {
        with_combine(request, &known, info, &[], |subject, bench, alone| {
            let survey = Survey::of(subject, bench, &mut mends::stop_if_wrong as Watcher);
            require_firing(&survey, rule)?;
            let request_of = |input: &str| Request { input: input.into(), ..alone.clone() };
            Ok(survey.trials.iter().filter_map(|trial| case_of(trial, request_of)).collect())
        })?
    };
    cases.sort_by_key(|case| std::cmp::Reverse(finding::standing_of(&case.verdict)));
    Ok(cases)
}

/// Plain inputs that `rule`'s patterns match, at the types that programs have most.
pub(super) fn plain_inputs(rule: &Rule) -> Vec<String> {
    let (name, release) = (&rule.name, Release::default());
    let paper = Paper { name, release, is_legalized: false, hides_inputs: false };
    let mut typist = Typist::new(paper, &[S32, S8, S64, V2S32]);
    let mut inputs = Vec::new();
    for sketch in Sketch::of_rule(rule) {
        inputs.extend(typist.plain(&sketch).iter().map(|it| draw(&sketch, &it.types, paper).mir));
    }
    inputs
}

fn find(request: &Request, rule: &str) -> Checked<(KnownRules, RuleInfo)> {
    let known = known_rules(&request.rules, request.options.llvm);
    let list = rules::list(&known, &request.rules, &|name| name == rule);
    if list.diagnostics.iter().any(Diagnostic::is_error) {
        return Err(list.diagnostics);
    }
    let info = list.rules.into_iter().next().ok_or_else(|| vec![known.unknown(rule)])?;
    Ok((known, info))
}

fn read_type(text: &str, release: Release) -> Checked<Ty> {
    let definition = format!("%t:_({text}) = G_IMPLICIT_DEF");
    let function = parse_function_for(release, &NO_INPUT.replace("RET_ReallyLR", &definition));
    let ty = function.ok().and_then(|f| Some(f.ty(specimen::named(&f, "t")?)));
    ty.filter(|it| it.is_some() && !it.is_scalable()).ok_or_else(|| {
        let error = Diagnostic::error(format!("'{text}' is not a type of fixed size"));
        vec![error.with_help("write s7, p0 or '<4 x s8>', or in LLVM 23 also i7 or f32")]
    })
}

fn survey_pattern(request: &Request, info: &RuleInfo) -> Checked<(Survey, Vec<(String, Request)>)> {
    if !info.is_pattern {
        let error =
            format!("{} is written in Rust, and has no pattern to make inputs of", info.name);
        return Err(vec![Diagnostic::error(error).with_help(CHECK_A_RUN)]);
    }
    let (survey, requests) = selection::survey(request, &info.name);
    require_firing(&survey, &info.name).map(|()| (survey, requests))
}

/// Has `check` try each combiner that has the rule, with no other rule on, until it succeeds.
fn with_combine<T>(
    request: &Request,
    known: &KnownRules,
    info: RuleInfo,
    picked: &[Ty],
    mut check: impl FnMut(Subject, &Bench, &Request) -> Checked<T>,
) -> Checked<T> {
    let rule = info.name.as_str();
    let entry = known.entry(rule).ok_or_else(|| vec![known.unknown(rule)])?;
    if let Some(obstacle) = &info.obstacle {
        return Err(vec![obstacle.clone()]);
    }
    if entry.rule.has_stand_in() {
        let error = format!("gisel does not implement the C++ in {rule}, so it cannot be checked");
        let help = "in a run, the built-in rule of that name stands for it. docs/cxx.md lists the C++ that runs";
        return Err(vec![Diagnostic::error(error).with_help(help)]);
    }
    let parts = || entry.rule.alternatives.iter().map(|it| (&it.guards, &it.action));
    let is_opaque = parts().any(|(guards, action)| {
        matches!(action, Action::Rust(..)) || guards.iter().any(|it| matches!(it, Guard::Rust(..)))
    });
    let hides_inputs = parts().any(|it| !it.0.is_empty() || !matches!(it.1, Action::Build(_)));
    let example = known.built_in(rule).map(|it| it.notes().example()).unwrap_or_default();
    let patterns = Sketch::of_rule(&entry.rule);

    let mut check_in = |pass: Pass| {
        let alone = alone(request, &info, pass);
        let (source, mut found) = (Tidied::new(NO_INPUT), Vec::new());
        let session = Session::open(&alone, &source, &mut found).ok_or(found)?;
        let Options { llvm: release, undef_inputs, .. } = alone.options;
        let is_legalized = declaration(pass).is_after_legalizer();
        let paper = Paper { name: rule, release, is_legalized, hides_inputs };
        let bench =
            Bench { session: &session, rule, is_opaque, undef_inputs, patch: Patch::default() };
        check(Subject { paper, patterns: &patterns, example: &example, picked }, &bench, &alone)
    };
    let mut passes: Vec<_> = info.passes.iter().map(|&(pass, _)| pass).collect();
    passes.sort_by_key(|pass| !request.options.passes.contains(pass));
    let mut outcomes = passes.into_iter().map(&mut check_in);
    let first = outcomes.next().unwrap_or_else(|| Err(vec![known.unknown(rule)]));
    first.or_else(|errors| outcomes.find_map(Result::ok).ok_or(errors))
}

fn alone(request: &Request, info: &RuleInfo, pass: Pass) -> Request {
    let switch = |rule: &str, enabled| RuleSwitch { pass, rule: rule.into(), enabled };
    let mut options = request.options.clone();
    // A rule may need a feature or a system, which its example then asks for.
    if let Some(Request { options: needed, .. }) = &info.example {
        options.add_features(&needed.features);
        if options.triple == Options::default().triple {
            options.triple = needed.triple.clone();
        }
    }
    options.passes = vec![pass];
    options.rule_switches = vec![switch("*", false), switch(&info.name, true)];
    Request { input: String::new(), rules: request.rules.clone(), options }
}

/// A rule that never takes a step has no verdict.
fn require_firing(survey: &Survey, rule: &str) -> Checked<()> {
    if survey.has_fired() {
        return Ok(());
    }
    let crashes = survey.trials.iter().filter_map(|it| Some((it, it.finding.crash.as_ref()?)));
    if let Some((trial, (crash, _))) = crashes.min_by_key(|it| it.0.typing.main() != S32) {
        let help = crash.help.iter().cloned().chain([format!("the input was of {}", label(trial))]);
        return Err(vec![crash.clone().with_help(help.collect::<Vec<_>>().join("; "))]);
    }
    let types = words::type_list(survey.trials.iter().map(|it| it.typing.main()));
    let is_whole =
        !survey.is_sampled && !survey.has_more_sketches && !survey.has(Standing::Unreached);
    let error = match is_whole && !types.is_empty() {
        true => format!(
            "{rule} fired on no input: for this target, no constants or flags satisfy it at {types}"
        ),
        false => {
            format!("{rule} was not reached by the inputs that could be made from its pattern")
        }
    };
    Err(vec![Diagnostic::error(error).about(Source::Rules).with_help(CHECK_A_RUN)])
}

/// `request_of` is given a trial's index and its input.
fn summary(survey: &Survey, request_of: &dyn Fn(usize, &str) -> Request) -> RuleProof {
    let (strength, headline) = headline(survey);
    let fired = survey.trials.iter().filter(|it| it.finding.runs > 0);
    let shown = survey.smallest_wrong().or(fired.min_by_key(|it| it.typing.main() != S32));
    let case = shown.and_then(|shown| {
        let index = survey.trials.iter().position(|it| std::ptr::eq(it, shown))?;
        case_of(shown, |input| request_of(index, input))
    });
    RuleProof {
        strength,
        headline,
        rows: table::rows(survey),
        request: case.as_ref().map(|it| it.request.clone()).unwrap_or_default(),
        counterexample: case.filter(|it| it.verdict.is_wrong()),
        mends: Vec::new(),
        progress: (survey.trials.len(), survey.planned),
    }
}

fn case_of(trial: &Trial, request_of: impl FnOnce(&str) -> Request) -> Option<RuleCase> {
    let (verdict, input) = trial.finding.weakest.as_ref()?;
    let verdict = match (verdict, &trial.finding.gap) {
        (Verdict::Proved, Some(_)) => Verdict::Tested { inputs: trial.finding.runs },
        _ => verdict.clone(),
    };
    Some(RuleCase { label: label(trial), request: request_of(input), verdict })
}

impl RuleProof {
    fn unfinished(self) -> Self {
        match self.strength {
            Strength::Counterexample => self,
            _ => Self {
                strength: Strength::Unknown,
                headline: "no counterexample so far".into(),
                ..self
            },
        }
    }
}
