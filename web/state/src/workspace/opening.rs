//! The ways in which another document comes on show. Each saves the one before, and leaves it one
//! step back in the history.

use std::sync::Arc;

use gisel_messages::{RunLine, Setup, Shared};

use super::Workspace;
use crate::content::{Bookmark, Shelf};
use crate::document::{Document, with_plain_line_ends};
use crate::files::{File, Kind, head_with_run_line};
use crate::snapshot::Snapshot;
use crate::view::{Panel, View};
use crate::words::counted;

impl Workspace {
    /// The browser has gone back, forward or to another address.
    pub fn arrive(&mut self) {
        self.filing.entry_left();
        self.save();
        (self.awaited_link, self.alert) = (None, None);
        self.has_missed_course = false;
        if let Some(snapshot) = self.filing.open_entry() {
            return self.show_snapshot(snapshot);
        }
        let fragment = self.browser.fragment();
        let is_new_visit = self.is_starting() && self.browser.entry().is_none();
        match Bookmark::from_fragment(&fragment) {
            Some(at) if self.content.awaits(&at) => self.awaited_link = Some(fragment),
            Some(at) => self.open_page(at),
            None if fragment.len() > 1 => self.awaited_link = Some(fragment),
            None => match is_new_visit.then(|| self.filing.open_latest()).flatten() {
                Some(snapshot) => self.show_snapshot(snapshot),
                None => self.show_welcome(),
            },
        }
    }

    /// Goes to a link, an example or a page of a lesson.
    pub fn open_address(&mut self, fragment: &str) {
        self.save();
        self.filing.push_address(fragment);
        self.arrive();
    }

    pub fn awaited_link(&self) -> Option<&str> {
        self.awaited_link.as_deref().filter(|_| self.awaited_page().is_none())
    }

    /// Takes the engine's reading of a link, unless the user has typed or moved on since.
    pub fn link_read(&mut self, fragment: &str, read: Result<Shared, String>) {
        if self.awaited_link.take_if(|awaited| awaited == fragment).is_none() {
            return;
        }
        match read {
            Ok(Shared { setup, step, settings }) => {
                let view = View::with(&setup, step, &settings);
                self.save();
                self.filing.open_address();
                self.show(Document::own(setup), view);
            }
            Err(reason) => self.cannot_open(&reason),
        }
    }

    pub fn open_draft(&mut self, key: &str) {
        self.save();
        if self.filing.key() == Some(key) && self.filing.is_in_draft() {
            return;
        }
        if self.filing.drafts.read(key).is_none_or(|snapshot| snapshot.deleted) {
            return self.say("Another tab has deleted that draft.");
        }
        self.filing.push_copy();
        if let Some(snapshot) = self.filing.open_draft(key) {
            self.show_snapshot(snapshot);
        }
    }

    pub fn open_blank(&mut self) {
        self.look_at(Document::blank(), View::default());
    }

    /// Opens what the page made of the document: a rule's example, a cell of the legality grid, a
    /// reduced function. It goes to the step named `sought`.
    pub fn open_case(&mut self, setup: Setup, sought: Option<String>) {
        self.look_at(self.document.case(setup), View { sought, ..self.view.restarted() });
    }

    /// The reader's own attempt stays in its draft.
    pub fn open_solution(&mut self) {
        let Some(page) = self.document.guide.as_ref().and_then(|at| self.content.page(at)) else {
            return;
        };
        let (exercise, _) = page.scene.over(&Setup::default());
        let (setup, view) = page.solution.over(&exercise);
        self.look_at(self.document.solution(setup), view);
    }

    /// The user has pasted over most of the input. The editor holds `input` already, and can undo it.
    pub fn paste_over(&mut self, input: String) {
        let head = head_with_run_line(&input).map(String::from);
        // In a lesson it is another input for the same exercise.
        let (document, note) = match self.document.lesson() {
            Some(_) => {
                let setup = Setup { input, function: None, ..Setup::clone(&self.document.setup) };
                (self.document.edited(setup), None)
            }
            None => (self.document.with_input(input), self.document.note_on_rules()),
        };
        let has_nothing_to_keep = self.document.setup.input.trim().is_empty();
        self.take_paste(document, has_nothing_to_keep);
        self.view = self.view.restarted();
        self.awaited_run_line = head;
        note.inspect(|&note| self.say(note));
    }

    /// The user has pasted over most of the rules.
    pub fn paste_over_rules(&mut self, rules: String) {
        let has_nothing_to_keep = self.document.setup.rules.trim().is_empty();
        let setup = Setup { rules, ..Setup::clone(&self.document.setup) };
        self.take_paste(self.document.edited(setup), has_nothing_to_keep);
    }

    /// What was pasted over stays as the draft that it was.
    fn take_paste(&mut self, document: Document, has_nothing_to_keep: bool) {
        if has_nothing_to_keep {
            return self.take_edit(document);
        }
        self.save();
        (self.document, self.awaited_link) = (document, None);
        (self.view.values.may_pin, self.view.picked) = (false, None);
        self.start_draft();
    }

