//! The user's work in the browser's storage, one key for each piece. Nothing here ever drops a
//! draft: what storage refuses is held in memory, and what the user deletes is only marked.

use std::sync::Arc;

use gisel_messages::Setup;

use crate::browser::Browser;
use crate::document::is_same_work;
use crate::snapshot::Snapshot;

const PREFIX: &str = "gisel-playground/draft/v2/";
/// These are read where they are, and move to the new prefix when they are next edited.
const PREFIX_V1: &str = "gisel-playground/draft/v1/";

pub struct Drafts {
    browser: Arc<dyn Browser>,
    unsaved: Vec<Unsaved>,
}

struct Unsaved {
    key: String,
    snapshot: Snapshot,
    /// When the older version in storage was saved, if there is one.
    replaces: Option<f64>,
}

impl Drafts {
    pub fn new(browser: Arc<dyn Browser>) -> Self {
        Self { browser, unsaved: Vec::new() }
    }

    pub fn read(&self, key: &str) -> Option<Snapshot> {
        match self.unsaved.iter().find(|it| it.key == key) {
            Some(unsaved) => Some(unsaved.snapshot.clone()),
            None => self.browser.read(key),
        }
    }

    /// Newest first, the deleted among them.
    pub fn all(&self) -> Vec<(String, Snapshot)> {
        let mut keys = self.browser.keys();
        keys.retain(|key| key.starts_with(PREFIX) || key.starts_with(PREFIX_V1));
        keys.retain(|key| !self.is_unsaved(key));
        keys.extend(self.unsaved.iter().map(|it| it.key.clone()));
        let mut all = Vec::new();
        for key in keys {
            let Some(snapshot) = self.read(&key) else { continue };
            let place = all.partition_point(|it: &(_, Snapshot)| it.1.saved > snapshot.saved);
            all.insert(place, (key, snapshot));
        }
        all
    }

    /// A draft that holds just this work.
    pub fn holding(&self, setup: &Setup) -> Option<String> {
        let is_twin = |it: &Snapshot| !it.deleted && is_same_work(&it.setup, setup);
        self.all().into_iter().find(|(_, snapshot)| is_twin(snapshot)).map(|(key, _)| key)
    }

    /// Returns its key.
    pub fn add(&mut self, snapshot: Snapshot) -> String {
        self.write(&self.new_key(), snapshot)
    }

    /// Returns the key that it has now.
    pub fn write(&mut self, key: &str, snapshot: Snapshot) -> String {
        let stored = self.browser.read(key).map(|it| it.saved);
        let held = self.unsaved.extract_if(.., |it| it.key == key).next();
        // While this version waited for room, another tab may have written its own.
        let is_taken = held.is_some_and(|held| held.replaces != stored);
        if is_taken {
            return self.add(snapshot);
        }
        let stores = |key: &str| snapshot.fits_in_storage() && self.browser.write(key, &snapshot);
        // One of version 1 stays where it is while there is no room for two copies.
        if let Some(moved) = key.starts_with(PREFIX_V1).then(|| self.new_key())
            && stores(&moved)
        {
            self.browser.remove(key);
            if self.browser.latest().as_deref() == Some(key) {
                self.browser.set_latest(&moved);
            }
            return moved;
        }
        if !stores(key) {
            self.unsaved.push(Unsaved { key: key.into(), snapshot, replaces: stored });
        }
        key.into()
    }

    /// Stores another view of the same work. That is worth no warning if it fails, and no migration.
    pub fn write_view(&mut self, key: &str, snapshot: Snapshot) {
        match self.unsaved.iter_mut().find(|it| it.key == key) {
            Some(unsaved) => unsaved.snapshot = snapshot,
            None => _ = key.starts_with(PREFIX) && self.browser.write(key, &snapshot),
        }
    }

    /// Returns the key that it has now.
    pub fn set_deleted(&mut self, key: &str, deleted: bool) -> Option<String> {
        let snapshot = self.read(key)?;
        Some(self.write(key, Snapshot { deleted, ..snapshot }))
    }

    /// Frees the room that the deleted drafts take, and gives it to those that were refused.
    pub fn erase_deleted(&mut self) {
        for (key, _) in self.all().into_iter().filter(|(_, snapshot)| snapshot.deleted) {
            self.unsaved.retain(|it| it.key != key);
            self.browser.remove(&key);
        }
        let refused = self.unsaved.iter().map(|it| (it.key.clone(), it.snapshot.clone()));
        for (key, snapshot) in refused.collect::<Vec<_>>() {
            self.write(&key, snapshot);
        }
    }

    pub fn is_unsaved(&self, key: &str) -> bool {
        self.unsaved.iter().any(|it| it.key == key)
    }

    pub fn unsaved_count(&self) -> usize {
        self.unsaved.iter().filter(|it| !it.snapshot.deleted).count()
    }

    fn new_key(&self) -> String {
        format!("{PREFIX}{}-{}", self.browser.now() as u64, self.browser.random())
    }
}
