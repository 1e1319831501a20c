//! The right pane: the step on show, in one of several ways, above the facts about it.

use gisel_messages::{Half, PassInfo, Reference, Role, Scope, StepView};
use gisel_state::{RunResult, Stage};
use leptos::prelude::*;

use super::parts::{choice, group, tag};
use crate::browser;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct DetailPane {
    pub result: Signal<Option<RunResult>>,
    pub shown: Signal<StepView>,
    pub stage: Signal<Stage>,
    pub half: Signal<Half>,
    pub reference: Signal<Reference>,
    pub act: Actions,
}

impl DetailPane {
    pub fn view(self, body: Callback<Stage, AnyView>, facts: Callback<(), AnyView>) -> AnyView {
        let Self { result, shown, stage, half, act, .. } = self;
        let is_of_step = Memo::new(move |_| stage.get().is_of_step());
        let has_result = Memo::new(move |_| result.read().is_some());
        let choose_half = move |half| act.view(|view| view.half = half);
        let halves = [(Half::Match, "Match"), (Half::Apply, "Apply")];
        let halves = halves.map(|(value, label)| choice(half, value, label, choose_half));
        let body = move || {
            let stage = stage.get();
            has_result.get().then(|| untrack(|| body.run(stage)))
        };
        let illegal = move || {
            let (before, after) = shown.read().illegal.filter(|_| is_of_step.get())?;
            let change =
                if before == after { before.to_string() } else { format!("{before} → {after}") };
            Some(tag(
                if after == 0 { "good push" } else { "warn push" },
                format!("{change} illegal"),
            ))
        };
        view! {
            <section class="pane detail" aria-label="The step">
                <div class="bar">
                    {self.heading()}
                    <div hidden=move || !is_of_step.get() || shown.read().step == 0 || shown.read().scope != Scope::Step>{group("segments", "Half of the step", halves.into())}</div>
                </div>
                <div class="bar">{self.stages()}{illegal}</div>
                <div class="stage">{body}</div>
                {move || is_of_step.get().then(|| untrack(|| facts.run(())))}
            </section>
        }
        .into_any()
    }

    fn heading(self) -> impl IntoView {
        let Self { result, shown, stage, reference, .. } = self;
        let row = Memo::new(move |_| {
            let row = result.read().as_ref()?.timeline.row(shown.read().step).cloned();
            row.filter(|_| stage.get().is_of_step() && shown.read().scope == Scope::Step)
        });
        let pass = Memo::new(move |_| {
            let Scope::Pass(index) = shown.read().scope else { return None };
            let (name, _) = result.get()?.timeline.passes.get(index)?.clone();
            Some(format!("{}, as a whole", PassInfo::title_of(&name)))
        });
        let title = move || match (stage.get(), row.get()) {
            (Stage::Output, _) => "After the last step".into(),
            (Stage::Assembly, _) => "As assembly, before registers are allocated".into(),
            (Stage::Versus, _) => "Two runs, side by side".into(),
            (_, Some(row)) => row.name,
            (_, None) => pass.get().unwrap_or("The input".into()),
        };
        let count = move || {
            row.read().as_ref()?;
            Some(format!(
                "{} of {}",
                shown.read().step,
                result.read().as_ref()?.timeline.steps.len()
            ))
        };
        let origin = move || {
            let row = row.get()?;
            let is_proposal = || reference.read().proposals.contains(&row.name);
            match row.role {
                Role::OwnRule => Some(tag("own", "your rule")),
                _ => is_proposal().then(|| tag("proposal", "proposal")),
            }
        };
        view! { <div class="heading grow" aria-live="polite"><span class="count">{count}</span><h2 title=title>{title}</h2>{origin}</div> }
    }

    fn stages(self) -> AnyView {
        let choose = move |stage| self.act.view(|view| view.choose_stage(stage));
        let button = |stage, label: &'static str| choice(self.stage, stage, label, choose);
        let offers_blocks = move || {
            let has_branches = self.result.get().is_some_and(|it| it.timeline.has_branches);
            has_branches || self.stage.get() == Stage::Blocks
        };
        let offers_assembly = move || {
            let is_selected = self.result.get().is_some_and(|it| it.timeline.is_selected);
            is_selected || self.stage.get() == Stage::Assembly
        };
        let offers_versus = move || !browser::is_embedded() || self.stage.get() == Stage::Versus;
        let buttons = vec![
            button(Stage::Diff, "Diff"),
            button(Stage::Graph, "Graph"),
            button(Stage::Blocks, "Blocks").attr("hidden", move || !offers_blocks()).into_any(),
            button(Stage::Values, "Values"),
            button(Stage::Assembly, "Assembly")
                .attr("hidden", move || !offers_assembly())
                .into_any(),
            button(Stage::Output, "Output"),
            button(Stage::Versus, "Versus").attr("hidden", move || !offers_versus()).into_any(),
        ];
        group("tabs", "View", buttons)
    }
}
