//! Plays random sequences of a user's actions in several tabs. Every word that was typed, and not
//! taken out again, must still be in some draft, and no tab may ever change what another shows.

use std::collections::BTreeSet;

use gisel_messages::Setup;
use gisel_state::File;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::RngSeed;

use crate::fake::{Profile, Tab};

const MOST_TABS: usize = 3;

#[derive(Clone, Copy, Debug)]
enum Action {
    Type,
    TypeRule,
    /// Selects all, and types.
    Retype,
    Paste,
    Undo,
    /// The moment at which a tab saves its edits.
    Pause,
    /// A tab hears what the others have stored. One in the background may never.
    Hear,
    Open(&'static str),
    OpenDraft,
    OpenFile,
    OpenCase,
    OpenBlank,
    Solution,
    Share,
    Travel(isize),
    Reload,
    NewTab,
    DuplicateTab,
    CloseTab,
    Delete,
    Restore,
}

use Action::*;

const ACTIONS: &[Action] = &[
    Type,
    Type,
    Type,
    TypeRule,
    Retype,
    Paste,
    Undo,
    Pause,
    Hear,
    Open("#example/rules/2"),
    Open("#lesson/first/2"),
    Open("#v1/a link"),
    Open("#damaged"),
    OpenDraft,
    OpenDraft,
    OpenFile,
    OpenCase,
    OpenBlank,
    Solution,
    Share,
    Travel(-1),
    Travel(-1),
    Travel(1),
    Reload,
    NewTab,
    DuplicateTab,
    CloseTab,
    Delete,
    Restore,
];

/// A tab, with its input editor's earlier texts. They go when it loads another document.
struct OpenTab {
    tab: Tab,
    undo: Vec<String>,
}

#[derive(Default)]
struct User {
    profile: Profile,
    tabs: Vec<OpenTab>,
    typed: usize,
    /// The words that were typed and not taken out.
    expected: BTreeSet<String>,
}

fn words_of(setup: &Setup) -> BTreeSet<String> {
    let words = setup.input.split(' ').chain(setup.rules.split(' '));
    words.filter(|word| word.starts_with("word")).map(String::from).collect()
}

impl User {
    /// `choice` picks a tab, and a draft where one is needed.
    fn act(&mut self, action: Action, choice: usize) {
        if self.tabs.is_empty() {
            self.add(self.profile.open(""));
        }
        let index = choice % self.tabs.len();
        match action {
            NewTab if self.tabs.len() < MOST_TABS => self.add(self.profile.open("")),
            DuplicateTab if self.tabs.len() < MOST_TABS => {
                self.add(self.tabs[index].tab.duplicate())
            }
            NewTab | DuplicateTab => {}
            CloseTab => self.tabs.remove(index).tab.close(),
            Type | TypeRule | Retype | Paste | OpenFile | Undo => self.write(action, index),
            _ => self.navigate(action, index, choice / MOST_TABS),
        }
    }

    fn add(&mut self, tab: Tab) {
        self.tabs.push(OpenTab { tab, undo: Vec::new() });
    }

    fn write(&mut self, action: Action, index: usize) {
        let OpenTab { tab, undo } = &mut self.tabs[index];
        self.typed += 1;
        let word = format!("word{}", self.typed);
        let (before, earlier) = (words_of(tab.setup()), tab.input().to_string());
        match action {
            Type => tab.type_text(&format!(" {word}")),
            TypeRule => tab.workspace.edit(|setup| setup.rules += &format!(" {word}")),
            Retype => tab.workspace.edit(|setup| setup.input = word.clone()),
            Paste => tab.workspace.paste_over(word.clone()),
            OpenFile => {
                let file = File { name: "a.mir".into(), text: word.clone(), run_line: None };
                tab.workspace.open_files(vec![file]);
                undo.clear();
            }
            _ => _ = undo.pop().map(|text| tab.workspace.edit(|setup| setup.input = text)),
        }
        let after = words_of(tab.setup());
        if matches!(action, Type | Retype | Paste) {
            undo.push(earlier);
        }
        if matches!(action, Retype | Undo) {
            self.expected.retain(|word| !before.contains(word) || after.contains(word));
        }
        self.expected.extend(after.get(&word).cloned());
    }

    fn navigate(&mut self, action: Action, index: usize, choice: usize) {
        let OpenTab { tab, undo } = &mut self.tabs[index];
        let (shown, number) = (tab.setup().clone(), tab.workspace.document_number());
        let drafts = tab.workspace.drafts();
        let draft = drafts.get(choice % drafts.len().max(1));
        match (action, draft) {
            (Pause, _) => tab.workspace.save(),
            (Hear, _) => tab.workspace.storage_changed(),
            (Open(address), _) => tab.go_to_address(address),
            (OpenDraft, Some(draft)) => tab.workspace.open_draft(&draft.key),
            (OpenCase, _) => {
                tab.workspace.open_case(tab.workspace.document().basis_for_case(), None)
            }
            (OpenBlank, _) => tab.workspace.open_blank(),
            (Solution, _) => tab.workspace.open_solution(),
            (Share, _) => tab.workspace.show_link(format!("#v1/{}", shown.input)),
            (Travel(entries), _) => tab.travel(entries),
            (Reload, _) => {
                // The address of a damaged link is still tried, and a deleted draft stays gone.
                let keeps =
                    drafts.iter().any(|row| row.is_on_show) && tab.workspace.alert().is_none();
                tab.reload();
                undo.clear();
                assert!(!keeps || *tab.setup() == shown, "a reload changed what the tab shows");
            }
            (Delete | Restore, Some(draft)) => {
                tab.workspace.set_draft_deleted(&draft.key, matches!(action, Delete));
            }
            _ => {}
        }
        if tab.workspace.document_number() != number {
            undo.clear();
        } else if !matches!(action, Reload) {
            assert_eq!(*tab.setup(), shown, "the text changed behind the user's back");
        }
    }

    /// Closes every tab, and opens each draft from the menu of a new one.
    fn reachable(&mut self) -> BTreeSet<String> {
        self.tabs.drain(..).for_each(|open| open.tab.close());
        let (mut tab, mut words) = (self.profile.open(""), BTreeSet::new());
        for row in tab.workspace.drafts() {
            let key = if row.is_deleted {
                tab.workspace.set_draft_deleted(&row.key, false)
            } else {
                None
            };
            tab.workspace.open_draft(&key.unwrap_or(row.key));
            words.extend(words_of(tab.setup()));
        }
        words
    }
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000,
        rng_seed: RngSeed::Fixed(15),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn no_sequence_of_actions_loses_a_word(
        actions in prop::collection::vec((select(ACTIONS), 0..60_usize), 1..50),
    ) {
        let mut user = User::default();
        for (action, choice) in actions {
            user.act(action, choice);
        }
        let reachable = user.reachable();
        let lost: Vec<_> = user.expected.difference(&reachable).collect();
        prop_assert!(lost.is_empty(), "lost: {lost:?}");
    }
}
