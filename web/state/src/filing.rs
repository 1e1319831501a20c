//! Where the document on show belongs: in which draft, if any, and in which entry of the history.
//!
//! A tab writes over a draft only while storage holds what that tab last saw there. Otherwise its
//! version becomes a draft of its own, so no tab loses what it shows to another.

use std::sync::Arc;

use gisel_messages::Setup;

use crate::browser::{Browser, HistoryEntry};
use crate::content::Bookmark;
use crate::document::is_same_work;
use crate::drafts::Drafts;
use crate::snapshot::Snapshot;

pub struct Filing {
    browser: Arc<dyn Browser>,
    tab: u32,
    pub drafts: Drafts,
    open: Option<OpenDraft>,
    entry: EntryHolds,
    /// A link to the document, which stays in the address bar until the next edit.
    link: Option<String>,
    /// Whether the last save found that another tab had changed the draft.
    has_parted: bool,
}

struct OpenDraft {
    key: String,
    /// The draft as this tab last read or wrote it.
    seen: Setup,
    saved: f64,
}

/// What the current entry of the history has to do with the document on show.
#[derive(Clone, Copy, PartialEq)]
enum EntryHolds {
    /// Something else, such as a link that has yet to be read.
    Another,
    Address,
    Copy,
}

impl Filing {
    pub fn new(browser: Arc<dyn Browser>) -> Self {
        let known = browser.entry().map(|entry| entry.tab).filter(|&tab| tab != 0);
        Self {
            tab: known.unwrap_or_else(|| browser.random().max(1)),
            drafts: Drafts::new(browser.clone()),
            browser,
            open: None,
            entry: EntryHolds::Another,
            link: None,
            has_parted: false,
        }
    }

    pub fn key(&self) -> Option<&str> {
        self.open.as_ref().map(|open| open.key.as_str())
    }

    /// Whether an edit has a draft to go to, with an entry of the history for it.
    pub fn is_in_draft(&self) -> bool {
        self.open.is_some() && self.entry == EntryHolds::Copy
    }

    pub fn take_has_parted(&mut self) -> bool {
        std::mem::take(&mut self.has_parted)
    }

    /// The browser has moved to another entry.
    pub fn entry_left(&mut self) {
        self.entry = EntryHolds::Another;
    }

    /// What the current entry shows, unless it leaves that to its address.
    pub fn open_entry(&mut self) -> Option<Snapshot> {
        let HistoryEntry { draft, is_unsaved, copy, .. } = self.browser.entry()?;
        let stored = draft.as_ref().and_then(|key| self.drafts.read(key));
        let is_draft = stored.as_ref().map_or(is_unsaved, |stored| !stored.deleted);
        // This tab may have gone on with the draft since, in another entry.
        let is_continued = |stored: &Snapshot| {
            copy.as_ref().is_none_or(|copy| stored.writer == self.tab && stored.saved >= copy.saved)
        };
        let snapshot = stored.filter(|it| !it.deleted && is_continued(it)).or(copy)?;
        self.hold(draft.filter(|_| is_draft), &snapshot);
        self.link = Some(self.browser.fragment()).filter(|it| it.starts_with("#v"));
        Some(snapshot)
    }

    /// Opens a draft in the current entry.
    pub fn open_draft(&mut self, key: &str) -> Option<Snapshot> {
        let snapshot = self.drafts.read(key).filter(|snapshot| !snapshot.deleted)?;
        self.hold(Some(key.into()), &snapshot);
        Some(snapshot)
    }

    /// Opens the draft that was last opened or edited, or else the newest.
    pub fn open_latest(&mut self) -> Option<Snapshot> {
        self.browser.latest().and_then(|key| self.open_draft(&key)).or_else(|| {
            let (key, _) = self.drafts.all().into_iter().find(|(_, it)| !it.deleted)?;
            self.open_draft(&key)
        })
    }

    /// The document on show is now what the current entry's address gives.
    pub fn open_address(&mut self) {
        (self.open, self.entry, self.link) = (None, EntryHolds::Address, None);
        self.browser.replace(&self.browser.fragment(), &self.blank_entry());
    }

    /// Adds an entry that has only an address.
    pub fn push_address(&mut self, fragment: &str) {
        self.browser.push(fragment, &self.blank_entry());
        self.entry = EntryHolds::Another;
    }

