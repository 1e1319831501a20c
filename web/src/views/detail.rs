//! The right pane: the step on show, in one of several ways, above the facts about it.

use gisel_messages::{Evaluation, Half};
use leptos::prelude::*;

use super::parts::{button, choice, editor_host, group, paragraph, small_button, tag};
use super::{diff, facts, graph};
use crate::app::{App, Stage};
use crate::browser;
use crate::client::{answers, follow};
use crate::editor::Editor;

pub fn pane(app: App) -> impl IntoView {
    let stage = Memo::new(move |_| app.view.get());
    let is_of_step = move || !matches!(stage.get(), Stage::Output | Stage::Switches);
    let title = move || match (stage.get(), app.current_row()) {
        (Stage::Output, _) => "After the last step".into(),
        (Stage::Switches, _) => "What your options and rules changed".into(),
        (_, Some(row)) => row.name,
        (_, None) => "The input".into(),
    };
    let count = move || {
        (is_of_step() && app.shown_step.get() > 0)
            .then(|| format!("{} of {}", app.shown_step.get(), app.step_count()))
    };
    let halves =
        vec![choice(app.half, Half::Match, "Match"), choice(app.half, Half::Apply, "Apply")];
    let blocks = choice(app.view, Stage::Blocks, "Blocks")
        .attr("hidden", move || !app.timeline.read().has_branches);
    let mut stages = vec![
        choice(app.view, Stage::Diff, "Diff"),
        choice(app.view, Stage::Graph, "Graph"),
        blocks.into_any(),
        choice(app.view, Stage::Values, "Values"),
        choice(app.view, Stage::Output, "Output"),
    ];
    stages.extend(
        (!browser::is_embedded()).then(|| choice(app.view, Stage::Switches, "Versus defaults")),
    );
    let body = move || match stage.get() {
        Stage::Diff => diff::of_step(app),
        Stage::Graph => graph::graph(app, false),
        Stage::Blocks => graph::graph(app, true),
        Stage::Values => (inputs(app), diff::of_step(app)).into_any(),
        Stage::Output => output(app),
        Stage::Switches => versus_defaults(app),
    };
    let illegal = move || {
        app.shown.read().illegal.filter(|_| is_of_step()).map(|(before, after)| {
            let change =
                if before == after { before.to_string() } else { format!("{before} → {after}") };
            tag(if after == 0 { "good push" } else { "warn push" }, format!("{change} illegal"))
        })
    };
    let is_proposal = move || {
        app.current_row().filter(|_| is_of_step()).is_some_and(|row| {
            app.reference.read().rules.iter().any(|rule| rule.is_proposal && rule.name == row.name)
        })
    };
    let shows_facts = Memo::new(move |_| is_of_step());
    view! {
        <section class="pane detail" aria-label="The step">
            <div class="bar">
                <div class="heading grow" aria-live="polite"><span class="count">{count}</span><h2 title=title>{title}</h2>{move || is_proposal().then(|| tag("proposal", "proposal"))}</div>
                <div hidden=move || !is_of_step() || app.shown_step.get() == 0>{group("segments", "Half of the step", halves)}</div>
            </div>
            <div class="bar">{group("tabs", "View", stages)}{illegal}</div>
            <div class="stage">{body}</div>
            {move || shows_facts.get().then(|| facts::facts(app))}
        </section>
    }
}

/// The interpreter's inputs.
fn inputs(app: App) -> impl IntoView {
    let evaluation = Memo::new(move |_| app.shown.read().evaluation.clone().unwrap_or_default());
    let fields = Memo::new(move |_| evaluation.get().inputs);
    let field = move |(name, ty): (String, String)| {
        let key = StoredValue::new(name.clone());
        let typed = move || {
            app.values
                .read()
                .iter()
                .find(|(name, _)| *name == *key.read_value())
                .map(|(_, value)| value.clone())
        };
        let on_input = move |event| {
            app.values.update(|values| {
                values.retain(|(name, _)| *name != *key.read_value());
                values.push((key.get_value(), event_target_value(&event)));
            })
        };
        view! {
            <label>
                <code class="tok-register">{name}</code><code class="tok-type">{ty}</code>
                <input type="text" spellcheck="false" placeholder="0" prop:value=move || typed().unwrap_or_default() on:input=on_input />
            </label>
        }
    };
    let ending = move || match evaluation.get() {
        Evaluation { error: Some(error), .. } => paragraph("note bad", error),
        Evaluation { ending, .. } => paragraph("ending", ending),
    };
    view! {
        <div class="interpreter stack">
            <div class="inputs row">{move || fields.get().into_iter().map(field).collect_view()}</div>
            <div class="row">
                <p class="quiet grow">"Type values such as -1, 0xff, 1.5, nan, poison or <1, 2>."</p>
                {small_button("Clear", move || app.values.set(Vec::new()))}
            </div>
            <div aria-live="polite">{ending}</div>
        </div>
    }
}

fn output(app: App) -> AnyView {
    let editor = StoredValue::new_local(Editor::new("Output", "mir", true));
    on_cleanup(move || _ = editor.try_with_value(Editor::destroy));
    let load = move |()| async move {
        if let Some(text) = app.engine.mir(usize::MAX).await {
            editor.try_with_value(|editor| editor.load(&text));
        }
    };
    follow(move || app.ran.read().as_ref().map(|_| ()), load);
    let text = move || editor.read_value().text();
    view! {
        {editor_host(editor)}
        <div class="row actions">
            {button("small primary", "Copy the output", move || app.copy(text()))}
            {small_button("Download", move || _ = browser::download("output.mir", &text()))}
        </div>
    }
    .into_any()
}

fn versus_defaults(app: App) -> AnyView {
    let question = move || Some((app.ran.get()?, app.reach.get()));
    let rows = answers(question, move |(setup, reach)| async move {
        app.tools.compare_with_defaults(setup, reach).await.map(Some)
    });
    let body = move || {
        rows.get().map(|rows| match rows.is_empty() {
        true => paragraph("empty", "The output is the same as with LLVM 22's defaults. Switch a rule off, write one, or choose Proposals, and the difference shows here."),
        false => diff::table(app, rows.into(), Some(["With LLVM 22's defaults", "With your options and rules"]).into(), false),
    })
    };
    body.into_any()
}
