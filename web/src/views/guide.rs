//! The strip above the panes, with a page of a lesson or the note on an example.

use gisel_messages::{Role, Verdict};
use leptos::prelude::*;

use super::parts::{CLOSE, LEFT, button, icon_button, small_button};
use crate::app::App;
use crate::client::answers;
use crate::content::{Bookmark, Page};

pub fn guide(app: App) -> impl IntoView {
    let at = Memo::new(move |_| app.guide.get());
    let page = move || app.content.page(at.get()?);
    let is_lesson = Memo::new(move |_| at.get().is_some_and(|at| at.is_lesson));
    let heading = move || {
        let (at, page) = (at.get()?, page()?);
        let chapter = app.content.chapter(at).filter(|_| at.is_lesson);
        let place =
            chapter.map(|it| format!("{}, {} of {} · ", it.title, at.page + 1, it.pages.len()));
        Some(view! { <span class="quiet">{place}</span>{page.title.clone()} })
    };
    view! {
        <section class="guide" class:lesson=is_lesson aria-label="Guide" hidden=move || page().is_none()>
            <div class="stack grow" aria-live="polite">
                <h2>{heading}</h2>
                <div class="prose" inner_html=move || page().map(|page| page.html.clone()) />
                {move || page().filter(|page| !page.task.is_empty()).map(|page| task(app, page))}
            </div>
            <div class="row">
                {move || is_lesson.get().then(|| turners(app, at))}
                {icon_button("Close the guide", CLOSE, false.into(), move || app.guide.set(None))}
            </div>
        </section>
    }
}

/// The same two buttons serve the whole course, so the keyboard's focus stays on them.
fn turners(app: App, at: Memo<Option<Bookmark>>) -> impl IntoView {
    let previous =
        move || at.get().and_then(|at| Some(Bookmark { page: at.page.checked_sub(1)?, ..at }));
    let next = move || {
        let at = at.get()?;
        let candidates = [
            Bookmark { page: at.page + 1, ..at },
            Bookmark { chapter: at.chapter + 1, page: 0, ..at },
        ];
        candidates.into_iter().find(|&next| app.content.page(next).is_some())
    };
    let label = move || match next() {
        Some(Bookmark { page: 0, .. }) => "Next lesson",
        Some(_) => "Continue",
        None => "Finish",
    };
    let go_on = move |_| match untrack(next) {
        Some(next) => app.open_page(next),
        None => app.guide.set(None),
    };
    let go_back = move || _ = untrack(previous).map(|previous| app.open_page(previous));
    view! {
        {icon_button("Previous page", LEFT, Signal::derive(move || previous().is_none()), go_back)}
        <button class="primary" on:click=go_on>{label}</button>
    }
}

fn task(app: App, page: &'static Page) -> impl IntoView {
    let output = answers(
        move || app.ran.get(),
        move |setup| async move { Some(Some((setup, app.engine.mir(usize::MAX).await?))) },
    );
    let is_done = Memo::new(move |_| {
        let output = output.read();
        let current =
            output.as_ref().filter(|(setup, _)| *setup == *app.setup.read() && !app.is_stale.get());
        current.is_some_and(|(_, output)| {
            page.task.iter().all(|(kind, text)| holds(app, kind, text, output))
        })
    });
    let solve = move || {
        app.stage(&page.solution, app.setup.get_untracked());
        app.mark_edited();
    };
    view! {
        <div class="row">
            <p class="task note" class:good=is_done>{move || if is_done.get() { "✓ Done. That is it." } else { "○ Not done yet" }}</p>
            {small_button("Show a solution", solve)}
            {button("small plain", "Start again", move || _ = app.guide.get_untracked().map(|at| app.open_page(at)))}
        </div>
    }
}

/// One of the conditions that `docs/lessons.md` lists.
fn holds(app: App, kind: &str, text: &str, output: &str) -> bool {
    let timeline = app.timeline.read();
    let fires =
        || timeline.steps.iter().any(|step| step.role != Role::Failure && step.name.contains(text));
    let verdicts = || app.verdicts().into_iter().collect::<Option<Vec<_>>>();
    match kind {
        "fires" => fires(),
        "never" => !fires(),
        "has" => output.contains(text),
        "lacks" => !output.contains(text),
        "keeps" => app.setup.read().input.contains(text),
        "verdict" => verdicts()
            .is_some_and(|all| all.contains(&Verdict::Counterexample) == (text == "wrong")),
        _ => false,
    }
}
