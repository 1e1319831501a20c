//! The worker's state: the last run that gave a result, and the questions that are about it.

use gisel_mir::diag::{Diagnostic, Severity, Source};
use gisel_mir::trace::StepKind;

use super::run::Run;
use super::sharing::{request_of, setup_of};
use super::{Focus, Graph, Half, Hover, INPUT_BYTES, Outcome, Problem, Row, Setup, StepView};
use super::{graphs, hover, places, versus};

/// More than this would bury the first, which is the one to mend.
const MOST_PROBLEMS: usize = 30;

#[derive(Default)]
pub struct Session {
    pub(super) run: Option<Run>,
}

impl Session {
    pub fn run(&mut self, setup: Setup) -> Outcome {
        let (mut outcome, mut found) = (Outcome::default(), Vec::new());
        let request = request_of(&setup).map_err(|error| found.push(error)).ok();
        if setup.input.len() + setup.rules.len() > INPUT_BYTES {
            let limit = INPUT_BYTES >> 20;
            let error =
                Diagnostic::error(format!("the text is over the page's limit of {limit} MiB"));
            found.push(error.with_help("the gisel command takes more"));
        } else if let Some(request) = request
            && let Some(run) =
                Run::new(request, setup.function.as_deref(), &mut outcome, &mut found)
        {
            outcome.timeline = Some(run.timeline());
            self.run = Some(run);
        }
        found.sort_by_key(|it| std::cmp::Reverse(it.severity));
        if found.len() > MOST_PROBLEMS {
            let rest = found.drain(MOST_PROBLEMS..).len();
            found.push(Diagnostic::note(format!("{rest} more are not shown")));
        }
        outcome.problems = found.into_iter().map(|it| problem(it, &setup)).collect();
        outcome
    }

    /// The run of `setup`, which is the last one if that is the same.
    pub(super) fn run_of(&mut self, setup: Setup) -> Result<&mut Run, String> {
        let (request, function) =
            (request_of(&setup).map_err(sentence)?, setup.function.as_deref());
        let is_same = |run: &Run| run.request == request && run.asked_for.as_deref() == function;
        let mut found = Vec::new();
        if !self.run.as_ref().is_some_and(is_same) {
            self.run = Run::new(request, function, &mut Outcome::default(), &mut found);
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

    pub fn explain(&mut self, word: String, steps_done: usize) -> Option<Hover> {
        hover::opcode(&word).or_else(|| {
            let run = self.run.as_mut()?;
            let opt_level = run.config.subtarget.opt_level;
            hover::register(run.function_at(steps_done), &word, opt_level)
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
        let translated =
            run.trace.steps.iter().take_while(|step| step.kind == StepKind::Translate).count();
        let steps_done = steps_done.max(translated);
        let mut request = run.request.clone();
        request.input = run.print(steps_done);
        let is_finished =
            |name| run.trace.passes.iter().any(|it| it.name == name && it.steps.end <= steps_done);
        request.options.passes.retain(|pass| !is_finished(pass.name()));
        Some(setup_of(request, None))
    }

    /// Empty if the output is the same without the user's rules, switches and proposals.
    pub fn compare_with_defaults(&mut self, setup: Setup, reach: u32) -> Vec<Row> {
        self.run_of(setup).ok().and_then(|run| versus::defaults(run, reach)).unwrap_or_default()
    }
}

fn problem(diagnostic: Diagnostic, setup: &Setup) -> Problem {
    let Diagnostic { severity, message, help, source, span, .. } = diagnostic;
    let text = if source == Source::Rules { &setup.rules } else { &setup.input };
    Problem { severity, source, message, help, place: span.map(|span| places::place(text, span)) }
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
