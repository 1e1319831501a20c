//! The visitor's own work, kept in `localStorage`.
//!
//! Each piece of work has a key of its own, so opening a link or an example overwrites nothing. A
//! tab writes to a key only while it holds what that tab last saw there, and takes a new key
//! otherwise, so two tabs never overwrite each other either.

use gisel_messages::Setup;
use js_sys::{Date, JSON, Math};
use leptos::prelude::window;
use serde::{Deserialize, Serialize};
use web_sys::Storage;

/// A later format takes another prefix, and still reads this one. `tests/browser/samples` keeps one.
const PREFIX: &str = "gisel-playground/draft/v1/";
const MOST_KEPT: usize = 40;

#[derive(Clone, Serialize, Deserialize)]
pub struct Draft {
    pub setup: Setup,
    pub step: usize,
    /// Milliseconds since 1970.
    pub saved: f64,
}

#[derive(Default)]
pub struct Drafts {
    /// What this tab last read or wrote under each key. It stands in for storage that refuses it.
    seen: Vec<Seen>,
}

struct Seen {
    key: String,
    draft: Draft,
    stored: Option<String>,
    /// Whether storage has an older version, or none.
    is_unsaved: bool,
}

impl Drafts {
    pub fn new_key() -> String {
        format!("{PREFIX}{}-{}", Date::now() as u64, (Math::random() * 1e9) as u64)
    }

    pub fn open(&mut self, key: &str) -> Option<Draft> {
        if let Some(seen) = self.seen.iter().find(|seen| seen.key == key) {
            return Some(seen.draft.clone());
        }
        let stored = read(key)?;
        let draft = parse(&stored)?;
        self.seen.push(Seen {
            key: key.into(),
            draft: draft.clone(),
            stored: Some(stored),
            is_unsaved: false,
        });
        Some(draft)
    }

    /// Returns the key that it has now, and whether storage took it.
    pub fn save(&mut self, key: String, draft: Draft) -> (String, bool) {
        let index = self.seen.iter().position(|seen| seen.key == key);
        let seen = index.map(|index| &self.seen[index]);
        let expected = seen.and_then(|seen| seen.stored.as_ref());
        let is_taken = read(&key).is_some_and(|stored| Some(&stored) != expected);
        // Another step alone is not worth a second copy.
        if let Some(seen) = seen.filter(|it| !it.is_unsaved && it.draft.setup == draft.setup)
            && (is_taken || seen.draft.step == draft.step)
        {
            return (key, true);
        }
        let last_stored = index.and_then(|index| self.seen.remove(index).stored);
        let key = if is_taken { Self::new_key() } else { key };
        let written = write(&key, &draft);
        let is_stored = written.is_some();
        if is_stored && (is_taken || index.is_none()) {
            all_stored().iter().skip(MOST_KEPT).for_each(|(old, _)| self.remove(old));
        }
        self.seen.push(Seen {
            key: key.clone(),
            draft,
            stored: written.or(last_stored),
            is_unsaved: !is_stored,
        });
        (key, is_stored)
    }

    pub fn has_unsaved(&self) -> bool {
        self.seen.iter().any(|seen| seen.is_unsaved)
    }

    pub fn remove(&mut self, key: &str) {
        self.seen.retain(|seen| seen.key != key);
        storage().map(|storage| storage.remove_item(key));
    }

    /// Newest first.
    pub fn list(&self) -> Vec<(String, Draft)> {
        let mut all = all_stored();
        all.retain(|(key, _)| self.seen.iter().all(|seen| seen.key != *key));
        all.extend(self.seen.iter().map(|seen| (seen.key.clone(), seen.draft.clone())));
        newest_first(all)
    }
}

fn all_stored() -> Vec<(String, Draft)> {
    let Some(storage) = storage() else { return Vec::new() };
    let keys = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?);
    let keys = keys.filter(|key| key.starts_with(PREFIX));
    newest_first(keys.filter_map(|key| Some((key.clone(), parse(&read(&key)?)?))).collect())
}

fn newest_first(mut drafts: Vec<(String, Draft)>) -> Vec<(String, Draft)> {
    drafts.sort_unstable_by(|a, b| b.1.saved.total_cmp(&a.1.saved));
    drafts
}

fn storage() -> Option<Storage> {
    window().local_storage().ok()?
}

fn read(key: &str) -> Option<String> {
    storage()?.get_item(key).ok()?
}

fn write(key: &str, draft: &Draft) -> Option<String> {
    // No browser has room for more, and finding that out would hold up typing.
    const MOST_BYTES: usize = 2 << 20;
    let storage = storage().filter(|_| draft.setup.input.len() <= MOST_BYTES)?;
    let json = JSON::stringify(&serde_wasm_bindgen::to_value(draft).ok()?).ok()?.as_string()?;
    storage.set_item(key, &json).ok().map(|()| json)
}

fn parse(json: &str) -> Option<Draft> {
    serde_wasm_bindgen::from_value(JSON::parse(json).ok()?).ok()
}