    /// The start of a pasted text whose RUN line the engine has yet to read. The run waits for that.
    pub fn awaited_run_line(&self) -> Option<&str> {
        self.awaited_run_line.as_deref()
    }

    pub fn run_line_read(&mut self, head: &str, run_line: Option<RunLine>) {
        if self.awaited_run_line.take_if(|awaited| awaited == head).is_some() {
            self.follow(run_line);
        }
    }

    fn follow(&mut self, run_line: Option<RunLine>) {
        let Some(RunLine { args, note }) = run_line else { return };
        if let Some(args) = args {
            self.take_edit(self.document.with_run_line(args));
        }
        self.say(note);
    }

    /// Rules go with each input, and each input becomes a draft. The first is left on show.
    pub fn open_files(&mut self, files: Vec<File>) {
        let [inputs, rules, links] = sorted(files);
        let is_link_alone = inputs.is_empty() && rules.is_empty();
        let (opened, left_out) = links.split_at(links.len().min(usize::from(is_link_alone)));
        if let [link] = opened {
            self.open_address(&link.fragment());
        } else if !is_link_alone {
            self.open_texts(inputs, rules);
        }
        if !left_out.is_empty() {
            let names: Vec<_> = left_out.iter().map(|file| file.name.as_str()).collect();
            let advice = "A saved link holds a whole document, so open it alone.";
            self.add_alert(&format!("Not opened: {}. {advice}", names.join(", ")));
        }
    }

    fn open_texts(&mut self, inputs: Vec<File>, rules: Vec<File>) {
        let mut base = self.document.clone();
        if !rules.is_empty() {
            let rules = rules.into_iter().map(|file| file.text).collect::<Vec<_>>().join("\n");
            base = base.edited(Setup { rules, ..Setup::clone(&base.setup) });
        }
        if inputs.is_empty() {
            base.guide = base.lesson();
            return self.open_as_draft(base, View { panel: Panel::Rules, ..View::default() });
        }
        let others = inputs.len() - 1;
        for File { text, run_line, .. } in inputs.into_iter().rev() {
            self.open_as_draft(base.with_input(text), View::default());
            self.message = None;
            self.follow(run_line);
        }
        base.note_on_rules().inspect(|&note| self.say(note));
        if others > 0 {
            self.say(format!("Drafts has {}.", counted(others, "more file")));
        }
    }

    fn open_as_draft(&mut self, document: Document, view: View) {
        self.save();
        self.show(document, view);
        self.start_draft();
    }

    /// Shows a document that has no address. It is saved only once it is edited.
    fn look_at(&mut self, document: Document, view: View) {
        self.save();
        self.filing.push_copy();
        self.show(document, view);
        self.save();
    }

    pub(super) fn open_page(&mut self, at: Bookmark) {
        match at.shelf {
            _ if self.content.page(&at).is_some() => {
                self.save();
                self.show_page(at);
            }
            Shelf::Own => self.cannot_open(&format!("the lesson has no page {}.", at.page + 1)),
            _ => self.cannot_open(&format!("no example or lesson was found at {}.", at.fragment())),
        }
    }

    pub(super) fn cannot_open(&mut self, reason: &str) {
        if self.is_starting() {
            self.show_welcome();
        }
        self.alert = Some(format!("The link could not be opened: {reason}"));
    }

    fn show_welcome(&mut self) {
        match self.content.welcome() {
            Some(at) => self.show_page(at),
            None => {
                self.filing.open_address();
                self.show(Document::blank(), View::default());
            }
        }
    }

    fn show_page(&mut self, at: Bookmark) {
        let Some(page) = self.content.page(&at) else { return };
        let (setup, view) = page.scene.over(&Setup::default());
        self.filing.open_address();
        self.show(Document::of_page(setup, at), view);
    }

    fn show_snapshot(&mut self, snapshot: Snapshot) {
        let (document, view) = snapshot.open();
        self.show(document, view);
        self.save();
    }

    fn show(&mut self, mut document: Document, view: View) {
        if [&document.setup.input, &document.setup.rules].iter().any(|it| it.contains('\r')) {
            let Setup { input, rules, .. } = Arc::make_mut(&mut document.setup);
            *input = with_plain_line_ends(std::mem::take(input));
            *rules = with_plain_line_ends(std::mem::take(rules));
        }
        (self.document, self.view) = (document, view);
        (self.awaited_link, self.awaited_run_line, self.alert) = (None, None, None);
        self.document_number += 1;
    }

    fn is_starting(&self) -> bool {
        self.document_number == 0 && self.filing.key().is_none()
    }
}

/// The inputs, the rules and the links.
fn sorted(files: Vec<File>) -> [Vec<File>; 3] {
    let (inputs, others): (_, Vec<_>) = files.into_iter().partition(|it| it.kind() == Kind::Input);
    let (rules, links) = others.into_iter().partition(|it| it.kind() == Kind::Rules);
    [inputs, rules, links]
}
