//! What the state needs of a browser. Tests stand in for one.

use serde::{Deserialize, Serialize};

use crate::snapshot::Snapshot;

pub trait Browser: Send + Sync {
    /// The keys in the storage that all tabs share.
    fn keys(&self) -> Vec<String>;
    fn read(&self, key: &str) -> Option<Snapshot>;
    /// Whether storage took it.
    fn write(&self, key: &str, snapshot: &Snapshot) -> bool;
    fn remove(&self, key: &str);
    /// The key of the draft that was last opened or edited, in any tab.
    fn latest(&self) -> Option<String>;
    fn set_latest(&self, key: &str);
    /// The names of the lessons whose exercise has been done.
    fn solved_lessons(&self) -> Vec<String>;
    fn set_solved_lessons(&self, names: &[String]);

    /// The address's fragment with its `#`, or empty.
    fn fragment(&self) -> String;
    /// What was put in the current entry of the tab's history.
    fn entry(&self) -> Option<HistoryEntry>;
    fn push(&self, fragment: &str, entry: &HistoryEntry);
    fn replace(&self, fragment: &str, entry: &HistoryEntry);

    /// Milliseconds since 1970.
    fn now(&self) -> f64;
    fn random(&self) -> u32;
}

/// An entry of a tab's history. With neither a draft nor a copy, its address says what it shows.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct HistoryEntry {
    /// Tells this tab from the others, across reloads.
    pub tab: u32,
    /// The key of the draft that it shows.
    pub draft: Option<String>,
    /// Whether storage has refused that draft.
    pub is_unsaved: bool,
    /// What it shows. Other tabs can change a draft, but not this.
    pub copy: Option<Snapshot>,
}
