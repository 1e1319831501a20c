//! The worker's state: the last run that gave a result, and the questions that are about it.

use gisel_aarch64::combines::known_rules;
use gisel_mir::diag::{Diagnostic, Severity, Source};
use gisel_mir::mir::Ty;
use gisel_passes::combine::KnownRules;

use super::sharing::{request_of, setup_of};
use super::traced_run::TracedRun;
use super::{
    Choice, Dump, Focus, Graph, Half, INPUT_BYTES, OwnRule, Problem, Progress, Release, RunReport,
    Setup, StepView,
};
use super::{graphs, own_rules, patterns, places, switches};

/// More than this would bury the first, which is the one to mend.
const MOST_PROBLEMS: usize = 30;

#[derive(Default)]
pub struct Responder {
    pub(super) run: Option<TracedRun>,
    /// The run before it, until [`Self::tidy_up`].
    replaced: Option<TracedRun>,
    /// What gave that run, if [`Self::run_of`] made it.
    asked_for: Option<Setup>,
    on_progress: Option<fn(&Progress)>,
}

impl Responder {
    pub fn reporting_to(on_progress: fn(&Progress)) -> Self {
        Self { on_progress: Some(on_progress), ..Self::default() }
    }

    pub(super) fn report(&self, progress: impl FnOnce() -> Progress) {
        self.on_progress.inspect(|report| report(&progress()));
    }

    pub fn run(&mut self, setup: Setup) -> RunReport {
        let (mut report, mut found) = (RunReport::default(), Vec::new());
        if setup.input.len() + setup.rules.len() > INPUT_BYTES {
            let limit = INPUT_BYTES >> 20;
            let error =
                Diagnostic::error(format!("the text is over the page's limit of {limit} MiB"));
            found.push(error.with_help("the gisel command takes more"));
        } else if let Some(run) = trace(&setup, &mut report, &mut found) {
            found.extend(note_on_untyped(&run, setup.args.other_release()));
            report.timeline = Some(run.timeline(&report.own_rules));
            (self.replaced, self.asked_for) = (self.run.replace(run), None);
        }
        found.sort_by_key(|it| std::cmp::Reverse(it.severity));
        if found.len() > MOST_PROBLEMS {
            let rest = found.drain(MOST_PROBLEMS..).len();
            found.push(Diagnostic::note(format!("{rest} more are not shown")));
        }
        report.problems = found.into_iter().map(|it| problem(it, &setup)).collect();
        report
    }

    /// For once an answer is on its way, since freeing a trace takes a tenth as long as making one.
    pub fn tidy_up(&mut self) {
        self.replaced = None;
    }

    /// The run of `setup`, which is the last one if that is the same.
    pub(super) fn run_of(&mut self, setup: &Setup) -> Result<&mut TracedRun, String> {
        let mut found = Vec::new();
        if self.run.is_none() || self.asked_for.as_ref() != Some(setup) {
            self.run = trace(setup, &mut RunReport::default(), &mut found);
            self.asked_for = Some(setup.clone());
        }
        self.run.as_mut().ok_or_else(|| first_error(found))
    }

    pub fn show(&mut self, focus: Focus) -> Option<StepView> {
        Some(self.run.as_mut()?.view(focus))
    }

    pub fn draw(&mut self, step: usize, half: Half, blocks: bool) -> Option<Graph> {
        let change = self.run.as_mut()?.change(step);
        Some(if blocks {
            graphs::control_flow(&change, half)
        } else {
            graphs::data_flow(&change, half)
        })
    }

    /// The function as a file that llc reads.
    pub fn mir(&mut self, steps_done: usize) -> String {
        self.run.as_mut().map(|run| run.print(steps_done)).unwrap_or_default()
    }

    /// The MIR after a step, with the passes that have yet to finish.
    pub fn continue_from(&mut self, steps_done: usize) -> Option<Setup> {
        let run = self.run.as_mut()?;
        // A function is not whole until its translation ends.
        let steps_done = steps_done.max(run.translation_steps());
        let mut request = run.request.clone();
        (request.input, request.options.dump) = (run.print(steps_done), None);
        let is_finished =
            |name| run.trace.passes.iter().any(|it| it.name == name && it.steps.end <= steps_done);
        request.options.passes.retain(|pass| !is_finished(pass.name()));
        Some(setup_of(request, None))
    }
}

/// `report` learns what there is to know even if nothing can run.
pub(super) fn trace(
    setup: &Setup,
    report: &mut RunReport,
    found: &mut Vec<Diagnostic>,
) -> Option<TracedRun> {
    let known = known_rules(&setup.rules, setup.args.release());
    report.own_rules = list_own_rules(&known, setup);
    let dump = |it: gisel::Dump| Dump { title: it.title, is_default: it.is_default };
    report.dumps = gisel::dumps(&setup.input).into_iter().map(dump).collect();
    let mut request = request_of(setup).map_err(|error| found.push(error)).ok()?;
    found.extend(switches::drop_unknown(&known, &mut request));
    TracedRun::new(
        request,
        setup.function.as_deref(),
        setup.args.starts_where_it_fits(),
        report,
        found,
    )
}

pub(super) fn list_own_rules(known: &KnownRules, setup: &Setup) -> Vec<OwnRule> {
    let mut rules = own_rules::list(known, &setup.rules);
    rules.extend(patterns::own(&setup.rules, setup.args.release()));
    rules
}

/// MIR from before scalars had types gets as far as the selector, and llc stops there too.
fn note_on_untyped(run: &TracedRun, other: Release) -> Option<Diagnostic> {
    let has_stopped =
        run.failure().is_some() && run.trace.passes.last()?.name == patterns::PASS.name();
    let input = &run.trace.input;
    let is_untyped = |reg| {
        input.ty(reg).is_some()
            && input.ty(reg).element().is_exactly(Ty::scalar(input.ty(reg).element_bits()))
    };
    let is_the_cause = run.config.release.has_typed_scalars()
        && !other.has_typed_scalars()
        && input.regs().any(is_untyped);
    (has_stopped && is_the_cause).then(|| {
        let release = run.config.release.number();
        Diagnostic::note(format!(
            "LLVM {release} selects few instructions on untyped scalars such as s32"
        ))
        .with_help(format!("write i32 or f32, or use --llvm={}", other.number()))
    })
}

fn problem(diagnostic: Diagnostic, setup: &Setup) -> Problem {
    let Diagnostic { severity, message, help, source, span, .. } = diagnostic;
    let text = if source == Source::Rules { &setup.rules } else { &setup.input };
    let place = span.map(|span| places::place(text, span));
    let is_named =
        |word| help.iter().chain([&message]).any(|it| it.contains(&format!("--llvm={word}")));
    let advised =
        Release::VALUES.iter().find(|(it, word)| *it != setup.args.release() && is_named(word));
    Problem { severity, source, message, help, place, release: advised.map(|(it, _)| *it) }
}

/// For an answer that has room for one sentence.
pub(super) fn sentence(diagnostic: Diagnostic) -> String {
    match diagnostic.help {
        Some(help) => format!("{}; {help}", diagnostic.message),
        None => diagnostic.message,
    }
}

pub(super) fn first_error(found: Vec<Diagnostic>) -> String {
    found.into_iter().find(|it| it.severity == Severity::Error).map(sentence).unwrap_or_default()
}
