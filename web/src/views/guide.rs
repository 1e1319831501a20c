//! The strip above the panes, with a page of a lesson or the note on an example.

use gisel_state::{Bookmark, Content, Mistake, Page, RunResult, Shelf, Submission};
use gisel_state::{Verdicts, Workspace, counted};
use leptos::prelude::*;

use super::parts::{CLOSE, LEFT, button, icon_button, paragraph, small_button, tag, truth};
use super::sheet::Takeaway;
use crate::asking::answers;
use crate::authoring;
use crate::client::Client;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct Guide {
    pub content: &'static Content,
    pub at: Signal<Option<Bookmark>>,
    pub result: Signal<Option<RunResult>>,
    /// Whether the result is that of the text on show.
    pub is_result_current: Signal<bool>,
    pub verdicts: Signal<Verdicts>,
    pub engine: Client,
    pub understudy: Client,
    pub take_away: Callback<Takeaway>,
    pub act: Actions,
}

impl Guide {
    pub fn view(self) -> AnyView {
        let Self { content, at, .. } = self;
        let page = move || content.page(&at.get()?);
        let is_lesson = Memo::new(move |_| at.get().is_some_and(|at| at.is_lesson()));
        let is_about_step = move || is_lesson.get() && page().is_some_and(Page::is_about_step);
        let heading = move || {
            let (at, page) = (at.get()?, page()?);
            let chapter = content.chapter(&at).filter(|_| at.is_lesson());
            let place =
                chapter.map(|it| format!("{}, {} of {} · ", it.title, at.page + 1, it.pages.len()));
            Some(view! { <span class="quiet">{place}</span>{page.title.clone()} })
        };
        view! {
            <section class="guide" class:lesson=is_lesson class:of-step=is_about_step aria-label="Guide" hidden=move || page().is_none()>
                <div class="stack grow" aria-live="polite">
                    <h2>{heading}</h2>
                    <div class="prose" inner_html=move || page().map(|page| page.html.clone()) />
                    {move || page().filter(|page| !page.task.is_empty()).map(|page| self.task(page))}
                    {self.rehearsal()}
                </div>
                <div class="row">
                    {move || is_lesson.get().then(|| self.turners())}
                    {icon_button("Close the guide", CLOSE, false.into(), move || self.open(None))}
                </div>
            </section>
        }
        .into_any()
    }

    /// The same two buttons serve the whole course, so the keyboard's focus stays on them.
    fn turners(self) -> impl IntoView {
        let previous = move || self.content.before(&self.at.get()?);
        let next = move || self.content.after(&self.at.get()?);
        let label = move || match next() {
            Some(Bookmark { page: 0, .. }) => "Next lesson",
            Some(_) => "Continue",
            None => "Finish",
        };
        let shortcut = move || {
            let at = self.content.shortcut(&self.at.get()?)?;
            Some(button("", "★ Next in the hour", move || self.open(Some(at.clone()))))
        };
        let is_first = Signal::derive(move || previous().is_none());
        view! {
            {icon_button("Previous page", LEFT, is_first, move || self.open(untrack(previous)))}
            <button class="primary" on:click=move |_| self.open(untrack(next))>{label}</button>
            {shortcut}
        }
    }

    /// `None` closes the guide.
    fn open(self, at: Option<Bookmark>) {
        self.act.change(|workspace| match at {
            Some(at) => workspace.open_address(&at.fragment()),
            None => workspace.close_guide(),
        });
    }

    fn task(self, page: &'static Page) -> impl IntoView {
        let Self { result, engine, act, .. } = self;
        let output = answers(
            move || result.get(),
            move |result| async move { Some(Some((result, engine.mir(usize::MAX).await?))) },
        );
        let is_done = Memo::new(move |_| {
            let output = output.read();
            let Some((ran, output)) = &*output else { return false };
            let submission = Submission {
                input: &ran.setup.input,
                timeline: &ran.timeline,
                output,
                verdicts: &self.verdicts.read(),
            };
            let is_current = self.is_result_current.get() && result.read().as_ref() == Some(ran);
            is_current && submission.solves(page)
        });
        Effect::new(move || {
            if is_done.get() {
                untrack(|| act.change(Workspace::task_done));
            }
        });
        let shows_hint = RwSignal::new(false);
        let hint = (!page.hint.is_empty()).then(|| view! {
            <button class="small" aria-expanded=move || truth(shows_hint.get()) on:click=move |_| shows_hint.update(|it| *it = !*it)>"Hint"</button>
        });
        let solution =
            || small_button("Show a solution", move || act.change(Workspace::open_solution));
        let lesson = self.at.get_untracked().and_then(|at| self.content.chapter(&at));
        let reading = lesson.and_then(|it| it.about.read.clone()).map(|address| {
            let label = if address.starts_with("https://llvm.org/") {
                "LLVM's page on this"
            } else {
                "Read more"
            };
            view! { <a href=address target="_blank" rel="noopener noreferrer">{label}</a> }
        });
        view! {
            <div class="row exercise">
                <p class="task note" class:good=is_done>{move || if is_done.get() { "✓ Done. That is it." } else { "○ Not done yet" }}</p>
                {hint}
                {page.has_solution().then(solution)}
                {button("small plain", "Start again", move || self.open(self.at.get_untracked()))}
                {reading}
            </div>
            <div class="prose clue" hidden=move || !shows_hint.get() inner_html=page.hint.clone() />
        }
    }

    /// Under a lesson that an author brought: what playing it found.
    fn rehearsal(self) -> impl IntoView {
        let start = Memo::new(move |_| {
            self.at.get().filter(|at| at.shelf == Shelf::Own).map(|at| Bookmark { page: 0, ..at })
        });
        let played = answers(
            move || start.get(),
            move |start| async move {
                let lesson = self.content.chapter(&start)?;
                Some(Some((start, authoring::rehearse(lesson, self.understudy).await)))
            },
        );
        let outcome = move || match played.get().filter(|(of, _)| Some(of) == start.read().as_ref())
        {
            None => paragraph("quiet", "Playing every page…"),
            Some((_, mistakes)) if mistakes.is_empty() => {
                paragraph("quiet", "Every page was played, and no mistake was found.")
            }
            Some((_, mistakes)) => mistake_list(mistakes),
        };
        move || {
            start.read().as_ref()?;
            Some(view! {
                <div class="row rehearsal">
                    {tag("warn", "from a file or a link")}
                    {small_button(Takeaway::Lesson.label(), move || self.take_away.run(Takeaway::Lesson))}
                    {outcome}
                </div>
            })
        }
    }
}

fn mistake_list(mistakes: Vec<Mistake>) -> AnyView {
    let title = format!("✗ This lesson has {}", counted(mistakes.len(), "mistake"));
    let row = |Mistake { line, message }| view! { <li>{format!("Line {line}: {message}")}</li> };
    view! {
        <details class="mistakes note bad" open>
            <summary>{title}</summary>
            <ul tabindex="0">{mistakes.into_iter().map(row).collect_view()}</ul>
        </details>
    }
    .into_any()
}
