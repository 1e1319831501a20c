//! The strip above the panes, with a page of a lesson or the note on an example.

use gisel_state::{Bookmark, Content, Page, RunResult, Submission, Verdicts, Workspace};
use leptos::prelude::*;

use super::parts::{CLOSE, LEFT, button, icon_button, small_button};
use crate::asking::answers;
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
    pub act: Actions,
}

impl Guide {
    pub fn view(self) -> AnyView {
        let Self { content, at, .. } = self;
        let page = move || content.page(&at.get()?);
        let is_lesson = Memo::new(move |_| at.get().is_some_and(|at| at.is_lesson()));
        let heading = move || {
            let (at, page) = (at.get()?, page()?);
            let chapter = content.chapter(&at).filter(|_| at.is_lesson());
            let place =
                chapter.map(|it| format!("{}, {} of {} · ", it.title, at.page + 1, it.pages.len()));
            Some(view! { <span class="quiet">{place}</span>{page.title.clone()} })
        };
        view! {
            <section class="guide" class:lesson=is_lesson aria-label="Guide" hidden=move || page().is_none()>
                <div class="stack grow" aria-live="polite">
                    <h2>{heading}</h2>
                    <div class="prose" inner_html=move || page().map(|page| page.html.clone()) />
                    {move || page().filter(|page| !page.task.is_empty()).map(|page| self.task(page))}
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
        let previous = move || self.at.get()?.previous();
        let next = move || self.content.after(&self.at.get()?);
        let label = move || match next() {
            Some(Bookmark { page: 0, .. }) => "Next lesson",
            Some(_) => "Continue",
            None => "Finish",
        };
        let is_first = Signal::derive(move || previous().is_none());
        view! {
            {icon_button("Previous page", LEFT, is_first, move || self.open(untrack(previous)))}
            <button class="primary" on:click=move |_| self.open(untrack(next))>{label}</button>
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
        view! {
            <div class="row">
                <p class="task note" class:good=is_done>{move || if is_done.get() { "✓ Done. That is it." } else { "○ Not done yet" }}</p>
                {small_button("Show a solution", move || act.change(Workspace::open_solution))}
                {button("small plain", "Start again", move || self.open(self.at.get_untracked()))}
            </div>
        }
    }
}
