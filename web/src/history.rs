//! Where the work on show belongs: the address, the browser's history and the visitor's drafts.
//!
//! An entry of the history is a link, a page of the content, or a draft whose key is the entry's
//! state. The first edit after opening anything adds an entry, so Back returns to what was opened.

use std::time::Duration;

use gisel_messages::Setup;
use js_sys::Date;
use leptos::ev;
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::JsValue;

use crate::app::{App, Stage, State, Tab};
use crate::browser;
use crate::content::Bookmark;
use crate::drafts::{Draft, Drafts};

const SAVE_DELAY: Duration = Duration::from_millis(300);

#[derive(Default)]
pub struct Keeper {
    pub drafts: StoredValue<Drafts>,
    /// Whether storage has refused the work on show.
    pub is_unsaved: RwSignal<bool>,
    key: StoredValue<Option<String>>,
    pending_save: StoredValue<Option<TimeoutHandle>>,
    /// Counts moves through the history, so that an answer for earlier work can be dropped.
    moves: StoredValue<u32>,
}

pub fn start(app: App) {
    app.open_address(true);
    window_event_listener(ev::popstate, move |_| app.open_address(false));
    window_event_listener(ev::pagehide, move |_| app.save_now());
    window_event_listener(ev::beforeunload, move |event| {
        app.save_now();
        if app.keeper.drafts.read_value().has_unsaved() {
            event.prevent_default();
        }
    });
    // Stepping alone is saved only on leaving, since writing a draft would get in its way.
    window_event_listener(ev::visibilitychange, move |_| app.save_now());
}

impl State {
    pub fn open_page(&'static self, at: Bookmark) {
        self.open_fragment(&self.content.fragment(at));
    }

    pub fn open_fragment(&'static self, fragment: &str) {
        self.save_now();
        push(None, fragment);
        self.open_address(false);
    }

    pub fn open_draft(&'static self, key: &str) {
        self.save_now();
        push(Some(key), "");
        self.open_address(false);
    }

    /// Deleting the draft on show leaves its text there, to be saved again if it is edited.
    pub fn delete_draft(&self, key: &str) {
        self.keeper.key.write_value().take_if(|own| own == key);
        self.keeper.drafts.write_value().remove(key);
    }

    /// Starts a new draft, and leaves the old work one step back in the history.
    pub fn open_new(&'static self, setup: Setup) {
        self.leave();
        self.guide.set(None);
        self.view.set(Stage::Diff);
        self.load(setup, 1);
        self.mark_edited();
    }

    /// Puts a link to the work on show in the address bar.
    pub fn show_link(&'static self, fragment: &str) {
        self.save_now();
        if browser::fragment() != fragment {
            push(None, fragment);
        }
    }

    pub fn mark_edited(&'static self) {
        let key = self.keeper.key.write_value().get_or_insert_with(Drafts::new_key).clone();
        if entry_key().as_ref() != Some(&key) {
            let lesson = self.guide.get_untracked().filter(|at| at.is_lesson);
            push(Some(&key), &lesson.map(|at| self.content.fragment(at)).unwrap_or_default());
        }
        self.save_soon();
    }

    /// Saves the work on show, so that the next edit starts another draft.
    pub fn leave(&'static self) {
        self.save_now();
        self.keeper.key.set_value(None);
        self.keeper.is_unsaved.set(false);
        *self.keeper.moves.write_value() += 1;
    }

    fn open_address(&'static self, is_first: bool) {
        self.leave();
        self.alert.set(None);
        let fragment = browser::fragment();
        let page = self.content.find(&fragment);
        self.guide.set(page);
        if entry_key().is_some_and(|key| self.restore(key)) {
            return;
        }
        match page {
            Some(page) => self.show_page(page),
            None if fragment.len() <= 1 => self.show_home(is_first),
            None => spawn_local(self.open_link(fragment, is_first)),
        }
    }

    /// `None` if other work has been opened by the time that the answer comes.
    pub async fn unless_left<T>(&self, answer: impl Future<Output = Option<T>>) -> Option<T> {
        let moves = self.keeper.moves.get_value();
        answer.await.filter(|_| moves == self.keeper.moves.get_value())
    }

    async fn open_link(&'static self, fragment: String, is_first: bool) {
        let link = self.unless_left(self.engine.read_link(fragment)).await;
        // Text that was typed while the link was being read stays. Back returns to the link.
        match link.filter(|_| self.keeper.key.read_value().is_none()) {
            Some(Ok((setup, step))) => {
                self.tab.set(if setup.rules.is_empty() { Tab::Input } else { Tab::Rules });
                self.view.set(Stage::Diff);
                self.load(setup, step);
            }
            Some(Err(reason)) => {
                if is_first {
                    self.show_page(Bookmark::default());
                }
                self.alert.set(Some(format!("The link could not be opened: {reason}")));
            }
            None => {}
        }
    }

    /// A new visit resumes the latest draft. Going back to the start shows the first example again.
    fn show_home(&'static self, is_first: bool) {
        let drafts =
            (is_first && !browser::is_embedded()).then(|| self.keeper.drafts.read_value().list());
        match drafts.into_iter().flatten().next() {
            Some((key, _)) if self.restore(key.clone()) => replace_key(&key),
            _ => self.show_page(Bookmark::default()),
        }
    }

    fn show_page(&'static self, at: Bookmark) {
        if let Some(page) = self.content.page(at) {
            self.guide.set(Some(at));
            self.stage(&page.scene, Setup::default());
        }
    }

    fn restore(&'static self, key: String) -> bool {
        let Some(draft) = self.keeper.drafts.write_value().open(&key) else { return false };
        if draft.setup.rules.is_empty() && self.tab.get_untracked() == Tab::Rules {
            self.tab.set(Tab::Input);
        }
        self.load(draft.setup, draft.step);
        self.keeper.key.set_value(Some(key));
        true
    }

    fn save_soon(&'static self) {
        if self.keeper.pending_save.read_value().is_none() {
            let timer = set_timeout_with_handle(move || self.save_now(), SAVE_DELAY);
            self.keeper.pending_save.set_value(timer.ok());
        }
    }

    fn save_now(&self) {
        self.keeper.pending_save.write_value().take().inspect(|timer| timer.clear());
        let Some(old_key) = self.keeper.key.get_value() else { return };
        let (setup, step) = (self.setup.get_untracked(), self.wanted_step.get_untracked());
        let draft = Draft { setup, step, saved: Date::now() };
        let (key, is_stored) = self.keeper.drafts.write_value().save(old_key.clone(), draft);
        if key != old_key && entry_key() == Some(old_key) {
            replace_key(&key);
        }
        self.keeper.key.set_value(Some(key));
        self.keeper.is_unsaved.set(!is_stored);
    }
}

fn entry_key() -> Option<String> {
    window().history().ok()?.state().ok()?.as_string()
}

fn push(key: Option<&str>, fragment: &str) {
    let url = format!("{}{fragment}", browser::base_url());
    _ = window()
        .history()
        .and_then(|it| it.push_state_with_url(&JsValue::from(key), "", Some(&url)));
}

fn replace_key(key: &str) {
    _ = window().history().and_then(|history| history.replace_state(&key.into(), ""));
}
