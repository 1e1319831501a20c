//! What a step did, why it could, and whether it was right.

use gisel_messages::{Facts, Half, Judgement, Pick, Role, Verdict};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{code, counted, pairs, paragraph, section, small_button, summary, verdict_sign};
use super::{attempts, takeaway};
use crate::app::{App, Stage, Tab};
use crate::browser;

pub fn facts(app: App) -> impl IntoView {
    let step = app.shown_step;
    let judgement =
        Memo::new(move |_| app.is_judged(step.get()).then(|| app.judgement(step.get())));
    let words = move || {
        match step.get() {
        0 if app.ran.read().is_none() && app.is_running.get() => "Starting the engine…".into(),
0 if app.ran.read().is_none() => "Nothing has run yet.".into(),
0 if app.is_ir.get() => "The IR is translated as it stands: the IR passes that llc runs first are not run here. Press → to begin.".into(),
        0 if app.step_count() == 0 => "These passes change nothing in this function.".into(),
        0 => format!(
            "This is the function as it was read. {} to come: press → or choose one.",
            counted(app.step_count(), "step")
        ),
        _ => app.shown.read().facts.summary.join("\n"),
    }
    };
    let picked = Signal::derive(move || app.picked.get().map(Pick::Inst));
    view! {
        <div class="facts stack" tabindex="0" role="group" aria-label="About this step">
            {move || picked.get().map(|_| attempts::tried_on(app, picked, true))}
            <p class="summary">{move || summary(&words())}</p>
            {move || judgement.get().map(|judgement| verdict_of_step(app, judgement))}
            <div class="reasons" hidden=move || app.view.get() != Stage::Diff>{move || reasons(app.shown.read().facts.clone(), app.half.get())}</div>
            {(!browser::is_embedded()).then(|| actions(app))}
        </div>
    }
}

fn reasons(facts: Facts, half: Half) -> Vec<AnyView> {
    let Facts { bindings, guards, flags, query, table, ir, .. } = facts;
    let mut sections = Vec::new();
    sections.extend(ir.map(|ir| section("From this IR", code(&ir, "ir"))));
    if half == Half::Apply && !flags.is_empty() {
        sections.push(section("Flags", pairs(flags)));
    }
    if half == Half::Match && !bindings.is_empty() {
        sections.push(section(
            "Bindings",
            view! { <div class="mono">{pairs(bindings)}</div> }.into_any(),
        ));
    }
    if half == Half::Match && !guards.is_empty() {
        let guards = guards.into_iter().map(|guard| view! { <li>{guard}</li> }).collect_view();
        sections.push(section(
            "Guards that passed",
            view! { <ul class="guards">{guards}</ul> }.into_any(),
        ));
    }
    if let Some(query) = query {
        let answer = table.iter().position(|&(_, answered)| answered).unwrap_or(table.len());
        // The whole table is part of the match. The other half keeps to what led to the answer.
        let shown =
            if half == Half::Match { 0..table.len() } else { answer.saturating_sub(2)..answer + 1 };
        let lines = table.into_iter().enumerate().filter(|(index, _)| shown.contains(index)).map(
            |(index, (text, answered))| {
                let class = if answered {
                    "answered"
                } else if index < answer {
                    "passed"
                } else {
                    ""
                };
                view! { <li class=class><span class="number">{index + 1}</span>{text}</li> }
            },
        );
        let body =
            view! { {code(&query, "mir")}<ol class="table-lines">{lines.collect_view()}</ol> };
        sections.push(section("The query, and the legality table", body.into_any()));
    }
    sections
}

fn verdict_of_step(app: App, judgement: Option<Judgement>) -> AnyView {
    let wrong = judgement.clone().filter(|it| it.verdict == Verdict::Counterexample);
    let offer = wrong.map(|wrong| {
        small_button("Run it with these values", move || {
            app.values.set(wrong.inputs.clone());
            app.half.set(Half::Apply);
            app.view.set(Stage::Values);
        })
    });
    verdict(judgement, offer)
}

/// `None` is a verdict on its way.
pub fn verdict(judgement: Option<Judgement>, offer: Option<AnyView>) -> AnyView {
    let Some(Judgement { verdict, explanation, .. }) = judgement else {
        return paragraph("note quiet", "Checking…");
    };
    let (tone, title) = match verdict {
        Verdict::Proved => ("good", "Proved"),
        Verdict::Tested => ("good", "Tested"),
        Verdict::Counterexample => ("bad", "Counterexample"),
        Verdict::Unknown => ("", "Unknown"),
    };
    view! { <div class=format!("verdict note {tone}")><p><b>{verdict_sign(verdict)}" "{title}"."</b>" "{explanation}</p>{offer}</div> }.into_any()
}

fn actions(app: App) -> impl IntoView {
    let is_built_in = Memo::new(move |_| {
        app.current_row().is_some_and(|row| {
            row.role == Role::Rule
                && app.reference.read().rules.iter().any(|rule| rule.name == row.name)
        })
    });
    let show_rule = move || {
        app.rule_search.set(untrack(|| app.current_row()).map(|row| row.name).unwrap_or_default());
        app.tab.set(Tab::RuleList);
    };
    let carry_on = move || {
        spawn_local(async move {
            if let Some(setup) =
                app.engine.continue_from(app.shown_step.get_untracked()).await.flatten()
            {
                app.open_new(setup);
                app.tab.set(Tab::Input);
                app.say(
                    "The editor now holds the MIR after that step. Back returns to what it held.",
                );
            }
        })
    };
    let is_wrong = Memo::new(move |_| {
        app.judgement(app.shown_step.get()).is_some_and(|it| it.verdict == Verdict::Counterexample)
    });
    view! {
        <div class="row" hidden=move || app.shown_step.get() == 0>
            {move || is_built_in.get().then(|| small_button("Show the rule", show_rule))}
            {small_button("Continue from this MIR", carry_on)}
            {move || is_wrong.get().then(|| small_button("Reduce", move || takeaway::reduce(app)))}
            <span class="quiet push hint" hidden=move || app.view.get() != Stage::Diff>"Click a line for the rules tried on it"</span>
        </div>
    }
}
