//! One function, run with tracing, and the cursors that move over its trace.

use std::ops::RangeInclusive;
use std::sync::Arc;

use gisel::unstable;
use gisel::{Pass, Request};
use gisel_check::check::StepChecker;
use gisel_mir::config::Config;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::Function;
use gisel_mir::text::{Envelope, Tidied, print_function};
use gisel_mir::trace::{StepKind, Trace};
use gisel_passes::combine::Selection;
use gisel_passes::legality::Chains;
use gisel_passes::select;

use super::change::Change;
use super::cursors::Cursors;
use super::lineage::Kin;
use super::places::Lines;
use super::{OwnRule, Pick, Role, RunReport, StepRow, Timeline, fitting, patterns, step};

pub struct TracedRun {
    pub request: Request,
    /// The place of the function in the input.
    pub index: usize,
    pub is_ir: bool,
    pub config: Config,
    pub chains: Option<Arc<Chains>>,
    pub trace: Trace,
    pub combiners: Vec<(Pass, Selection)>,
    pub patterns: Option<select::Rules>,
    pub lines: Lines,
    pub output: Function,
    /// Made when the first verdict is asked for.
    pub checker: Option<StepChecker>,
    /// What the file has before its functions, as it is printed.
    module: String,
    envelope: Envelope,
    pub cursors: Cursors,
    /// The passes that the input was past, and that the request therefore lacks.
    skipped: Vec<Pass>,
    /// The lineage that was last asked for, which stays on show while the user steps.
    pub followed: Option<(Pick, Kin)>,
}

impl TracedRun {
    /// Runs the named function, or else the first. `report` learns which there are even if it fails.
    pub fn new(
        mut request: Request,
        function: Option<&str>,
        starts_where_it_fits: bool,
        report: &mut RunReport,
        found: &mut Vec<Diagnostic>,
    ) -> Option<Self> {
        let skipped = match starts_where_it_fits {
            true => fitting::skip_passes(&mut request, function),
            false => Vec::new(),
        };
        let (source, mut module) = (Tidied::new(&request.input), String::new());
        let session = unstable::Session::open(&request, &source, found)?;
        report.is_ir = session.is_ir();
        report.functions = session.names().into_iter().map(String::from).collect();
        let index = report.functions.iter().position(|name| Some(&**name) == function).unwrap_or(0);
        let Some(name) = report.functions.get(index) else {
            found.push(Diagnostic::error("the input has no function"));
            return None;
        };
        report.function = name.clone();
        let unstable::FunctionRun { function: output, envelope, config, chains, trace, .. } =
            session.run(index, true, found)?;
        let trace = trace?;
        session.print_module(&mut module);
        found.extend(session.notes_on_ir());
        let (combiners, patterns) = (session.combiners, session.patterns);
        let cursors = Cursors::new(&trace);
        let lines = Lines::of(&request.input);
        Some(Self {
            request,
            index,
            is_ir: report.is_ir,
            config,
            chains,
            trace,
            combiners,
            patterns,
            lines,
            output,
            checker: None,
            module,
            envelope,
            cursors,
            skipped,
            followed: None,
        })
    }

    pub fn timeline(&self, own_rules: &[OwnRule]) -> Timeline {
        let steps = &self.trace.steps;
        let rows = steps.iter().map(|step| {
            let role = match step.kind {
                StepKind::Combine | StepKind::Select
                    if own_rules.iter().any(|it| it.name == step.name) =>
                {
                    Role::OwnRule
                }
                StepKind::Select if patterns::CHORES.contains(&&*step.name) => Role::Tidying,
                StepKind::Combine | StepKind::Select => Role::Rule,
                StepKind::Translate => Role::Translation,
                StepKind::Legalize
                | StepKind::Cse
                | StepKind::Localize
                | StepKind::Bank
                | StepKind::Optimize => Role::Action,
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
            passes: passes.collect(),
            skipped: self.skipped.iter().map(|pass| pass.name().into()).collect(),
            steps: rows.collect(),
            is_selected: self.output.properties.selected,
        }
    }

    /// How many steps it takes until the function is whole.
    pub fn translation_steps(&self) -> usize {
        self.trace.steps.iter().take_while(|step| step.kind == StepKind::Translate).count()
    }

    /// Why a pass stopped, if one did.
    pub fn failure(&self) -> Option<String> {
        let step = self.trace.steps.iter().rfind(|step| step.kind == StepKind::Failure)?;
        Some(step::facts(step, &self.output, &self.request.input).summary.join(" "))
    }

    /// The lines of the input from the function's first instruction, or its `define`, to its last.
    pub fn own_lines(&self) -> RangeInclusive<u32> {
        let (input, steps) = (&self.trace.input, &self.trace.steps);
        let read = input.insts().filter_map(|id| input[id].span);
        let spans = read.chain(steps.iter().flat_map(step::translated));
        let lines: Vec<_> = spans.map(|span| self.lines.number(span)).collect();
        lines.iter().min().map_or(1, |it| *it)..=lines.iter().max().map_or(0, |it| *it)
    }

    /// What to say of a line that belongs to another function.
    pub fn note_on_other_line(&self, line: u32) -> Option<String> {
        let name = &self.output.name;
        let advice = "Another can be picked above the steps.";
        let note =
            format!("This line is not in the body of {name}, the function that ran. {advice}");
        (!self.own_lines().contains(&line)).then_some(note)
    }

    pub fn change(&mut self, step: usize) -> Change<'_> {
        let step = step.min(self.trace.steps.len());
        self.cursors.change(&self.trace, step.saturating_sub(1)..step)
    }

    pub fn function_at(&mut self, steps_done: usize) -> &Function {
        self.cursors.function_at(&self.trace, steps_done)
    }

    pub fn print(&mut self, steps_done: usize) -> String {
        if steps_done >= self.trace.steps.len() {
            return self.file_of(&self.output);
        }
        let function = self.function_at(steps_done).clone();
        self.file_of(&function)
    }

    pub fn has_module(&self) -> bool {
        !self.module.is_empty()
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
