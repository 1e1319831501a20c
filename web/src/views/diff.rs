//! Lines of MIR, marked and side by side.

use gisel_messages::{Assembly, Line, Mark, Pick, Row, Scope, StepView};
use gisel_state::counted;
use leptos::html::Div;
use leptos::prelude::*;
use wasm_bindgen::JsCast;
use web_sys::{Element, KeyboardEvent, MouseEvent};

use super::parts::closest;
use crate::editor::highlight;
use crate::store::Actions;

/// What a step is about, best first. With values on show, that is where poison appears.
const SUBJECTS: [&str; 3] =
    [".after .added:has(.poison)", ":is(.added, .removed, .matched)", ".kin"];

/// A step's own table, in which lines can be pointed at and picked.
pub fn of_step(shown: Signal<StepView>, pick: Signal<Option<Pick>>, act: Actions) -> AnyView {
    let picked = Memo::new(move |_| match pick.get()? {
        Pick::Inst { index, .. } => Some(index),
        Pick::SourceLine(_) => None,
    });
    // An instruction that a step changes in place is picked as it is afterwards.
    let pick_of = move |index, is_before: bool| {
        let shown = shown.read_untracked();
        let is_after = !is_before && lines(&shown.rows, true).any(|line| line.inst == Some(index));
        let (before, after) = shown.steps_done;
        Pick::Inst { index, steps_done: if is_after { after } else { before } }
    };
    let scroller = NodeRef::<Div>::new();
    let reveal_on_next_frame = move |selectors: &'static [&str]| {
        if let Some(scroller) = scroller.get() {
            request_animation_frame(move || _ = reveal(&scroller, selectors));
        }
    };
    // The interpreter's fields take their room from the table, so they count as a change.
    let subject = Memo::new(move |_| {
        let shown = shown.read();
        (shown.steps_done, shown.two_sided, shown.evaluation.as_ref().map(|it| it.inputs.len()))
    });
    Effect::new(move || {
        subject.read();
        reveal_on_next_frame(&SUBJECTS);
    });
    let on_click = move |event: MouseEvent| {
        let selection = window().get_selection().ok().flatten();
        if !unfolds(&event, act) && selection.is_none_or(|it| it.is_collapsed()) {
            let line = closest(&event, ".line");
            let inst = line.and_then(|line| line.get_attribute("data-inst")?.parse().ok());
            let pick = inst.map(|inst| pick_of(inst, closest(&event, ".before").is_some()));
            if pick.is_some() {
                act.view(|view| view.toggle_pick(pick));
            }
        }
    };
    let on_key = move |event: KeyboardEvent| {
        let mut insts = instructions(&shown.read_untracked().rows);
        match event.key().as_str() {
            "ArrowDown" => {}
            "ArrowUp" => insts.reverse(),
            "Escape" => insts.clear(),
            _ => return,
        }
        event.prevent_default();
        let place = insts.iter().position(|&inst| Some(inst) == picked.get_untracked());
        let next = insts.get(place.map_or(0, |place| place + 1)).or(insts.last());
        let next = next.map(|&inst| pick_of(inst, false));
        act.view(|view| view.picked = next);
        untrack(|| reveal_on_next_frame(&[".after .picked", ".picked"]));
    };
    let is_two_sided = Memo::new(move |_| shown.read().two_sided);
    let is_assembly = Memo::new(move |_| shown.read().scope == Scope::Assembly);
    let html = move || {
        let shown = shown.read();
        html(&shown.rows, if shown.is_ir { "ir" } else { "mir" }, picked.get())
    };
    view! {
        <div class="diff live" class:single=move || !is_two_sided.get() class:assembly=is_assembly node_ref=scroller
            tabindex="0" role="group" aria-label="Code" on:click=on_click on:keydown=on_key>
            {move || is_two_sided.get().then(|| headings(["Before", "After"].map(String::from)))}
            {super::rows::rows(html)}
        </div>
    }
    .into_any()
}

/// Two listings side by side. Their headings stay where the sides are stacked.
pub fn between(rows: &[Row], heads: [String; 2], act: Actions) -> AnyView {
    view! {
        <div class="diff versus" tabindex="0" role="group" aria-label="Code" on:click=move |event| _ = unfolds(&event, act)>
            {headings(heads)}
            <div inner_html=html(rows, "mir", None).concat() />
        </div>
    }
    .into_any()
}

fn headings([left, right]: [String; 2]) -> impl IntoView {
    view! { <div class="hunk heads"><h3>{left}</h3><h3>{right}</h3></div> }
}

fn unfolds(event: &MouseEvent, act: Actions) -> bool {
    closest(event, ".fold").inspect(|_| act.view(|view| view.reach += 1)).is_some()
}

