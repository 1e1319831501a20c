//! One tab's state, and the changes that the user and the engine make to it.

mod course;
mod opening;

use std::sync::Arc;

use gisel_messages::{Focus, Pick, RunReport, Scope, Setup, Shared};

use crate::browser::Browser;
use crate::content::Content;
use crate::document::Document;
use crate::filing::Filing;
use crate::listing::{self, DraftRow};
use crate::run::Run;
use crate::snapshot::Snapshot;
use crate::view::{Stage, View};

pub struct Workspace {
    document: Document,
    run: Run,
    view: View,

    browser: Arc<dyn Browser>,
    content: &'static Content,
    filing: Filing,
    /// Counts the documents that have been opened. The editors start afresh when it changes.
    document_number: u32,
    /// Counts the runs that gave steps.
    run_number: u32,
    /// A link that only the engine can read. What was on show stays until it has.
    awaited_link: Option<String>,
    awaited_run_line: Option<String>,
    /// The lessons could not be downloaded, and are not asked for again until the address changes.
    has_missed_course: bool,
    has_unsaved_edit: bool,
    alert: Option<String>,
    message: Option<String>,
}

impl Workspace {
    /// Shows what the tab's address and history say, or else resumes the latest draft.
    pub fn start(browser: Arc<dyn Browser>, content: &'static Content) -> Self {
        let mut workspace = Self {
            document: Document::default(),
            run: Run::default(),
            view: View::default(),
            filing: Filing::new(browser.clone()),
            browser,
            content,
            document_number: 0,
            run_number: 0,
            awaited_link: None,
            awaited_run_line: None,
            has_missed_course: false,
            has_unsaved_edit: false,
            alert: None,
            message: None,
        };
        workspace.arrive();
        workspace
    }

    pub fn document(&self) -> &Document {
        &self.document
    }

    pub fn document_number(&self) -> u32 {
        self.document_number
    }

    pub fn run(&self) -> &Run {
        &self.run
    }

    pub fn view(&self) -> &View {
        &self.view
    }

    pub fn view_mut(&mut self) -> &mut View {
        &mut self.view
    }

    /// The step to show, which the run has.
    pub fn step(&self) -> usize {
        self.view.step.min(self.run.step_count())
    }

    /// Whether the engine has answered for the document as it stands.
    pub fn is_settled(&self) -> bool {
        let is_answered = self.run.answered.as_ref() == Some(&self.document.setup);
        let is_waiting = self.awaited_link.is_some() || self.awaited_run_line.is_some();
        is_answered && self.run.document == self.document_number && !is_waiting
    }

    /// The document's number and setup, unless what is to run has yet to be read.
    pub fn to_run(&self) -> Option<(u32, Arc<Setup>)> {
        let has_nothing = self.awaited_link.is_some() && self.document_number == 0;
        let is_ready = !has_nothing && self.awaited_run_line.is_none();
        is_ready.then(|| (self.document_number, self.document.setup.clone()))
    }

    pub fn go_to(&mut self, step: usize) {
        self.view.step = self.step();
        self.view.go_to(step.min(self.run.step_count()));
    }

    /// Shows all that a pass changed. One that has not run changes nothing.
    pub fn go_to_pass(&mut self, name: &str) {
        if let Some((_, first_step)) = self.run.find_pass(name) {
            self.go_to(first_step);
            (self.view.pass, self.view.stage) = (Some(name.into()), Stage::Diff);
        }
    }

    /// What the right pane is to list.
    pub fn focus(&self) -> Focus {
        let View { half, reach, picked, stage, .. } = self.view;
        let scope = match self.view.pass.as_ref().and_then(|name| self.run.find_pass(name)) {
            _ if stage == Stage::Assembly => Scope::Assembly,
            Some((index, _)) if stage == Stage::Diff => Scope::Pass(index),
            _ => Scope::Step,
        };
        Focus { step: self.step(), scope, half, picked, reach }
    }

    pub fn move_by(&mut self, steps: isize) {
        // A whole pass stands just before its first step.
        if let Some((_, first)) = self.view.pass.as_ref().and_then(|name| self.run.find_pass(name))
        {
            return self.go_to(first.saturating_add_signed(steps - isize::from(steps > 0)));
        }
        self.go_to(self.step().saturating_add_signed(steps));
    }

    /// A change that the user made. The first one to anything that was only being looked at starts
    /// a draft, so that Back returns to what was opened.
    pub fn edit(&mut self, change: impl FnOnce(&mut Setup)) {
        let mut setup = Setup::clone(&self.document.setup);
        change(&mut setup);
        if setup != *self.document.setup {
            let mut edited = self.document.edited(setup);
            edited.guide.take_if(|at| !self.content.is_still_about(at, &edited.setup.input));
            self.take_edit(edited);
        }
    }

    fn take_edit(&mut self, edited: Document) {
        let is_new_draft = self.filing.key().is_none();
        if is_new_draft {
            self.save();
        }
        // Another run numbers its instructions anew, and another text its lines.
        let is_same_text = edited.setup.input == self.document.setup.input;
        self.view.picked.take_if(|pick| !(is_same_text && matches!(pick, Pick::SourceLine(_))));
        (self.document, self.awaited_link) = (edited, None);
        self.view.values.may_pin = false;
        self.filing.set_link(None);
        self.has_unsaved_edit = true;
        if is_new_draft {
            self.start_draft();
        } else if !self.filing.is_in_draft() {
            self.filing.claim_entry();
            self.save();
        }
    }

