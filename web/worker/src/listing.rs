//! The lines that the right pane shows: of one step, of a whole pass, or of the output.

use std::ops::Range;

use gisel_aarch64::AArch64;
use gisel_aarch64::pipeline::TRANSLATOR;
use gisel_mir::mir::{Function, InstId, Opcode};
use gisel_mir::text::{block_header, inst_text};
use gisel_mir::trace::StepKind;
use gisel_passes::legality::WithChains;

use super::change::{Aligned, Item};
use super::traced_run::TracedRun;
use super::{Facts, Focus, Half, Line, Mark, Row, Scope, StepView};
use super::{assembly, cursors, rows, step};

/// How many kinds of step the summary of a pass names.
const MOST_NAMED: usize = 4;

impl TracedRun {
    pub fn view(&mut self, focus: Focus) -> StepView {
        let (count, scope) = (self.trace.steps.len(), focus.scope);
        let step = focus.step.min(count);
        let steps = match scope {
            Scope::Step => step.saturating_sub(1)..step,
            Scope::Pass(index) => self.trace.passes.get(index).map_or(0..0, |it| it.steps.clone()),
            Scope::Assembly => count..count,
        };
        let lineage = self.follow(focus.picked);
        let mut view = match scope {
            Scope::Step if step == 0 && self.is_ir => {
                StepView { is_ir: true, rows: self.rows_of_ir(focus.reach), ..StepView::default() }
            }
            _ => self.view_of(steps.clone(), focus),
        };
        if let Some(lineage) = &lineage {
            view.source_lines = lineage.origins.iter().map(|(number, _)| *number).collect();
        }
        StepView { step, scope, steps_done: (steps.start, steps.end), lineage, ..view }
    }

    fn view_of(
        &mut self,
        steps: Range<usize>,
        Focus { scope, half, reach, .. }: Focus,
    ) -> StepView {
        let is_legalizers = match scope {
            Scope::Pass(index) => {
                self.trace.passes.get(index).is_some_and(|it| it.name == "legalizer")
            }
            _ => scope == Scope::Step,
        };
        let target = WithChains(AArch64(self.config.subtarget), self.chains.as_deref());
        let illegal =
            is_legalizers.then(|| self.cursors.illegal(&self.trace, &target, &steps)).flatten();
        let change = self.cursors.change(&self.trace, steps);
        let half = match scope {
            _ if change.steps.iter().all(|step| step.edits.is_empty()) => Half::Match,
            Scope::Step => half,
            _ => Half::Apply,
        };
        let is_kin = |id| self.followed.as_ref().is_some_and(|(_, kin)| kin.includes(id));
        let line = |function: &Function, item, mark| match item {
            Item::Header(block) => {
                let text = block_header(function, block).lines().next().unwrap_or_default().into();
                Line { text, mark, ..Line::default() }
            }
            Item::Inst(id) => {
                let is_new =
                    matches!(mark, Mark::Built | Mark::New) && function[id].opcode != Opcode::Copy;
                Line {
                    mark,
                    is_illegal: illegal.is_some() && cursors::is_illegal(function, &target, id),
                    is_kin: is_kin(id),
                    ..line_of(function, id, is_new || scope == Scope::Assembly)
                }
            }
        };
        // The output has no change to fold around, so it starts longer.
        let reach = reach + u32::from(scope != Scope::Step);
        let rows = rows::fold(&change.aligned(half), reach, Aligned::is_plain, |it| {
            let side =
                |function, mark: Option<Mark>| mark.map(|mark| line(function, it.item, mark));
            (side(change.before, it.before), side(change.after, it.after))
        });
        let mut view = StepView { two_sided: half == Half::Apply, rows, illegal, ..<_>::default() };
        match (scope, change.steps) {
            (Scope::Step, [step]) => {
                view.facts = step::facts(step, change.after, &self.request.input);
                let spans = step::spans(step, change.after).into_iter();
                view.source_lines = spans.map(|span| self.lines.number(span)).collect();
            }
            (Scope::Pass(index), _) => {
                let sizes = [change.before, change.after].map(|it| it.insts().count());
                view.facts =
                    Facts { summary: self.summary_of_pass(index, sizes), ..<_>::default() };
            }
            _ => {}
        }
        view
    }

    fn summary_of_pass(&self, index: usize, [before, after]: [usize; 2]) -> Vec<String> {
        let Some(pass) = self.trace.passes.get(index) else { return Vec::new() };
        let steps = &self.trace.steps[pass.steps.clone()];
        let mut summary = vec![match steps.len() {
            0 => "This pass changes nothing in this function.".into(),
            count => {
                format!("Steps: {count}. Instructions: {before} before them, and {after} after.")
            }
        }];
        let mut counts = rustc_hash::FxHashMap::<&str, usize>::default();
        steps.iter().for_each(|step| *counts.entry(&step.name).or_default() += 1);
        let mut repeated: Vec<_> = counts.into_iter().filter(|(_, count)| *count > 1).collect();
        repeated.sort_by_key(|&(name, count)| (std::cmp::Reverse(count), name));
        if !repeated.is_empty() && pass.name != TRANSLATOR.name {
            let named =
                repeated.iter().take(MOST_NAMED).map(|(name, count)| format!("{name} ({count})"));
            summary.push(format!("The commonest: {}.", named.collect::<Vec<_>>().join(", ")));
        }
        if steps.last().is_some_and(|step| step.kind == StepKind::Failure) {
            summary.extend(self.failure().map(|why| format!("It stops: {why}")));
        }
        summary
    }

    fn rows_of_ir(&self, reach: u32) -> Vec<Row> {
        let own = self.own_lines();
        let is_shown = |(number, text): &(u32, &str)| {
            own.contains(number) || (*number == own.end() + 1 && text.trim() == "}")
        };
        let lines: Vec<_> = (1..).zip(self.request.input.lines()).filter(is_shown).collect();
        let line = |text: &str| Some(Line { text: text.trim().into(), ..Line::default() });
        rows::fold(&lines, reach, |_| true, |(_, text)| (line(text), None))
    }
}

pub fn line_of(function: &Function, id: InstId, is_spelled: bool) -> Line {
    Line {
        text: inst_text(function, &function[id]),
        inst: Some(id.index()),
        assembly: is_spelled.then(|| assembly::of(function, &function[id])).flatten(),
        ..Line::default()
    }
}