fn lines(rows: &[Row], is_after: bool) -> impl Iterator<Item = &Line> {
    rows.iter().flat_map(move |row| match row {
        Row::Lines(before, after) => {
            if is_after {
                after.as_slice()
            } else {
                before
            }
        }
        Row::Fold(_) => &[],
    })
}

/// Those on show, each once, from the top.
fn instructions(rows: &[Row]) -> Vec<usize> {
    let mut insts = Vec::new();
    for row in rows {
        let Row::Lines(before, after) = row else { continue };
        for inst in before.iter().chain(after).filter_map(|line| line.inst) {
            insts.extend((!insts.contains(&inst)).then_some(inst));
        }
    }
    insts
}

/// For when something has taken room from the diff.
pub fn reveal_subject() {
    request_animation_frame(|| {
        if let Ok(Some(scroller)) = document().query_selector(".diff.live") {
            reveal(&scroller, &SUBJECTS);
        }
    });
}

/// Scrolls the first line that a selector finds into sight, and what room allows of the others.
fn reveal(scroller: &Element, selectors: &[&str]) -> Option<()> {
    const LEAD: f64 = 72.0;
    const HEADINGS: f64 = 28.0;
    let mut found = selectors.iter().flat_map(|it| scroller.query_selector_all(it));
    let lines = found.find(|lines| lines.length() > 0)?;
    let bounds =
        |index| Some(lines.item(index)?.unchecked_into::<Element>().get_bounding_client_rect());
    let (first, last) = (bounds(0)?, bounds(lines.length() - 1)?);
    let offset = first.top() - scroller.get_bounding_client_rect().top();
    let height = f64::from(scroller.client_height());
    let room = height - (last.bottom() - first.top());
    let lead = LEAD.min(room / 2.0).max(HEADINGS.min(height - first.height()));
    if offset < HEADINGS || offset > room - lead / 2.0 {
        scroller.set_scroll_top(scroller.scroll_top() + (offset - lead) as i32);
    }
    Some(())
}

fn html(rows: &[Row], language: &str, picked: Option<usize>) -> Vec<String> {
    rows.iter().map(|it| row(it, language, picked)).collect()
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

fn row(row: &Row, language: &str, picked: Option<usize>) -> String {
    match row {
        Row::Fold(count) => {
            format!("<button class=fold>… {}</button>", counted(*count, "more line"))
        }
        Row::Lines(before, after) => {
            let is_same = matches!((&before[..], &after[..]), ([old], [new]) if old.mark == Mark::Same && old.values == new.values);
            let [before, after] = [before, after]
                .map(|side| side.iter().map(|it| line(it, language, picked)).collect::<String>());
            let same = if is_same { "same" } else { "" };
            format!(
                "<div class='hunk {same}'><div class=before>{before}</div><div class=after>{after}</div></div>"
            )
        }
    }
}

/// All text that comes from the user goes through `highlight`, which escapes it.
fn line(
    Line { text, inst, mark, is_illegal, is_kin, values, assembly }: &Line,
    language: &str,
    picked: Option<usize>,
) -> String {
    let (class, spoken, label) = appearance(*mark);
    let values = values.iter().map(|value| {
        (if value.contains("poison") { "value poison" } else { "value" }, value.as_str())
    });
    let illegal = ("warn", if *is_illegal { "illegal" } else { "" });
    let tags = [("", label), illegal].into_iter().chain(values);
    let (kin, kin_mark) = match is_kin {
        true => ("kin", "<span class=kin-mark role=img aria-label='in the lineage'>◆</span>"),
        false => ("", ""),
    };
    let assembly = assembly.as_ref().map(|Assembly { spelling, meaning }| {
        let (spelling, meaning) = (highlight(spelling, "assembly"), highlight(meaning, "plain"));
        format!("<div class=spelled><code>{spelling}</code><p>{meaning}</p></div>")
    });
    let assembly = assembly.unwrap_or_default();
    let tags = tags.filter(|(_, text)| !text.is_empty());
    let tags: String = tags
        .map(|(tone, text)| format!("<span class='tag {tone}'>{}</span>", highlight(text, "plain")))
        .collect();
    let tags = if tags.is_empty() { tags } else { format!("<span class=tags>{tags}</span>") };
    let picked = if inst.is_some() && *inst == picked { "picked" } else { "" };
    let (inst, code) =
        (inst.map(|inst| inst.to_string()).unwrap_or_default(), highlight(text, language));
    format!(
        "<div class='line {class} {picked} {kin}' data-inst='{inst}' data-mark='{spoken}'>\
         {kin_mark}<code>{code}</code>{tags}{assembly}</div>"
    )
}
