//! The way through the lessons: turning pages, progress, and lessons that authors bring.

use super::Workspace;
use crate::content::{Bookmark, Chapter, Shelf};

const DRAFT_WITHOUT_LESSON: &str = "The lesson that this draft belongs to could not be downloaded.";

impl Workspace {
    /// The page that stands above the document, once its text is at hand.
    pub fn guide(&self) -> Option<Bookmark> {
        self.document.guide.clone().filter(|at| self.content.page(at).is_some())
    }

    pub fn next_page(&mut self) {
        if let Some(next) = self.guide().and_then(|at| self.content.after(&at)) {
            self.open_address(&next.fragment());
        }
    }

    pub fn previous_page(&mut self) {
        if let Some(previous) = self.guide().and_then(|at| self.content.before(&at)) {
            self.open_address(&previous.fragment());
        }
    }

    /// The names of the lessons whose exercise has been done in this browser.
    pub fn solved_lessons(&self) -> Vec<String> {
        self.browser.solved_lessons()
    }

    /// The task on show is done. That counts if it ends a lesson, and the work is the reader's own.
    pub fn task_done(&mut self) {
        let Some(at) = self.guide().filter(|at| at.shelf == Shelf::Lesson) else { return };
        let is_last = self.content.chapter(&at).is_some_and(|it| it.pages.len() == at.page + 1);
        let mut solved = self.solved_lessons();
        if is_last && !self.document.is_solution() && !solved.contains(&at.chapter) {
            solved.push(at.chapter);
            self.browser.set_solved_lessons(&solved);
        }
    }

    pub fn forget_progress(&mut self) {
        self.browser.set_solved_lessons(&[]);
    }

    /// Whether the address or the document names one of the site's lessons, and they are not here.
    pub fn awaits_course(&self) -> bool {
        self.awaited_on(Shelf::Lesson).is_some() && !self.has_missed_course
    }

    /// `None` if the lessons could not be downloaded.
    pub fn course_read(&mut self, lessons: Option<Vec<Chapter>>) {
        let was_awaited = self.awaits_course();
        let asked_for = self.awaited_page().filter(|at| at.shelf == Shelf::Lesson);
        self.awaited_link.take_if(|_| asked_for.is_some());
        if let Some(lessons) = lessons {
            self.content.keep_course(lessons);
            if let Some(at) = asked_for {
                self.open_page(at);
            }
        } else if was_awaited {
            self.has_missed_course = true;
            match asked_for {
                Some(_) => self.cannot_open("the lessons could not be downloaded."),
                None => self.add_alert(DRAFT_WITHOUT_LESSON),
            }
        }
    }

    /// An author's lesson that the address or the document names, and that has yet to be unpacked.
    pub fn awaited_lesson(&self) -> Option<String> {
        self.awaited_on(Shelf::Own).map(|at| at.chapter)
    }

    fn awaited_on(&self, shelf: Shelf) -> Option<Bookmark> {
        let at = self.awaited_page().or(self.document.guide.clone())?;
        (at.shelf == shelf && self.content.awaits(&at)).then_some(at)
    }

    pub fn lesson_read(&mut self, packed: &str, read: Result<Chapter, String>) {
        let failure = read.map(|lesson| self.content.adopt(lesson)).err();
        if failure.is_some() {
            self.document.guide.take_if(|at| at.chapter == packed);
        }
        let Some(at) = self.awaited_page().filter(|at| at.chapter == packed) else { return };
        self.awaited_link = None;
        match failure {
            Some(reason) => self.cannot_open(&reason),
            None => self.open_page(at),
        }
    }

    pub(super) fn awaited_page(&self) -> Option<Bookmark> {
        Bookmark::from_fragment(self.awaited_link.as_deref()?)
    }
}
