//! One function, run with tracing, and the cursors that move over its trace.

use gisel::unstable;
use gisel::{Pass, Request};
use gisel_aarch64::combines::known_rules;
use gisel_check::check::StepChecker;
use gisel_mir::config::Config;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::Function;
use gisel_mir::text::{Envelope, Tidied, print_function};
use gisel_mir::trace::{StepKind, Trace};
use gisel_passes::combine::Selection;

use super::change::Change;
use super::cursors::Cursors;
use super::places::Lines;
use super::{Focus, Half, Outcome, Role, StepRow, StepView, Timeline, step};

pub struct Run {
    pub request: Request,
    /// The function that was asked for, which the input may not have.
    pub asked_for: Option<String>,
    pub config: Config,
    pub trace: Trace,
    pub combiners: Vec<(Pass, Selection)>,
    pub own_rules: Vec<String>,
    pub lines: Lines,
    pub output: Function,
    /// Made when the first verdict is asked for.
    pub checker: Option<StepChecker>,
    /// What the file has before its functions, as it is printed.
    module: String,
    envelope: Envelope,
    pub cursors: Cursors,
}

impl Run {
    /// Runs the named function, or else the first. `outcome` learns which there are even if it fails.
    pub fn new(
        request: Request,
        function: Option<&str>,
        outcome: &mut Outcome,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let (source, mut module) = (Tidied::new(&request.input), String::new());
        let session = gisel::unstable::Session::open(&request, &source, found)?;
        outcome.is_ir = session.is_ir();
        outcome.functions = session.names().into_iter().map(String::from).collect();
        let index =
            outcome.functions.iter().position(|name| Some(&**name) == function).unwrap_or(0);
        let Some(name) = outcome.functions.get(index) else {
            found.push(Diagnostic::error("the input has no function"));
            return None;
        };
        outcome.function = name.clone();
        let gisel::unstable::FunctionRun { function: output, envelope, config, trace, .. } =
            session.run(index, true, found)?;
        let trace = trace?;
        session.print_module(&mut module);
        let combiners = session.combiners;
        let own_rules =
            known_rules(&request.rules).users_rules.iter().map(|it| it.name.to_string()).collect();
        let cursors = Cursors::new(&trace, config.subtarget);
        let lines = Lines::of(&request.input);
        Some(Self {
            request,
            asked_for: function.map(String::from),
            config,
            trace,
            combiners,
            own_rules,
            lines,
            output,
            checker: None,
            module,
            envelope,
            cursors,
        })
    }

    pub fn timeline(&self) -> Timeline {
        let steps = &self.trace.steps;
        let rows = steps.iter().map(|step| {
            let role = match step.kind {
                StepKind::Combine => Role::Rule,
                StepKind::Translate => Role::Translation,
                StepKind::Legalize | StepKind::Cse => Role::Action,
                StepKind::Artifact | StepKind::DeadCode => Role::Tidying,
                StepKind::Failure => Role::Failure,
            };
            // The list folds one level deep.
            let eldest = std::iter::successors(step.parent, |&parent| steps.get(parent)?.parent)
                .take(steps.len())
                .last();
            StepRow { name: step.name.clone(), role, parent: eldest.map(|index| index + 1) }
        });
        let passes = self.trace.passes.iter().map(|pass| (pass.name.into(), pass.steps.len()));
        Timeline {
            has_branches: self.output.blocks().len().max(self.trace.input.blocks().len()) > 1,
            planned: self.request.options.passes.iter().map(|pass| pass.name().into()).collect(),
            passes: passes.collect(),
            steps: rows.collect(),
            own_rules: self.own_rules.clone(),
        }
    }

    pub fn change(&mut self, step: usize) -> Change<'_> {
        self.cursors.change(&self.trace, step)
    }

    pub fn function_at(&mut self, steps_done: usize) -> &Function {
        self.cursors.function_at(&self.trace, steps_done)
    }

    pub fn view(&mut self, Focus { step, half, reach }: Focus) -> StepView {
        let step = step.min(self.trace.steps.len());
        let illegal = self.cursors.illegal(step);
        let change = self.cursors.change(&self.trace, step);
        let half =
            if change.step.is_some_and(|step| !step.edits.is_empty()) { half } else { Half::Match };
        let is_illegal = |function: &Function, id| {
            illegal.is_some() && super::cursors::is_illegal(function, self.config.subtarget, id)
        };
        let spans = change.step.map(|step| step::spans(step, change.after)).unwrap_or_default();
        StepView {
            step,
            two_sided: half == Half::Apply,
            rows: step::rows(&change, half, reach, is_illegal),
            facts: change
                .step
                .map(|step| step::facts(step, change.after, &self.request.input))
                .unwrap_or_default(),
            source_lines: spans.into_iter().map(|span| self.lines.number(span)).collect(),
            illegal,
            evaluation: None,
        }
    }

    pub fn print(&mut self, steps_done: usize) -> String {
        if steps_done >= self.trace.steps.len() {
            return self.file_of(&self.output);
        }
        let function = self.function_at(steps_done).clone();
        self.file_of(&function)
    }

    pub fn print_input(&self) -> String {
        self.file_of(&self.trace.input)
    }

    fn file_of(&self, function: &Function) -> String {
        let mut text = self.module.clone();
        print_function(&mut text, function, &self.envelope, unstable::style(&self.request.options));
        text
    }
}
