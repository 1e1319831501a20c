//! The left pane: its tabs, the input editor with what stands under it, and the problems.

use gisel_messages::{FlagLine, Pick, Problem};
use gisel_messages::{Severity, Source};
use leptos::html::Input;
use leptos::prelude::*;

use super::parts::{button, choice, editor_host, group, paragraph, toggle};
use super::{attempts, legality, rule_list, rules};
use crate::app::{App, Tab};
use crate::files;

pub fn pane(app: App) -> impl IntoView {
    let input_label =
        Signal::derive(move || if app.is_ir.get() { "IR" } else { "MIR" }.to_string());
    let rules_label = Signal::derive(move || match app.timeline.read().own_rules.len() {
        0 => "Rules".to_string(),
        count => format!("Rules ({count})"),
    });
    let tabs = vec![
        choice(app.tab, Tab::Input, input_label),
        choice(app.tab, Tab::Rules, rules_label),
        choice(app.tab, Tab::RuleList, "Rule list"),
        choice(app.tab, Tab::Legality, "Legality"),
    ];
    let picker = NodeRef::<Input>::new();
    let on_pick = move |_| {
        if let Some(picker) = picker.get_untracked() {
            files::open(app, picker.files());
            picker.set_value("");
        }
    };
    view! {
        <section class="pane source" aria-label="Source">
            <div class="bar">
                {group("tabs", "Source", tabs)}
                {button("small plain push", "Open…", move || _ = picker.get_untracked().map(|it| it.click()))}
                <input type="file" hidden node_ref=picker on:change=on_pick />
            </div>
            {panel(app, Tab::Input, move || (editor_host(app.input_editor), drawer(app)).into_any())}
            {panel(app, Tab::Rules, move || rules::panel(app))}
            {panel(app, Tab::RuleList, move || rule_list::panel(app))}
            {panel(app, Tab::Legality, move || legality::panel(app))}
            {problems(app)}
        </section>
    }
}

/// A panel is built when it is first shown, and keeps its state from then on.
fn panel(app: App, tab: Tab, body: impl Fn() -> AnyView + Send + 'static) -> AnyView {
    let was_shown = Memo::new(move |before| before == Some(&true) || app.tab.get() == tab);
    view! { <div class="panel" hidden=move || app.tab.get() != tab>{move || was_shown.get().then(|| untrack(&body))}</div> }.into_any()
}

/// What there is to say about the line that the cursor is on.
fn drawer(app: App) -> impl IntoView {
    let number = Memo::new(move |_| app.cursor.read().0);
    let line = Memo::new(move |_| FlagLine::read(&app.cursor.read().1));
    // Chips are rebuilt only when their names change, so that a pressed one keeps the focus.
    let outline = Memo::new(move |_| {
        line.get().map(|line| {
            (line.opcode(), line.chips().into_iter().map(|(name, _)| name).collect::<Vec<_>>())
        })
    });
    let chip = move |name: &'static str| {
        let is_on = move || line.get().is_some_and(|line| line.chips().contains(&(name, true)));
        let switch = move || {
            if let Some(line) = line.get_untracked() {
                app.input_editor
                    .get_value()
                    .replace_line(number.get_untracked(), &line.toggled(name));
            }
        };
        toggle("chip", name, is_on, switch)
    };
    let about = move || match outline.get() {
        None => paragraph(
            "quiet",
            "Click an instruction to set its flags and see which rules were tried on it. You can paste or drop your own MIR or LLVM IR.",
        ),
        Some(((name, summary), flags)) => view! {
            <p><b class="mono">{name}</b>" "<span class="quiet">{summary}</span></p>
            {(!flags.is_empty()).then(|| view! {
                <div class="row">
                    <span class="quiet">"Flags on line "{number}":"</span>
                    {group("contents", "Flags", flags.into_iter().map(chip).collect())}
                </div>
            })}
        }
        .into_any(),
    };
    let pick =
        Signal::derive(move || line.read().is_some().then(|| Pick::SourceLine(number.get())));
    view! {
        <div class="drawer stack" tabindex="0" role="group" aria-label="About this line">
            {about}
            <div hidden=move || pick.get().is_none()>{attempts::tried_on(app, pick, false)}</div>
        </div>
    }
}

pub fn problems(app: App) -> impl IntoView {
    let row = move |Problem { severity, source, message, help, place }| {
        let (tab, editor, prefix) = match source {
            Source::Rules => (Tab::Rules, app.rules_editor, "Rules "),
            _ => (Tab::Input, app.input_editor, ""),
        };
        let reveal = move |_| {
            if let Some(place) = place {
                app.tab.set(tab);
                request_animation_frame(move || {
                    editor.get_value().move_to(place.line, place.column, true)
                });
            }
        };
        let kind = match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let at = place
            .map(|place| format!("{prefix}{}:{}: ", place.line, place.column))
            .unwrap_or_default();
        view! { <button class=format!("is-{kind}") on:click=reveal><b>{at}{kind}": "</b>{message}<small>{help}</small></button> }
    };
    view! { <div class="problems" aria-live="polite">{move || app.problems.get().into_iter().map(row).collect_view()}</div> }
}
