//! What a step did, why it could, and whether it was right.

use std::sync::Arc;

use gisel_messages::{Half, Judgement, OwnRule, Pick, Role, Scope, StepRow, StepView, Verdict};
use gisel_state::{Panel, RunResult, Stage, Verdicts, counted};
use leptos::prelude::*;

use super::attempts::TriedOn;
use super::diff;
use super::parts::{small_button, summary, verdict};
use super::reasons::reasons;
use super::rules::show_own_rule;
use super::sheet::Takeaway;
use crate::browser;
use crate::client::Client;
use crate::editor::EditorHandle;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct FactsPanel {
    pub result: Signal<Option<RunResult>>,
    pub is_settled: Signal<bool>,
    pub is_ir: Signal<bool>,
    pub shown: Signal<StepView>,
    pub shown_step: Signal<usize>,
    pub stage: Signal<Stage>,
    pub half: Signal<Half>,
    pub picked: Signal<Option<Pick>>,
    pub verdicts: Signal<Verdicts>,
    pub own_rules: Signal<Arc<[OwnRule]>>,
    pub rules_editor: EditorHandle,
    pub attempts: TriedOn,
    pub engine: Client,
    pub take_away: Callback<Takeaway>,
    pub act: Actions,
}

impl FactsPanel {
    pub fn view(self) -> AnyView {
        let Self { shown, shown_step, stage, half, .. } = self;
        let is_of_pass = Memo::new(move |_| matches!(shown.read().scope, Scope::Pass(_)));
        let row = Memo::new(move |_| {
            self.result
                .read()
                .as_ref()?
                .timeline
                .row(shown_step.get())
                .filter(|_| !is_of_pass.get())
                .cloned()
        });
        // The inner `None` is a verdict on its way.
        let judgement = Memo::new(move |_| {
            let is_judged = row.read().as_ref()?.role.is_judged();
            is_judged.then(|| self.verdicts.read().of(shown_step.get()).cloned())
        });
        // A counterexample is long, and comes after the diff has been scrolled.
        Effect::new(move || {
            if judgement.get().flatten().is_some_and(|it| it.verdict == Verdict::Counterexample) {
                diff::reveal_subject();
            }
        });
        let is_translation = move || row.get().is_some_and(|row| row.role == Role::Translation);
        // The pick outlasts its step, and its rules would then hide those of another.
        let has_pick = Memo::new(move |_| {
            let (before, after) = shown.read().steps_done;
            matches!(self.picked.get(), Some(Pick::Inst { steps_done, .. }) if steps_done == before || steps_done == after)
        });
        view! {
            <div class="facts stack" class:matching=move || half.get() == Half::Match class:brief=move || stage.get() == Stage::Values tabindex="0" role="group" aria-label="About this step">
                {move || has_pick.get().then(|| self.attempts.view(self.picked, true))}
                <p class="summary">{move || summary(&self.words())}</p>
                {move || judgement.get().map(|judgement| self.verdict(judgement))}
                <p class="quiet" hidden=move || !is_translation()>"Not judged: the checker compares MIR with MIR, and this step starts from IR."</p>
                <div class="reasons" hidden=move || stage.get() != Stage::Diff>{move || reasons(shown.read().facts.clone(), half.get())}</div>
                {(!browser::is_embedded()).then(|| self.offers(row))}
            </div>
        }
        .into_any()
    }

    fn words(self) -> String {
        let steps = self.result.read().as_ref().map(|result| result.timeline.steps.len());
        match (self.shown_step.get(), steps) {
            (_, None) if self.is_settled.get() => "Nothing has run yet.".into(),
            (_, None) => "Starting the engine…".into(),
            _ if self.shown.read().scope != Scope::Step => {
                self.shown.read().facts.summary.join("\n")
            }
            (0, _) if self.is_ir.get() => "This is the IR as it was read. Press → to begin.".into(),
            (0, Some(0)) => "These passes change nothing in this function.".into(),
            (0, Some(steps)) => format!(
                "This is the function as it was read. {} to come: press → or choose one.",
                counted(steps, "step")
            ),
            _ => self.shown.read().facts.summary.join("\n"),
        }
    }

    fn verdict(self, judgement: Option<Judgement>) -> AnyView {
        let wrong = judgement.clone().filter(|it| it.verdict == Verdict::Counterexample);
        let offer = wrong.map(|wrong| {
            small_button("Run it with these values", move || {
                self.act.view(|view| view.replay(wrong.inputs.clone()));
                browser::reveal(".detail .stage");
            })
        });
        verdict(judgement, offer)
    }

    fn offers(self, row: Memo<Option<StepRow>>) -> AnyView {
        let Self { shown_step, engine, act, .. } = self;
        let show_rule = move || match row.get_untracked() {
            Some(StepRow { name, role: Role::OwnRule, .. }) => {
                show_own_rule(&name, &self.own_rules.get_untracked(), self.rules_editor, act);
            }
            Some(StepRow { name, .. }) => {
                act.view(|view| view.show_in_rule_list(name));
                browser::reveal(".source");
            }
            None => {}
        };
        let carry_on = move || {
            let (_, step) = self.shown.read_untracked().steps_done;
            let setup = async move { engine.continue_from(step).await? };
            act.change_on(setup, |workspace, setup| {
                workspace.open_case(setup, None);
                workspace.view_mut().panel = Panel::Input;
                workspace.say(
                    "The editor now holds the MIR after that step. Back returns to what it held.",
                );
            });
        };
        let is_rule = Memo::new(move |_| row.get().is_some_and(|row| row.role.is_rule()));
        let is_wrong = Memo::new(move |_| {
            row.read().is_some() && self.verdicts.read().is_wrong(shown_step.get())
        });
        let reduce = move || self.take_away.run(Takeaway::Reduce);
        view! {
            <div class="row" hidden=move || shown_step.get() == 0>
                {move || is_rule.get().then(|| small_button("Show the rule", show_rule))}
                {small_button("Continue from this MIR", carry_on)}
                {move || is_wrong.get().then(|| small_button("Reduce", reduce))}
                <span class="quiet push hint" hidden=move || self.stage.get() != Stage::Diff>"Click a line, or press ↓ in the diff, for its lineage and the rules tried on it"</span>
            </div>
        }
        .into_any()
    }
}
