//! A browser made of plain data: storage that tabs share, and for each tab a history.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use gisel_messages::{Setup, Shared};
use gisel_state::{Browser, Chapter, Content, HistoryEntry, Snapshot, Workspace};
use serde_json::json;

fn chapter(name: &str, scenes: [(&str, &str); 2]) -> Vec<Chapter> {
    let pages = scenes.map(|(input, rules)| {
        let scene = json!({ "input": input, "rules": rules, "flags": "-run-pass=legalizer" });
        let solution = json!({ "input": "the solution" });
        json!({ "title": "", "html": "", "scene": scene, "task": [], "solution": solution })
    });
    serde_json::from_value(json!([{ "name": name, "title": "", "pages": pages }])).unwrap()
}

pub fn course() -> Vec<Chapter> {
    chapter("first", [("a lesson", ""), ("an exercise", "")])
}

/// What all the tabs of one user share.
#[derive(Clone, Default)]
pub struct Profile(Arc<Mutex<Storage>>);

#[derive(Default)]
struct Storage {
    items: BTreeMap<String, String>,
    latest: Option<String>,
    solved: Vec<String>,
    /// The most bytes that storage takes.
    room: Option<usize>,
    clock: u32,
    is_network_slow: bool,
}

struct Window {
    profile: Profile,
    history: Mutex<History>,
}

#[derive(Clone)]
struct History {
    /// Each a fragment, and a state as JSON.
    entries: Vec<(String, Option<String>)>,
    current: usize,
}

pub struct Tab {
    pub workspace: Workspace,
    window: Arc<Window>,
}

impl Profile {
    pub fn open(&self, fragment: &str) -> Tab {
        self.restore(History { entries: vec![(fragment.into(), None)], current: 0 })
    }

    pub fn items(&self) -> BTreeMap<String, String> {
        self.0.lock().unwrap().items.clone()
    }

    pub fn put(&self, key: &str, value: &str) {
        self.0.lock().unwrap().items.insert(key.into(), value.into());
    }

    pub fn set_room(&self, bytes: Option<usize>) {
        self.0.lock().unwrap().room = bytes;
    }

    /// From now on, the test says when the lessons come.
    pub fn slow_network_down(&self) {
        self.0.lock().unwrap().is_network_slow = true;
    }

    fn restore(&self, history: History) -> Tab {
        let window = Arc::new(Window { profile: self.clone(), history: Mutex::new(history) });
        let examples = chapter("rules", [("the welcome", ""), ("an example", "its rule")]);
        let content = Box::leak(Box::new(Content::new(examples)));
        let mut tab = Tab { workspace: Workspace::start(window.clone(), content), window };
        tab.answer();
        tab
    }
}

impl Tab {
    pub fn setup(&self) -> &Setup {
        &self.workspace.document().setup
    }

    pub fn input(&self) -> &str {
        &self.setup().input
    }

    pub fn type_text(&mut self, text: &str) {
        self.workspace.edit(|setup| setup.input.push_str(text));
    }

    pub fn go_to_address(&mut self, fragment: &str) {
        self.workspace.open_address(fragment);
        self.answer();
    }

    /// Back is -1 and forward is 1.
    pub fn travel(&mut self, entries: isize) {
        let mut history = self.window.history.lock().unwrap();
        let wanted = history.current.checked_add_signed(entries);
        let Some(wanted) = wanted.filter(|&it| it < history.entries.len()) else { return };
        history.current = wanted;
        drop(history);
        self.workspace.arrive();
        self.answer();
    }

    pub fn reload(&mut self) {
        self.workspace.save();
        *self = self.duplicate();
    }

    /// As a browser does it: with the same history.
    pub fn duplicate(&self) -> Self {
        let history = self.window.history.lock().unwrap().clone();
        self.window.profile.restore(history)
    }

    pub fn close(mut self) {
        self.workspace.save();
    }

    /// Stands in for the network and the engine.
    /// The link `#v1/text` holds that text, and any other is damaged.
    fn answer(&mut self) {
        let is_network_slow = self.window.profile.0.lock().unwrap().is_network_slow;
        if self.workspace.awaits_course() && !is_network_slow {
            self.workspace.course_read(Some(course()));
        }
        let Some(fragment) = self.workspace.awaited_link().map(String::from) else { return };
        let read = fragment.strip_prefix("#v1/").map(|input| Shared {
            setup: Setup { input: input.into(), ..Setup::default() },
            step: 1,
            settings: Vec::new(),
        });
        self.workspace.link_read(&fragment, read.ok_or("it is damaged".into()));
    }
}

impl Browser for Window {
    fn keys(&self) -> Vec<String> {
        self.profile.0.lock().unwrap().items.keys().cloned().collect()
    }

    fn read(&self, key: &str) -> Option<Snapshot> {
        serde_json::from_str(self.profile.0.lock().unwrap().items.get(key)?).ok()
    }

    fn write(&self, key: &str, snapshot: &Snapshot) -> bool {
        let json = serde_json::to_string(snapshot).unwrap();
        let storage = &mut *self.profile.0.lock().unwrap();
        let others = storage.items.iter().filter(|(other, _)| *other != key);
        let needed = json.len() + others.map(|(_, value)| value.len()).sum::<usize>();
        let fits = storage.room.is_none_or(|room| needed <= room);
        if fits {
            storage.items.insert(key.into(), json);
        }
        fits
    }

    fn remove(&self, key: &str) {
        self.profile.0.lock().unwrap().items.remove(key);
    }

    fn latest(&self) -> Option<String> {
        self.profile.0.lock().unwrap().latest.clone()
    }

    fn set_latest(&self, key: &str) {
        self.profile.0.lock().unwrap().latest = Some(key.into());
    }

    fn solved_lessons(&self) -> Vec<String> {
        self.profile.0.lock().unwrap().solved.clone()
    }

    fn set_solved_lessons(&self, names: &[String]) {
        self.profile.0.lock().unwrap().solved = names.into();
    }

    fn fragment(&self) -> String {
        let history = self.history.lock().unwrap();
        history.entries[history.current].0.clone()
    }

    fn entry(&self) -> Option<HistoryEntry> {
        let history = self.history.lock().unwrap();
        serde_json::from_str(history.entries[history.current].1.as_ref()?).ok()
    }

    fn push(&self, fragment: &str, entry: &HistoryEntry) {
        let history = &mut *self.history.lock().unwrap();
        history.current += 1;
        history.entries.truncate(history.current);
        history.entries.push((fragment.into(), serde_json::to_string(entry).ok()));
    }

    fn replace(&self, fragment: &str, entry: &HistoryEntry) {
        let history = &mut *self.history.lock().unwrap();
        history.entries[history.current] = (fragment.into(), serde_json::to_string(entry).ok());
    }

    fn now(&self) -> f64 {
        self.random().into()
    }

    fn random(&self) -> u32 {
        let storage = &mut *self.profile.0.lock().unwrap();
        storage.clock += 1;
        storage.clock
    }
}
