//! Why a rule did not fire: the rules that were tried, each with the first test that failed.

use gisel_messages::{Attempt, PASSES, Pick};
use leptos::prelude::*;

use super::parts::{button, code, paragraph, section};
use crate::app::App;
use crate::client::answers;

/// The engine is asked only while the list is open, since it must run again to answer.
pub fn tried_on(app: App, pick: Signal<Option<Pick>>, starts_open: bool) -> AnyView {
    let is_open = RwSignal::new(starts_open);
    let question = move || {
        app.ran.track();
        pick.get().filter(|_| is_open.get())
    };
    let attempts =
        answers(question, move |pick| async move { app.engine.attempts(pick).await.map(Some) });
    let list = move || {
        attempts.get().map(|attempts: Vec<Attempt>| match attempts.is_empty() {
        true => paragraph("quiet", "No rule was tried on it: none starts from its opcode, it was erased first, or no combiner ran."),
        false => attempts.chunk_by(|a, b| (&a.pass, &a.inst) == (&b.pass, &b.inst)).map(|round| of_instruction(app, round)).collect_view().into_any(),
    })
    };
    let on_toggle =
        move |event| is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"));
    view! { <details open=starts_open on:toggle=on_toggle><summary>"Rules tried on this instruction"</summary>{list}</details> }.into_any()
}

/// One visit of a combiner to an instruction. The rule that fired goes first, as the likeliest interest.
fn of_instruction(app: App, round: &[Attempt]) -> AnyView {
    let (fired, missed): (Vec<_>, Vec<_>) = round.iter().cloned().partition(|it| it.result.is_ok());
    let rows = fired
        .into_iter()
        .chain(missed)
        .map(|it| view! { <li><code>{it.rule}</code>{result(app, it.result)}</li> });
    let Attempt { pass, inst, .. } = &round[0];
    let title = PASSES.iter().find(|it| it.name == pass).map_or("", |it| it.title);
    section(
        title,
        view! { {code(inst, "mir")}<ul class="attempts">{rows.collect_view()}</ul> }.into_any(),
    )
}

/// The instructions that one rule was tried on.
pub fn of_rule(app: App, attempts: Vec<Attempt>) -> AnyView {
    if attempts.is_empty() {
        return paragraph(
            "quiet",
            "Never tried: no instruction with its root's opcode reached a combiner that has it switched on.",
        );
    }
    let rows = attempts
        .into_iter()
        .map(|it| view! { <li>{code(&it.inst, "mir")}{result(app, it.result)}</li> });
    view! { <ul class="attempts">{rows.collect_view()}</ul> }.into_any()
}

fn result(app: App, result: Result<usize, String>) -> AnyView {
    match result {
        Ok(step) => {
            button("small fired", format!("✓ fired at step {step}"), move || app.go_to(step))
        }
        Err(reason) => view! { <span class="miss">{reason}</span> }.into_any(),
    }
}