    /// Adds an entry for a document that is only being looked at. The next save fills it.
    pub fn push_copy(&mut self) {
        self.browser.push("", &self.blank_entry());
        (self.open, self.entry, self.link) = (None, EntryHolds::Copy, None);
    }

    /// Adds an entry for a new draft.
    pub fn push_draft(&mut self, snapshot: Snapshot) {
        self.push_copy();
        let snapshot = self.stamped(snapshot, self.browser.now());
        let key = self.drafts.add(snapshot.clone());
        self.hold(Some(key), &snapshot);
    }

    /// Makes sure that the next save has an entry of the history to write to.
    pub fn claim_entry(&mut self) {
        if self.entry == EntryHolds::Another {
            self.browser.push("", &self.blank_entry());
        }
        self.entry = EntryHolds::Copy;
    }

    pub fn set_link(&mut self, fragment: Option<String>) {
        self.link = fragment;
    }

    /// The draft on show has been deleted. Its text stays until the user leaves or edits it.
    pub fn close_draft(&mut self) {
        self.open = None;
        if self.entry == EntryHolds::Copy {
            self.browser.replace("", &self.blank_entry());
            self.entry = EntryHolds::Address;
        }
    }

    /// Whether another tab has changed or deleted the draft on show.
    pub fn is_overtaken(&self) -> bool {
        self.open.as_ref().is_some_and(|open| {
            let stored = self.drafts.read(&open.key);
            stored.is_none_or(|it| it.deleted || !is_same_work(&it.setup, &open.seen))
        })
    }

    /// Writes the document on show to its draft and its entry, where it has them.
    pub fn save(&mut self, mut snapshot: Snapshot) {
        if let Some(open) = self.open.take() {
            snapshot.guide.take_if(|guide| !guide.is_lesson());
            self.open = self.save_draft(open, &snapshot);
        }
        if self.entry == EntryHolds::Copy {
            self.save_entry(snapshot);
        }
    }

    fn save_draft(&mut self, open: OpenDraft, snapshot: &Snapshot) -> Option<OpenDraft> {
        let is_edited = !is_same_work(&open.seen, &snapshot.setup);
        let saved = if is_edited { self.browser.now() } else { open.saved };
        let own = self.stamped(snapshot.clone(), saved);
        let key = match self.drafts.read(&open.key) {
            Some(stored) if stored.deleted && !is_edited => return None,
            Some(stored) if !stored.deleted && is_same_work(&stored.setup, &open.seen) => {
                if is_edited {
                    self.drafts.write(&open.key, own)
                } else {
                    if own != (Snapshot { writer: self.tab, saved, ..stored }) {
                        self.drafts.write_view(&open.key, own);
                    }
                    open.key
                }
            }
            stored => {
                self.has_parted = stored.is_some_and(|it| it.writer != self.tab && !it.deleted);
                self.drafts.holding(&own.setup).unwrap_or_else(|| self.drafts.add(own))
            }
        };
        if is_edited {
            self.browser.set_latest(&key);
        }
        Some(OpenDraft { key, seen: snapshot.setup.clone(), saved })
    }

    fn save_entry(&self, snapshot: Snapshot) {
        let lesson = snapshot.guide.as_ref().filter(|guide| guide.is_lesson());
        let fragment = self.link.clone().or(lesson.map(Bookmark::fragment)).unwrap_or_default();
        let saved = self.open.as_ref().map_or(0.0, |open| open.saved);
        let entry = HistoryEntry {
            tab: self.tab,
            draft: self.key().map(String::from),
            is_unsaved: self.key().is_some_and(|key| self.drafts.is_unsaved(key)),
            copy: snapshot.fits_in_storage().then(|| self.stamped(snapshot, saved)),
        };
        self.browser.replace(&fragment, &entry);
    }

    fn hold(&mut self, key: Option<String>, snapshot: &Snapshot) {
        key.as_ref().inspect(|key| self.browser.set_latest(key));
        let (seen, saved) = (snapshot.setup.clone(), snapshot.saved);
        self.open = key.map(|key| OpenDraft { key, seen, saved });
        (self.entry, self.link) = (EntryHolds::Copy, None);
    }

    fn stamped(&self, snapshot: Snapshot, saved: f64) -> Snapshot {
        Snapshot { saved, writer: self.tab, ..snapshot }
    }

    fn blank_entry(&self) -> HistoryEntry {
        HistoryEntry { tab: self.tab, ..HistoryEntry::default() }
    }
}
