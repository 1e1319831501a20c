//! Lines of MIR, marked and side by side.

use gisel::page::{Line, Mark, Row};
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::Element;

use super::parts::{counted, tag};
use crate::app::App;
use crate::editor::highlight;

pub fn of_step(app: App) -> AnyView {
    let heads = Signal::derive(move || app.shown.read().two_sided.then_some(["Before", "After"]));
    table(app, Signal::derive(move || app.shown.read().rows.clone()), heads, true)
}

/// Without `heads` there is one column. In a step's own table, lines can be pointed at and picked.
pub fn table(
    app: App,
    rows: Signal<Vec<Row>>,
    heads: Signal<Option<[&'static str; 2]>>,
    is_of_step: bool,
) -> AnyView {
    let row = move |row| {
        match row {
        Row::Fold(count) => view! {
            <button class="fold" on:click=move |_| app.reach.update(|reach| *reach += 1)>{format!("⋯ {} more", counted(count, "line"))}</button>
        }
        .into_any(),
        Row::Lines(before, after) => {
            let is_same = matches!((&before[..], &after[..]), ([old], [new]) if old.mark == Mark::Same && old.values == new.values);
            view! { <div class="hunk" class:same=is_same>{side(app, before, "before")}{side(app, after, "after")}</div> }.into_any()
        }
    }
    };
    let headings = move || {
        heads.get().map(
            |[left, right]| view! { <div class="hunk heads"><h3>{left}</h3><h3>{right}</h3></div> },
        )
    };
    let scroller = NodeRef::<Div>::new();
    let subject = Memo::new(move |_| app.shown.with(|shown| (shown.step, shown.two_sided)));
    Effect::new(move || {
        subject.track();
        if let Some(scroller) = scroller.get() {
            request_animation_frame(move || _ = reveal_change(&scroller));
        }
    });
    view! {
        <div class="diff" node_ref=scroller class:single=move || heads.get().is_none() class:live=is_of_step tabindex="0" role="group" aria-label="Code">
            {headings}
            {move || rows.get().into_iter().map(row).collect_view()}
        </div>
    }
    .into_any()
}

/// Scrolls the first marked line into sight, if it is not, with a little of what precedes it.
fn reveal_change(scroller: &Element) -> Option<()> {
    const LEAD: f64 = 72.0;
    let first = scroller.query_selector(":is(.added, .removed, .matched)").ok()??;
    let offset = first.get_bounding_client_rect().top() - scroller.get_bounding_client_rect().top();
    if offset < LEAD / 2.0 || offset > f64::from(scroller.client_height()) - LEAD {
        scroller.set_scroll_top(scroller.scroll_top() + (offset - LEAD) as i32);
    }
    Some(())
}

/// A mark's class, what a screen reader hears of it, and the word on its tag.
pub fn appearance(mark: Mark) -> (&'static str, &'static str, &'static str) {
    match mark {
        Mark::Same => ("", "", ""),
        Mark::Root => ("matched", "matched: ", "root"),
        Mark::Matched => ("matched", "matched: ", ""),
        Mark::Erased => ("removed", "erased: ", ""),
        Mark::Dead => ("removed dead", "erased: ", "dead"),
        Mark::Old => ("removed", "was: ", ""),
        Mark::New => ("added", "now: ", ""),
        Mark::Built => ("added", "built: ", ""),
        Mark::Reused => ("reused", "", "reused by CSE"),
        Mark::MovedFrom => ("removed", "", "moved"),
        Mark::MovedTo => ("added", "", "moved"),
    }
}

fn side(app: App, lines: Vec<Line>, class: &'static str) -> impl IntoView + use<> {
    view! { <div class=class>{lines.into_iter().map(|it| line(app, it)).collect_view()}</div> }
}

fn line(app: App, Line { text, inst, mark, is_illegal, values }: Line) -> impl IntoView + use<> {
    let (class, spoken, label) = appearance(mark);
    let mut tags = Vec::new();
    tags.extend((!label.is_empty()).then(|| tag("", label)));
    tags.extend(is_illegal.then(|| tag("warn", "illegal")));
    tags.extend(
        values.into_iter().map(|value| {
            tag(if value.contains("poison") { "value poison" } else { "value" }, value)
        }),
    );
    let pick = move |_| {
        let is_selecting =
            window().get_selection().ok().flatten().is_some_and(|it| !it.is_collapsed());
        if !is_selecting {
            app.picked.update(|picked| *picked = inst.filter(|_| *picked != inst));
        }
    };
    view! {
        <div class=format!("line {class}") data-picked=move || inst.is_some() && app.picked.get() == inst on:click=pick>
            <span class="unseen">{spoken}</span>
            <code inner_html=highlight(&text, "mir") />
            {tags}
        </div>
    }
}
