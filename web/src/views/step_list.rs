//! The list of steps. Only the rows in sight exist, however long the trace is.

use std::time::Duration;

use gisel_messages::{PassInfo, Role, Scope, Timeline};
use gisel_state::{RunResult, StepTree, TreeRow, Verdicts};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::parts::closest;
use crate::editor::highlight;
use crate::store::Actions;

/// `.step` in `public/styles/steps.css` must agree.
const ROW_HEIGHT: usize = 26;
const SPARE_ROWS: usize = 2;

#[derive(Clone, Copy)]
pub struct StepList {
    pub result: Signal<Option<RunResult>>,
    pub shown_step: Signal<usize>,
    pub shown_scope: Signal<Scope>,
    pub verdicts: Signal<Verdicts>,
    /// The number of the document.
    pub document: Signal<u32>,
    /// Whether there is a guide, and a lineage. Each takes its height from the list.
    pub has_neighbours: Signal<(bool, bool)>,
    pub act: Actions,
}

impl StepList {
    pub fn view(self) -> AnyView {
        list(self).into_any()
    }
}

fn list(
    StepList { result, shown_step, shown_scope, verdicts, document, has_neighbours, act }: StepList,
) -> impl IntoView {
    let timeline = Memo::new(move |_| result.get().map(|it| it.timeline).unwrap_or_default());
    let scroller = NodeRef::<Div>::new();
    // The steps that the user has folded or unfolded.
    let flipped = RwSignal::new(Vec::new());
    Effect::watch(move || document.get(), move |_, _, _| flipped.set(Vec::new()), false);
    let tree = Memo::new(move |_| StepTree::new(&timeline.read(), &flipped.read()));
    let selected = selected_step(shown_step);
    let family = Memo::new(move |_| timeline.read().row(selected.get())?.parent);
    // How far it is scrolled, and its height. They are remembered, since asking forces a layout.
    let viewport = RwSignal::new((0, 0));
    let measure = move || {
        if let Some(it) = scroller.get_untracked() {
            viewport.set((it.scroll_top().max(0) as usize, it.client_height() as usize));
        }
    };
    let nearest_in_sight = move || {
        let (current, (scrolled, height)) = (selected.get_untracked(), viewport.get_untracked());
        let top = tree.read_untracked().position(current, family.get_untracked()) * ROW_HEIGHT;
        scrolled
            .max((top + 2 * ROW_HEIGHT).saturating_sub(height))
            .min(top.saturating_sub(ROW_HEIGHT))
    };
    let reveal = move || {
        let (wanted, (scrolled, height)) = (nearest_in_sight(), viewport.get_untracked());
        if wanted != scrolled {
            viewport.set((wanted, height));
            // The list may have been measured again by then, so the place is found anew.
            request_animation_frame(move || {
                scroller.get_untracked().inspect(|it| it.set_scroll_top(nearest_in_sight() as i32));
            });
        }
    };
    let sight = Memo::new(move |_| {
        let (scrolled, height) = viewport.get();
        (
            (scrolled / ROW_HEIGHT).saturating_sub(SPARE_ROWS),
            height / ROW_HEIGHT + 2 * SPARE_ROWS + 2,
        )
    });
    window_event_listener(ev::resize, move |_| measure());
    Effect::watch(move || selected.get(), move |_, _, _| reveal(), false);
    Effect::new(move || {
        has_neighbours.read();
        timeline.read();
        request_animation_frame(move || {
            measure();
            reveal();
        });
    });
    let on_click = move |event: MouseEvent| {
        if let Some(pass) = closest(&event, ".pass").and_then(|it| it.get_attribute("data-pass")) {
            return act.change(|workspace| workspace.go_to_pass(&pass));
        }
        let step =
            closest(&event, ".step").and_then(|row| row.id().strip_prefix("step-")?.parse().ok());
        match (step, closest(&event, ".tag")) {
            (Some(step), None) => act.go_to(step),
            (Some(step), Some(_)) if flipped.read_untracked().contains(&step) => {
                flipped.write().retain(|&it| it != step)
            }
            (Some(step), Some(_)) => flipped.write().push(step),
            (None, _) => {}
        }
    };
    let visible = move || {
        let (first, count) = sight.get();
        let rows = tree.read().rows(first..first + count, family.get());
        rows.into_iter()
            .map(|row| {
                html(&timeline.read(), &verdicts.read(), row, (selected.get(), shown_scope.get()))
            })
            .collect::<String>()
    };
    let extent = move || {
        format!(
            "height:{}px;padding-top:{}px",
            tree.read().row_count(family.get()) * ROW_HEIGHT,
            sight.get().0 * ROW_HEIGHT
        )
    };
    view! {
        <div class="virtual" role="listbox" tabindex="0" aria-label="Steps" node_ref=scroller on:scroll=move |_| measure()
            on:click=on_click aria-activedescendant=move || format!("step-{}", selected.get())>
            <div style=extent inner_html=visible />
        </div>
    }
}

/// The step on show. After a far jump it waits for a pause, as the editor does, so that dragging
/// the scrubber over a long trace draws diffs and not screenfuls of names.
fn selected_step(shown_step: Signal<usize>) -> RwSignal<usize> {
    const FAR: usize = 100;
    const PAUSE: Duration = Duration::from_millis(40);
    let (selected, timer) = (RwSignal::new(0_usize), StoredValue::new(None::<TimeoutHandle>));
    Effect::new(move || {
        let step = shown_step.get();
        timer.write_value().take().inspect(|timer| timer.clear());
        if step.abs_diff(selected.get_untracked()) < FAR {
            selected.set(step);
        } else {
            timer.set_value(set_timeout_with_handle(move || selected.set(step), PAUSE).ok());
        }
    });
    selected
}

/// One string is several times quicker to put on show than a view for each row. Names go through
/// `highlight`, which escapes them.
fn html(
    timeline: &Timeline,
    verdicts: &Verdicts,
    row: TreeRow,
    (selected, scope): (usize, Scope),
) -> String {
    let (step, folded, is_open) = match row {
        TreeRow::Step { step, folded, is_open } => (step, folded, is_open),
        TreeRow::Pass(index) => {
            let (name, count) = timeline.passes.get(index).cloned().unwrap_or_default();
            let title = PassInfo::title_of(&name);
            let current = if scope == Scope::Pass(index) { "current" } else { "" };
            let count = if count == 0 { "no steps".into() } else { count.to_string() };
            return format!(
                "<div class='pass {current}' data-pass='{name}' aria-hidden=true><span class=grow>{title}</span>{count}</div>"
            );
        }
    };
    let own = timeline.row(step);
    let class = match own.map(|own| (own.role, own.parent)) {
        Some((Role::Failure, _)) => "failed",
        Some((_, Some(_))) => "minor nested",
        Some((Role::Tidying, _)) | None => "minor",
        Some(_) => "",
    };
    let name = highlight(own.map_or("input", |own| &own.name), "plain");
    let fold = match (folded, is_open) {
        (0, _) => String::new(),
        (_, true) => format!("<span class='tag open'>{folded}</span>"),
        (_, false) => format!("<span class=tag>{folded}</span>"),
    };
    let verdict = verdicts.of(step).map(|it| it.verdict.word());
    let badge = verdict.map(|word| format!("<span class=badge role=img title={word}></span>"));
    format!(
        "<div class='step {class} {}' id=step-{step} role=option aria-selected={} title='{name}'>\
         <span class=number>{step:2} </span>{name}{fold}{}</div>",
        if folded == 0 { "" } else { "folding" },
        selected == step && !matches!(scope, Scope::Pass(_)),
        badge.unwrap_or_default(),
    )
}
