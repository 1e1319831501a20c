//! The middle pane: the function and passes to run, the steps that they took, and the scrubber.

use gisel::page::{PASSES, Role, Timeline, Verdict};
use leptos::html::Div;
use leptos::prelude::*;

use super::parts::{
    FIRST, LAST, LEFT, RIGHT, button, counted, group, icon_button, toggle, truth, verdict_sign,
};
use crate::app::App;

/// `.step` in `public/styles/steps.css` must agree.
const ROW_HEIGHT: usize = 26;
const SPARE_ROWS: usize = 4;
/// A trace up to this long starts with nothing folded.
const SHORT_TRACE: usize = 20;

#[derive(Clone, Copy, PartialEq)]
enum Row {
    /// The heading of a pass, by its index.
    Pass(usize),
    /// `folded` steps follow from it.
    Step { step: usize, folded: usize, is_open: bool },
}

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

/// Only the rows in sight exist, however long the trace is.
fn list(app: App) -> impl IntoView {
    let (scroller, scrolled) = (NodeRef::<Div>::new(), RwSignal::new(0));
    // The steps that the user has folded or unfolded.
    let flipped = RwSignal::new(Vec::new());
    let family = Memo::new(move |_| app.current_row().and_then(|row| row.parent));
    let rows = Memo::new(move |_| {
        let is_short = app.step_count() <= SHORT_TRACE;
        rows(&app.timeline.read(), |step| {
            family.get() == Some(step) || flipped.read().contains(&step) != is_short
        })
    });
    Effect::new(move || {
        let current = app.step.get();
        let index = rows.with_untracked(|rows| {
            rows.iter().position(|row| matches!(row, Row::Step { step, .. } if *step == current))
        });
        app.timeline.track();
        if let (Some(index), Some(scroller)) = (index, scroller.get()) {
            let (top, height) = ((index * ROW_HEIGHT) as i32, ROW_HEIGHT as i32);
            let wanted = scroller
                .scroll_top()
                .max(top + 2 * height - scroller.client_height())
                .min(top - height)
                .max(0);
            scroller.set_scroll_top(wanted);
            scrolled.set(wanted as usize);
        }
    });
    let window = Memo::new(move |_| {
        let height =
            window().inner_height().ok().and_then(|height| height.as_f64()).unwrap_or(1000.0);
        let first = (scrolled.get() / ROW_HEIGHT).saturating_sub(SPARE_ROWS);
        (first, height as usize / ROW_HEIGHT + SPARE_ROWS)
    });
    let visible = move || {
        let (first, count) = window.get();
        rows.read()
            .iter()
            .skip(first)
            .take(count)
            .map(|&row| draw(app, row, flipped))
            .collect_view()
    };
    let extent = move || {
        format!(
            "height:{}px;padding-top:{}px",
            rows.read().len() * ROW_HEIGHT,
            window.get().0 * ROW_HEIGHT
        )
    };
    let on_scroll = move |_| {
        scrolled.set(scroller.get_untracked().map_or(0, |it| it.scroll_top().max(0) as usize))
    };
    view! {
        <div class="virtual" role="listbox" tabindex="0" aria-label="Steps" node_ref=scroller on:scroll=on_scroll
            aria-activedescendant=move || format!("step-{}", app.step.get())>
            <div style=extent>{visible}</div>
        </div>
    }
}

fn rows(timeline: &Timeline, is_open: impl Fn(usize) -> bool) -> Vec<Row> {
    let mut children = vec![Vec::new(); timeline.steps.len() + 1];
    for (step, row) in (1..).zip(&timeline.steps) {
        row.parent.inspect(|&parent| children[parent].push(step));
    }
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

fn draw(app: App, row: Row, flipped: RwSignal<Vec<usize>>) -> AnyView {
    let timeline = app.timeline.read();
    let (step, folded, is_open) = match row {
        Row::Step { step, folded, is_open } => (step, folded, is_open),
        Row::Pass(index) => {
            let (name, count) = timeline.passes.get(index).cloned().unwrap_or_default();
            let title =
                PASSES.iter().find(|pass| pass.name == name).map_or(name, |pass| pass.title.into());
            let count = if count == 0 { "no steps".into() } else { count.to_string() };
            return view! { <div class="pass" aria-hidden="true"><span class="grow">{title}</span>{count}</div> }.into_any();
        }
    };
    let own = step.checked_sub(1).and_then(|index| timeline.steps.get(index));
    let role = match own.map(|own| own.role) {
        Some(Role::Translation | Role::Rule | Role::Action) => "",
        Some(Role::Failure) => "failed",
        Some(Role::Tidying) | None => "minor",
    };
    let nested = if own.is_some_and(|own| own.parent.is_some()) { "nested" } else { "" };
    let name = own.map_or("input".into(), |own| own.name.clone());
    let fold = move |event: web_sys::MouseEvent| {
        event.stop_propagation();
        flipped.update(|flipped| {
            if flipped.contains(&step) {
                flipped.retain(|&it| it != step)
            } else {
                flipped.push(step)
            }
        });
    };
    let verdict = app.judgement(step).map(|judgement| judgement.verdict);
    let word = verdict.map_or("", Verdict::word);
    view! {
        <div class=format!("step {role} {nested}") id=format!("step-{step}") role="option" title=name.clone()
            aria-selected=truth(app.step.get() == step) on:click=move |_| app.go_to(step)>
            <span class="number">{step}</span>
            <span class="grow">{name.clone()}</span>
            <span class="tag" hidden=folded == 0 title=format!("{} from this one", counted(folded, "step")) on:click=fold>
                {format!("{} {folded}", if is_open { "▾" } else { "▸" })}
            </span>
            <span class=format!("badge {word}") title=word>
                <span aria-hidden="true">{verdict.map_or("", verdict_sign)}</span><span class="unseen">{word}</span>
            </span>
        </div>
    }
    .into_any()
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
