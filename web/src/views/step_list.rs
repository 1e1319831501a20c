//! The list of steps. Only the rows in sight exist, however long the trace is.

use gisel::page::{PASSES, Role, Timeline};
use leptos::ev;
use leptos::html::Div;
use leptos::prelude::*;
use web_sys::MouseEvent;

use super::parts::closest;
use crate::app::App;
use crate::editor::highlight;

/// `.step` in `public/styles/steps.css` must agree.
const ROW_HEIGHT: usize = 26;
const SPARE_ROWS: usize = 2;
/// A trace up to this long starts with nothing folded.
const SHORT_TRACE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Row {
    /// The heading of a pass, by its index.
    Pass(usize),
    /// `folded` steps follow from it.
    Step { step: usize, folded: usize, is_open: bool },
}

pub fn list(app: App) -> impl IntoView {
    let scroller = NodeRef::<Div>::new();
    // The steps that the user has folded or unfolded.
    let flipped = RwSignal::new(Vec::new());
    let children = Memo::new(move |_| children(&app.timeline.read()));
    let family = Memo::new(move |_| app.current_row().and_then(|row| row.parent));
    let rows = Memo::new(move |_| {
        let (is_short, family, flipped) =
            (app.step_count() <= SHORT_TRACE, family.get(), flipped.read());
        rows(&app.timeline.read(), &children.read(), |step| {
            family == Some(step) || flipped.contains(&step) != is_short
        })
    });
    // How far it is scrolled, and its height. They are remembered, since asking forces a layout.
    let viewport = RwSignal::new((0, 0));
    let measure = move || {
        if let Some(it) = scroller.get_untracked() {
            viewport.set((it.scroll_top().max(0) as usize, it.client_height() as usize));
        }
    };
    let reveal = move || {
        let (current, (scrolled, height)) =
            (app.shown_step.get_untracked(), viewport.get_untracked());
        let is_current = |row: &Row| matches!(row, Row::Step { step, .. } if *step == current);
        let top =
            rows.with_untracked(|rows| rows.iter().position(is_current)).unwrap_or(0) * ROW_HEIGHT;
        let wanted = scrolled
            .max((top + 2 * ROW_HEIGHT).saturating_sub(height))
            .min(top.saturating_sub(ROW_HEIGHT));
        if wanted != scrolled {
            viewport.set((wanted, height));
            request_animation_frame(move || {
                _ = scroller
                    .get_untracked()
                    .map(|it| it.set_scroll_top(viewport.get_untracked().0 as i32))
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
    Effect::watch(move || app.shown_step.get(), move |_, _, _| reveal(), false);
    Effect::new(move || {
        // The guide takes its height from the list.
        app.guide.track();
        app.timeline.track();
        request_animation_frame(move || {
            measure();
            reveal();
        });
    });
    let on_click = move |event: MouseEvent| {
        let step =
            closest(&event, ".step").and_then(|row| row.id().strip_prefix("step-")?.parse().ok());
        match (step, closest(&event, ".tag")) {
            (Some(step), None) => app.go_to(step),
            (Some(step), Some(_)) if flipped.read_untracked().contains(&step) => {
                flipped.write().retain(|&it| it != step)
            }
            (Some(step), Some(_)) => flipped.write().push(step),
            (None, _) => {}
        }
    };
    let visible = move || {
        let (first, count) = sight.get();
        rows.read().iter().skip(first).take(count).map(|&row| html(app, row)).collect::<String>()
    };
    let extent = move || {
        format!(
            "height:{}px;padding-top:{}px",
            rows.read().len() * ROW_HEIGHT,
            sight.get().0 * ROW_HEIGHT
        )
    };
    view! {
        <div class="virtual" role="listbox" tabindex="0" aria-label="Steps" node_ref=scroller on:scroll=move |_| measure()
            on:click=on_click aria-activedescendant=move || format!("step-{}", app.shown_step.get())>
            <div style=extent inner_html=visible />
        </div>
    }
}

fn children(timeline: &Timeline) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); timeline.steps.len() + 1];
    for (step, row) in (1..).zip(&timeline.steps) {
        row.parent.inspect(|&parent| children[parent].push(step));
    }
    children
}

fn rows(timeline: &Timeline, children: &[Vec<usize>], is_open: impl Fn(usize) -> bool) -> Vec<Row> {
    let alone = |step| Row::Step { step, folded: 0, is_open: false };
    let (mut rows, mut steps) = (vec![alone(0)], (1..).zip(&timeline.steps));
    for (index, &(_, count)) in timeline.passes.iter().enumerate() {
        rows.push(Row::Pass(index));
        for (step, _) in steps.by_ref().take(count).filter(|(_, row)| row.parent.is_none()) {
            let is_open = !children[step].is_empty() && is_open(step);
            rows.push(Row::Step { step, folded: children[step].len(), is_open });
            rows.extend(children[step].iter().filter(|_| is_open).map(|&child| alone(child)));
        }
    }
    rows
}

/// One string is several times quicker to put on show than a view for each row. Names go through
/// `highlight`, which escapes them.
fn html(app: App, row: Row) -> String {
    let timeline = app.timeline.read();
    let (step, folded, is_open) = match row {
        Row::Step { step, folded, is_open } => (step, folded, is_open),
        Row::Pass(index) => {
            let (name, count) = timeline.passes.get(index).cloned().unwrap_or_default();
            let title = PASSES.iter().find(|pass| pass.name == name).map_or("", |pass| pass.title);
            let count = if count == 0 { "no steps".into() } else { count.to_string() };
            return format!(
                "<div class=pass aria-hidden=true><span class=grow>{title}</span>{count}</div>"
            );
        }
    };
    let own = step.checked_sub(1).and_then(|index| timeline.steps.get(index));
    let class = match own.map(|own| (own.role, own.parent)) {
        Some((Role::Failure, _)) => "failed",
        Some((_, Some(_))) => "minor nested",
        Some((Role::Tidying, _)) | None => "minor",
        Some(_) => "",
    };
    let name = highlight(own.map_or("input", |own| &own.name), "plain");
    let open = if is_open { "open" } else { "" };
    let fold = if folded == 0 {
        String::new()
    } else {
        format!("<span class='tag {open}'>{folded}</span>")
    };
    let verdict = app.judgement(step).map(|it| format!("role=img title={}", it.verdict.word()));
    format!(
        "<div class='step {class}' id=step-{step} role=option aria-selected={} data-number={step} \
         title='{name}'><span class=grow>{name}</span>{fold}<span class=badge {}></span></div>",
        app.shown_step.get() == step,
        verdict.unwrap_or_default(),
    )
}
