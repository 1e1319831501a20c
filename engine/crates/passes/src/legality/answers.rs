//! What a table has said so far. A file's functions ask the same few questions again and again.

use std::cell::{Cell, RefCell};

use gisel_mir::config::{Release, Subtarget};
use rustc_hash::FxHashMap;

use super::{Action, Query, Table};

/// A hunt asks about ever more types.
const MOST_KEPT: usize = 2000;

thread_local! {
    static OF_LAST_FUNCTION: Cell<Option<Answers>> = const { Cell::new(None) };
}

pub struct Answers {
    /// What decides them. `None` with a user's chains, which are asked anew for each function.
    source: Option<(Subtarget, Release)>,
    actions: RefCell<FxHashMap<Query, Action>>,
}

impl Answers {
    /// Goes on from those that were last [kept](Self::keep), if the same table gave them.
    pub fn of(table: &Table) -> Self {
        let source = table.chains.is_none().then_some((table.subtarget, table.release));
        let kept = OF_LAST_FUNCTION.take().filter(|it| it.source == source);
        kept.unwrap_or(Self { source, actions: RefCell::default() })
    }

    pub fn keep(self) {
        if self.source.is_some() && self.actions.borrow().len() < MOST_KEPT {
            OF_LAST_FUNCTION.set(Some(self));
        }
    }

    #[inline]
    pub(super) fn get(&self, query: &Query) -> Option<Action> {
        self.actions.borrow().get(query).copied()
    }

    pub(super) fn insert(&self, query: Query, action: Action) {
        self.actions.borrow_mut().insert(query, action);
    }
}
