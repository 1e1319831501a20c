//! Why a step could happen: its bindings and guards, its flags, or the legality table.

use gisel_messages::{Facts, Half};
use leptos::prelude::*;

use super::parts::{code, explained, pairs, section, with_code};

pub fn reasons(facts: Facts, half: Half) -> Vec<AnyView> {
    let Facts { bindings, guards, locals, flags, query, table, ir, selected, .. } = facts;
    let mut sections = Vec::new();
    sections.extend(ir.map(|ir| section("From this IR", code(&ir, "ir"))));
    if half == Half::Apply && !selected.is_empty() {
        let rows = selected.into_iter().map(|it| explained(it, "")).collect_view();
        sections.push(section("In assembly", rows.into_any()));
    }
    if half == Half::Apply && !flags.is_empty() {
        sections.push(section("Flags", pairs(flags)));
    }
    if half == Half::Match && !guards.is_empty() {
        let guards =
            guards.into_iter().map(|guard| view! { <li>{with_code(&guard)}</li> }).collect_view();
        sections.push(section(
            "Guards that passed",
            view! { <ul class="guards">{guards}</ul> }.into_any(),
        ));
    }
    for (title, named) in [("Bindings", bindings), ("Locals of the C++", locals)] {
        if half == Half::Match && !named.is_empty() {
            let body = view! { <div class="mono">{pairs(named)}</div> };
            sections.push(section(title, body.into_any()));
        }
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
