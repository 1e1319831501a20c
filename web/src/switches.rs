//! Which rules are off, and switching them. Only the engine knows what a group or a range holds.

use std::sync::Arc;

use gisel_messages::Setup;
use leptos::prelude::*;

use crate::asking::{answers, follow};
use crate::client::Client;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct Switches {
    pub disabled: Signal<Vec<String>>,
    waiting: RwSignal<Vec<(Vec<String>, bool)>>,
}

impl Switches {
    /// The engine is asked only while `is_wanted`.
    pub fn new(
        rules_and_options: Signal<Arc<Setup>>,
        is_wanted: Signal<bool>,
        engine: Client,
        act: Actions,
    ) -> Self {
        let question = move || is_wanted.get().then(|| rules_and_options.get());
        let disabled = answers(question, move |setup| engine.disabled_rules(Setup::clone(&setup)));
        let waiting = RwSignal::new(Vec::new());
        // One after another, since each switch starts from the options that the last one left.
        let apply = move |()| async move {
            let batch = std::mem::take(&mut *waiting.write_untracked());
            for (names, on) in batch {
                let basis = rules_and_options.get_untracked();
                let args = engine.switch_rules(Setup::clone(&basis), names, on).await;
                if let Some(args) = args.filter(|_| basis == rules_and_options.get_untracked()) {
                    act.edit_options(|old| *old = args);
                }
            }
        };
        follow(move || waiting.read().first().map(|_| ()), apply);
        Self { disabled: disabled.into(), waiting }
    }

    pub fn switch(self, names: Vec<String>, on: bool) {
        self.waiting.write().push((names, on));
    }
}
