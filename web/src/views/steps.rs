//! The middle pane: the function and passes to run, the steps that they took, and the scrubber.

use gisel_messages::{PASSES, Verdict};
use leptos::prelude::*;

use super::parts::{FIRST, LAST, LEFT, RIGHT, button, group, icon_button, toggle};
use super::step_list::list;
use crate::app::App;

pub fn pane(app: App) -> impl IntoView {
    view! {
        <section class="pane steps" aria-label="Steps">
            <div class="bar"><h2>"Steps"</h2>{functions(app)}</div>
            {passes(app)}
            {list(app)}
            {tally(app)}
            {transport(app)}
        </section>
    }
}

fn functions(app: App) -> impl IntoView {
    let names = Memo::new(move |_| app.functions.get());
    let current = Memo::new(move |_| app.function.get());
    let choose = move |event| {
        app.edit(|setup| setup.function = Some(event_target_value(&event)));
        app.wanted_step.set(1);
    };
    let option = move |name: String| {
        let own = name.clone();
        view! { <option value=name.clone() prop:selected=move || own == *current.read()>{name.clone()}</option> }
    };
    view! { <select aria-label="Function" on:change=choose>{move || names.get().into_iter().map(option).collect_view()}</select> }
}

fn passes(app: App) -> AnyView {
    let planned = Memo::new(move |_| app.timeline.read().planned.clone());
    let is_on = move |name: &str| planned.read().iter().any(|other| other == name);
    let chips = PASSES.iter().filter(|pass| !pass.chip.is_empty()).map(|pass| {
        let switch = move || {
            let wanted = PASSES
                .iter()
                .map(|other| other.name)
                .filter(|&name| untrack(|| is_on(name)) != (name == pass.name));
            let wanted: Vec<_> = wanted.collect();
            app.edit(|setup| setup.args.choose_passes(&wanted));
        };
        toggle("chip", pass.chip, move || is_on(pass.name), switch)
            .attr("title", format!("{}: -run-pass={}", pass.title, pass.name))
            .into_any()
    });
    group("passes row", "Passes", chips.collect())
}

/// The verdicts so far, with a way to the next wrong step.
fn tally(app: App) -> impl IntoView {
    let counts = Memo::new(move |_| {
        let all = app.verdicts();
        let count = |verdict| all.iter().filter(|&&it| it == verdict).count();
        [
            Some(Verdict::Counterexample),
            Some(Verdict::Proved),
            Some(Verdict::Tested),
            Some(Verdict::Unknown),
            None,
        ]
        .map(count)
    });
    let next_wrong = move || {
        untrack(|| {
            let current = app.step.get();
            let mut order = (current + 1..=app.step_count()).chain(1..=current);
            if let Some(step) = order.find(|&step| {
                app.judgement(step).is_some_and(|it| it.verdict == Verdict::Counterexample)
            }) {
                app.go_to(step);
            }
        })
    };
    let wrong = Memo::new(move |_| counts.get()[0]);
    let others = move || {
        let counts =
            counts.get().into_iter().skip(1).zip(["proved", "tested", "unknown", "to check"]);
        let parts: Vec<_> = counts
            .filter(|&(count, _)| count > 0)
            .map(|(count, word)| format!("{count} {word}"))
            .collect();
        parts.join(" · ")
    };
    view! {
        <div class="tally row">
            {move || (wrong.get() > 0).then(|| button("small bad", format!("✗ {} wrong", wrong.get()), next_wrong))}
            <span>{others}</span>
        </div>
    }
}

pub fn transport(app: App) -> impl IntoView {
    let at_start = Signal::derive(move || app.step.get() == 0);
    let at_end = Signal::derive(move || app.step.get() == app.step_count());
    // The value is set again when the maximum grows, since the old maximum may have cut it short.
    let value = move || (app.step_count(), app.step.get()).1.to_string();
    view! {
        <div class="transport">
            {icon_button("Go to the input", FIRST, at_start, move || app.go_to(0))}
            {icon_button("Previous step", LEFT, at_start, move || app.move_by(-1))}
            <input type="range" aria-label="Step" min="0" max=move || app.step_count().to_string() prop:value=value
                on:input=move |event| app.go_to(event_target_value(&event).parse().unwrap_or(0)) />
            {icon_button("Next step", RIGHT, at_end, move || app.move_by(1))}
            {icon_button("Last step", LAST, at_end, move || app.go_to(usize::MAX))}
        </div>
    }
}