    /// Looking at another function is no edit.
    pub fn pick_function(&mut self, name: String) {
        Arc::make_mut(&mut self.document.setup).function = Some(name);
        self.view =
            View { stage: self.view.stage, rival: self.view.rival, ..self.view.restarted() };
    }

    pub fn close_guide(&mut self) {
        self.document.guide = None;
    }

    /// Takes the engine's answer for `setup`, which was document `number`. `None` if it stopped.
    pub fn ran(&mut self, number: u32, setup: Arc<Setup>, report: Option<RunReport>) {
        if number != self.run.document {
            self.run = Run { document: number, ..Run::default() };
        }
        let Some(report) = report else {
            (self.run.answered, self.run.is_stale) = (Some(setup), true);
            return;
        };
        let is_latest = number == self.document_number && setup == self.document.setup;
        let was_picked = setup.function.as_ref() == Some(&self.run.function);
        if let Some(renamed) = self.run.successor(&report.functions).filter(|_| was_picked) {
            // The engine fell back on the first function. It is asked again for the right one.
            if is_latest {
                Arc::make_mut(&mut self.document.setup).function = Some(renamed.clone());
                self.run.function = renamed.clone();
                self.run.functions = report.functions.into();
            }
            return;
        }
        self.run_number += 1;
        self.run.answered = Some(setup.clone());
        self.run.take_in(self.run_number, setup, report);
        if let Some(name) = self.view.sought.take_if(|_| is_latest && !self.run.is_stale) {
            self.view.step = self.run.find(&name).unwrap_or(usize::MAX);
        }
        if is_latest && self.view.step == usize::MAX && !self.run.is_stale {
            self.view.step = self.step();
        }
    }

    /// Whether an edit waits for [`Self::save`].
    pub fn has_unsaved_edit(&self) -> bool {
        self.has_unsaved_edit
    }

    pub fn save(&mut self) {
        self.has_unsaved_edit = false;
        self.filing.save(self.snapshot());
        if self.filing.take_has_parted() {
            self.say(
                "Another tab changed this draft, so this tab's version is now a draft of its own.",
            );
        }
    }

    /// Another tab has written to storage.
    pub fn storage_changed(&mut self) {
        if self.filing.is_overtaken() {
            self.save();
        }
    }

    /// All that is on show, for a link.
    pub fn shared(&self) -> Shared {
        let setup = Setup::clone(&self.document.setup);
        Shared { setup, step: self.step(), settings: self.view.settings() }
    }

    /// Puts a link to what is on show in the address bar.
    pub fn show_link(&mut self, fragment: String) {
        self.filing.claim_entry();
        self.filing.set_link(Some(fragment));
        self.save();
    }

    /// Newest first.
    pub fn drafts(&self) -> Vec<DraftRow> {
        listing::rows(&self.filing.drafts, self.filing.key())
    }

    /// Whether storage has refused the draft on show.
    pub fn is_refused(&self) -> bool {
        self.filing.key().is_some_and(|key| self.filing.drafts.is_unsaved(key))
    }

    /// How many drafts storage has refused. They last only as long as the tab.
    pub fn refused_count(&self) -> usize {
        self.filing.drafts.unsaved_count()
    }

    /// Deletes a draft or brings it back, and returns the key that it has now.
    pub fn set_draft_deleted(&mut self, key: &str, deleted: bool) -> Option<String> {
        let is_on_show = self.filing.key() == Some(key);
        self.save();
        let key = self.filing.key().filter(|_| is_on_show).unwrap_or(key).to_owned();
        if is_on_show {
            self.filing.close_draft();
        }
        self.filing.drafts.set_deleted(&key, deleted)
    }

    pub fn erase_deleted_drafts(&mut self) {
        self.filing.drafts.erase_deleted();
        self.save();
    }

    /// What has gone wrong. It stays until it is dismissed, or another document is opened.
    pub fn alert(&self) -> Option<&str> {
        self.alert.as_deref()
    }

    pub fn add_alert(&mut self, alert: &str) {
        append(&mut self.alert, alert);
    }

    pub fn dismiss_alert(&mut self) {
        self.alert = None;
    }

    /// Something to say in passing.
    pub fn say(&mut self, message: impl AsRef<str>) {
        append(&mut self.message, message.as_ref());
    }

    pub fn take_message(&mut self) -> Option<String> {
        self.message.take()
    }

    fn start_draft(&mut self) {
        let mut snapshot = self.snapshot();
        snapshot.guide = self.document.lesson();
        self.filing.push_draft(snapshot);
        self.save();
    }

    fn snapshot(&self) -> Snapshot {
        Snapshot::of(&self.document, &self.view)
    }
}

fn append(sentences: &mut Option<String>, sentence: &str) {
    let earlier = sentences.take().map(|earlier| earlier + " ");
    *sentences = Some(earlier.unwrap_or_default() + sentence);
}
