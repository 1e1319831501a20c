//! A request, and what running it gives.

use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::{Function, InstId};
use gisel_mir::text::{self, Dump, Tidied, inst_text, ir_document};
use gisel_mir::trace::{Edit, Fact, Replay, StepKind, Trace};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{FunctionRun, Options, Session, parallel};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct Request {
    /// MIR or LLVM IR, told apart by its content.
    pub input: String,
    /// The user's combine rules, in TableGen.
    pub rules: String,
    pub options: Options,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Report {
    /// The MIR after the last pass. `None` if there was an error.
    pub output: Option<String>,
    pub diagnostics: Vec<Diagnostic>,
    /// Filled in by [`trace`] only.
    pub functions: Vec<FunctionSteps>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct FunctionSteps {
    pub name: String,
    pub steps: Vec<StepReport>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct StepReport {
    /// Counts from 1 in each function.
    pub number: usize,
    pub pass: String,
    /// A rule's name, or an action of the legalizer.
    pub name: String,
    pub summary: Option<String>,
    /// The instructions that it erased or changed, as they were.
    pub removed: Vec<String>,
    /// The instructions that it built or changed, as they are afterwards.
    pub added: Vec<String>,
}

impl Request {
    pub fn new(input: impl Into<String>, options: Options) -> Self {
        Self { input: input.into(), rules: String::new(), options }
    }
}

/// Runs the request's passes on each of its functions.
///
/// ```
/// let (options, _) = gisel::Options::from_args(&["-run-pass=cse"])?;
/// let input = "%a:_(s8) = G_CONSTANT i8 1\n%b:_(s8) = G_CONSTANT i8 1\n$b0 = COPY %b";
/// let report = gisel::run(&gisel::Request::new(input, options));
/// assert!(report.output.unwrap().contains("$b0 = COPY %a(s8)"));
/// # Ok::<(), gisel::Diagnostic>(())
/// ```
pub fn run(request: &Request) -> Report {
    report(request, false)
}

/// Like [`run`], and also lists the steps.
pub fn trace(request: &Request) -> Report {
    report(request, true)
}

/// What there is for [`Options::dump`] to choose from, if the input is a log of llc's
/// `-print-before` or `-print-after` flags. Empty for other input.
pub fn dumps(input: &str) -> Vec<Dump> {
    text::dumps(&Tidied::new(input).text)
}

/// [`run`] for the command, which writes the output out and need not hold it in one piece.
#[cfg(feature = "cli")]
pub fn run_and_write<T>(
    request: &Request,
    write: impl FnOnce(&[Diagnostic], &mut dyn Iterator<Item = &str>) -> T,
) -> T {
    report_to(request, false, |report, output| match output {
        Some(pieces) => write(&report.diagnostics, pieces),
        None => write(&report.diagnostics, &mut std::iter::empty()),
    })
}

fn report(request: &Request, tracing: bool) -> Report {
    report_to(request, tracing, |report, output| Report {
        output: output.map(String::from_iter),
        ..report
    })
}

/// Gives `finish` all of a report but its output, and that in pieces unless there is an error.
fn report_to<T>(
    request: &Request,
    tracing: bool,
    finish: impl FnOnce(Report, Option<&mut dyn Iterator<Item = &str>>) -> T,
) -> T {
    let (source, mut report) = (Tidied::new(&request.input), Report::default());
    let Some(mut session) = Session::open(request, &source, &mut report.diagnostics) else {
        return finish(report, None);
    };
    session.carries_failures = true;
    let names = session.names();
    let run_one = |index: usize| {
        let (mut found, mut text) = (Vec::new(), String::new());
        let outcome = session.run(index, tracing, &mut found);
        outcome.iter().for_each(|it| session.print(&mut text, &it.function, &it.envelope));
        text.shrink_to_fit();
        let steps = outcome.and_then(step_reports);
        (text, found, steps.map(|steps| FunctionSteps { name: names[index].to_string(), steps }))
    };
    let mut texts = Vec::new();
    parallel::in_order(names.len(), request.input.len(), run_one, |(text, found, steps)| {
        texts.push(text);
        report.diagnostics.extend(found);
        report.functions.extend(steps);
    });
    let has_error = |report: &Report| report.diagnostics.iter().any(Diagnostic::is_error);
    if !has_error(&report) {
        report.diagnostics.extend(session.notes_on_ir());
    }
    if has_error(&report) {
        return finish(report, None);
    }
    let module = session.module();
    let module = module.iter().flat_map(|ir| ir_document(ir));
    finish(report, Some(&mut module.chain(texts.iter().map(String::as_str))))
}

fn step_reports(
    FunctionRun { function, trace, is_refused, .. }: FunctionRun,
) -> Option<Vec<StepReport>> {
    let mut trace = trace?;
    let mut replay =
        if is_refused { Replay::new(&trace) } else { Replay::at_end(&trace, function) };
    let mut steps = Vec::with_capacity(trace.steps.len());
    for index in (0..trace.steps.len()).rev() {
        steps.push(step_report(&trace, &mut replay, index));
        // Freed now, its memory is still in the cache, and serves the next report.
        trace.steps.pop();
    }
    steps.reverse();
    Some(steps)
}

fn step_report(trace: &Trace, replay: &mut Replay, index: usize) -> StepReport {
    let step = &trace.steps[index];
    // What a rewrite only moves up to share is as it was, and may be a very long line.
    let shares = matches!(step.kind, StepKind::Legalize | StepKind::Artifact);
    let is_change = |edit: &&Edit| match edit {
        Edit::Reuse { .. } => false,
        Edit::Move { .. } => !shares,
        _ => true,
    };
    let changes = step.edits.iter().filter(is_change);
    let mut touched: SmallVec<[InstId; 8]> = changes.filter_map(Edit::inst).collect();
    touched.sort();
    touched.dedup();
    let summary = step.facts.iter().find_map(|fact| match fact {
        Fact::Summary(summary) => Some(summary.to_string()),
        _ => None,
    });
    StepReport {
        number: index + 1,
        pass: trace.pass_of(index).map_or("", |pass| pass.name).into(),
        name: step.name.clone(),
        summary,
        added: lines(replay.seek(trace, index + 1), &touched),
        removed: lines(replay.seek(trace, index), &touched),
    }
}

/// Those of `insts` that are in the function, in its order.
fn lines(function: &Function, insts: &[InstId]) -> Vec<String> {
    let mut present: SmallVec<[InstId; 8]> =
        insts.iter().copied().filter(|&it| function.contains(it)).collect();
    present.sort_by_key(|&inst| function.rank(inst));
    present.into_iter().map(|inst| inst_text(function, &function[inst])).collect()
}
