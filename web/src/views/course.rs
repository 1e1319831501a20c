//! The Lessons menu: the course in parts, with the reader's progress and the one-hour path.

use gisel_state::{Chapter, Content, Shelf, Workspace};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{file_button, paragraph, section, small_button, tag};
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct Course {
    /// Reads the names afresh, since other tabs add to them.
    pub solved: Callback<(), Vec<String>>,
    pub open_lesson: Callback<web_sys::FileList>,
    pub act: Actions,
}

impl Course {
    pub fn view(self, content: &'static Content) -> AnyView {
        let is_fetching = RwSignal::new(content.course().is_none());
        if is_fetching.get_untracked() {
            spawn_local(async move {
                self.act.fetch_course().await;
                is_fetching.try_set(false);
            });
        }
        let body = move || match (is_fetching.get(), content.course()) {
            (_, Some(lessons)) => untrack(|| self.list(lessons)),
            (true, None) => paragraph("empty", "Downloading the lessons…"),
            (false, None) => paragraph("empty", "The lessons could not be downloaded."),
        };
        body.into_any()
    }

    fn list(self, lessons: &'static [Chapter]) -> AnyView {
        let solved = RwSignal::new(self.solved.run(()));
        let numbered: Vec<_> = (1..).zip(lessons).collect();
        let parts = numbered.chunk_by(|(_, a), (_, b)| a.about.part == b.about.part).map(|part| {
            let items = part.iter().map(|&(number, lesson)| self.item(number, lesson, solved));
            let title = part[0].1.about.part.clone().unwrap_or("More".into());
            section(title, items.collect_view().into_any())
        });
        let progress = move || {
            let done = lessons.iter().filter(|it| solved.read().contains(&it.name));
            format!("{} of {} exercises done", done.count(), lessons.len())
        };
        let forget = move || {
            self.act.change(Workspace::forget_progress);
            solved.set(Vec::new());
        };
        let in_hour = lessons.iter().filter(|it| it.is_in_hour()).count();
        let lead = format!(
            "GlobalISel from IR to machine instructions. Every page runs, and can be changed. \
            With only an hour, take the {in_hour} lessons marked ★."
        );
        view! {
            <div class="course stack">
                {paragraph("lead", lead)}
                <div class="topics">{parts.collect_view()}</div>
                <div class="row">
                    <span class="quiet">{progress}</span>
                    {move || (!solved.read().is_empty()).then(|| small_button("Forget my progress", forget))}
                    {file_button("small push", "Open your own lesson…", false, self.open_lesson)}
                </div>
            </div>
        }
        .into_any()
    }

    fn item(
        self,
        number: usize,
        lesson: &'static Chapter,
        solved: RwSignal<Vec<String>>,
    ) -> AnyView {
        let address = lesson.bookmark(Shelf::Lesson, 0).fragment();
        let open = move |_| self.act.change(|workspace| workspace.open_address(&address));
        let done = move || solved.read().contains(&lesson.name).then(|| tag("good", "✓ done"));
        let minutes = lesson.about.minutes.as_ref().map(|minutes| match lesson.is_in_hour() {
            true => tag("own", format!("★ {minutes} min")),
            false => tag("", format!("{minutes} min")),
        });
        view! {
            <button class="item" on:click=open>
                <span class="tags">{done}{minutes}</span>
                {format!("{number}. {}", lesson.title)}
                <small>{lesson.summary.clone()}</small>
            </button>
        }
        .into_any()
    }
}
