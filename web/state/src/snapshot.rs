//! A document and its view as they are stored: in a draft, or in an entry of the history.

use std::sync::Arc;

use gisel_messages::{Settings, Setup};
use serde::{Deserialize, Serialize};

use crate::content::Bookmark;
use crate::document::{Document, Lent};
use crate::view::View;

/// No browser has room for more, and finding that out would hold up typing.
const MOST_BYTES: usize = 2 << 20;

/// Version 1 had only `setup`, `step` and `saved`. The defaults give it its meaning.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub setup: Setup,
    pub step: usize,
    /// When its text or options last changed, in milliseconds since 1970.
    pub saved: f64,
    #[serde(default)]
    pub(crate) view: Settings,
    #[serde(default)]
    pub(crate) guide: Option<Bookmark>,
    #[serde(default)]
    pub(crate) lent: Lent,
    /// The tab that wrote it.
    #[serde(default)]
    pub(crate) writer: u32,
    #[serde(default)]
    pub(crate) deleted: bool,
}

impl Snapshot {
    pub(crate) fn of(document: &Document, view: &View) -> Self {
        Self {
            setup: Setup::clone(&document.setup),
            step: view.step,
            saved: 0.0,
            view: view.settings(),
            guide: document.guide.clone(),
            lent: document.lent.clone(),
            writer: 0,
            deleted: false,
        }
    }

    pub(crate) fn open(self) -> (Document, View) {
        let view = View::with(&self.setup, self.step, &self.view);
        (Document { setup: Arc::new(self.setup), lent: self.lent, guide: self.guide }, view)
    }

    pub(crate) fn fits_in_storage(&self) -> bool {
        self.setup.input.len() + self.setup.rules.len() <= MOST_BYTES
    }
}
