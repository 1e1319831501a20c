//! Lines of MIR, marked and side by side.

use gisel_messages::{Line, Mark, Row};
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use super::parts::{closest, counted};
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
    let scroller = NodeRef::<Div>::new();
    let subject = Memo::new(move |_| app.shown.with(|shown| (shown.step, shown.two_sided)));
    Effect::new(move || {
        subject.track();
        if let Some(scroller) = scroller.get() {
            request_animation_frame(move || _ = reveal_change(&scroller));
        }
    });
    let on_click = move |event: MouseEvent| {
        let is_selecting =
            window().get_selection().ok().flatten().is_some_and(|it| !it.is_collapsed());
        if closest(&event, ".fold").is_some() {
            *app.reach.write() += 1;
        } else if !is_selecting && is_of_step {
            let inst = closest(&event, ".line")
                .and_then(|line| line.get_attribute("data-inst")?.parse().ok());
            app.picked.update(|picked| *picked = inst.filter(|_| *picked != inst));
        }
    };
    let heads = Memo::new(move |_| heads.get());
    let headings = move || {
        heads.get().map(
            |[left, right]| view! { <div class="hunk heads"><h3>{left}</h3><h3>{right}</h3></div> },
        )
    };
    // One string is several times quicker to put on show than a view for each word.
    let html = move || rows.get().iter().map(|it| row(it, app.picked.get())).collect::<String>();
    view! {
        <div class="diff" class:single=move || heads.get().is_none() class:live=is_of_step node_ref=scroller
            tabindex="0" role="group" aria-label="Code" on:click=on_click>
            {headings}
            <div inner_html=html />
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
        Mark::Root => ("matched", "matched", "root"),
        Mark::Matched => ("matched", "matched", ""),
        Mark::Erased => ("removed", "erased", ""),
        Mark::Dead => ("removed dead", "erased", "dead"),
        Mark::Old => ("removed", "was", ""),
        Mark::New => ("added", "now", ""),
        Mark::Built => ("added", "built", ""),
        Mark::Reused => ("reused", "kept", "reused by CSE"),
        Mark::MovedFrom => ("removed", "was here", "moved"),
        Mark::MovedTo => ("added", "now here", "moved"),
    }
}

fn row(row: &Row, picked: Option<usize>) -> String {
    match row {
        Row::Fold(count) => {
            format!("<button class=fold>… {}</button>", counted(*count, "more line"))
        }
        Row::Lines(before, after) => {
            let is_same = matches!((&before[..], &after[..]), ([old], [new]) if old.mark == Mark::Same && old.values == new.values);
            let [before, after] = [before, after]
                .map(|side| side.iter().map(|it| line(it, picked)).collect::<String>());
            let same = if is_same { "same" } else { "" };
            format!(
                "<div class='hunk {same}'><div class=before>{before}</div><div class=after>{after}</div></div>"
            )
        }
    }
}

/// All text that comes from the user goes through `highlight`, which escapes it.
fn line(Line { text, inst, mark, is_illegal, values }: &Line, picked: Option<usize>) -> String {
    let (class, spoken, label) = appearance(*mark);
    let values = values.iter().map(|value| {
        (if value.contains("poison") { "value poison" } else { "value" }, value.as_str())
    });
    let tags =
        [("", label), ("warn", if *is_illegal { "illegal" } else { "" })].into_iter().chain(values);
    let tags = tags.filter(|(_, text)| !text.is_empty());
    let tags: String = tags
        .map(|(tone, text)| format!("<span class='tag {tone}'>{}</span>", highlight(text, "plain")))
        .collect();
    let tags = if tags.is_empty() { tags } else { format!("<span class=tags>{tags}</span>") };
    let picked = if inst.is_some() && *inst == picked { "picked" } else { "" };
    let (inst, code) =
        (inst.map(|inst| inst.to_string()).unwrap_or_default(), highlight(text, "mir"));
    format!(
        "<div class='line {class} {picked}' data-inst='{inst}' data-mark='{spoken}'><code>{code}</code>{tags}</div>"
    )
}
