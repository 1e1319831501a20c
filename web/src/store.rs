//! Holds the [`Workspace`] for the page. A view gets the signals that it shows, and [`Actions`],
//! with which it can change the state but not read it.

use std::sync::Arc;
use std::time::Duration;

use gisel_messages::{Args, Setup};
use gisel_state::{Content, View, Workspace};
use leptos::prelude::*;
use leptos::task::spawn_local;
use wasm_bindgen::closure::Closure;

use crate::browser;
use crate::editor::{Editor, EditorHandle};
use crate::window::Window;

const SAVE_DELAY: Duration = Duration::from_millis(300);
const TOAST_TIME: Duration = Duration::from_secs(6);

#[derive(Clone, Copy)]
pub struct Store {
    workspace: RwSignal<Workspace>,
    pub input_editor: EditorHandle,
    pub rules_editor: EditorHandle,
    /// The number and text of the line that the input's cursor is on.
    pub cursor: RwSignal<(u32, String)>,
    pub toast: RwSignal<String>,
    /// The number of the document that the editors hold.
    loaded: StoredValue<u32>,
    is_save_due: StoredValue<bool>,
}

#[derive(Clone, Copy)]
pub struct Actions(Store);

impl Store {
    pub fn start(content: &'static Content) -> Self {
        let store = Self {
            workspace: RwSignal::new(Workspace::start(Arc::new(Window), content)),
            input_editor: StoredValue::new_local(Editor::new("Input", "mir", false)),
            rules_editor: StoredValue::new_local(Editor::new("Rules", "tablegen", false)),
            cursor: RwSignal::default(),
            toast: RwSignal::default(),
            loaded: StoredValue::default(),
            is_save_due: StoredValue::default(),
        };
        store.listen_to_editors();
        store.catch_up();
        store
    }

    pub fn actions(self) -> Actions {
        Actions(self)
    }

    /// A part of the state. What reads it runs again only when that part changes.
    pub fn select<T: PartialEq + Send + Sync + 'static>(
        self,
        part: fn(&Workspace) -> T,
    ) -> Signal<T> {
        Memo::new(move |_| part(&self.workspace.read())).into()
    }

    /// A part of the state as it is now.
    pub fn peek<T>(self, part: impl FnOnce(&Workspace) -> T) -> T {
        part(&self.workspace.read_untracked())
    }

    /// For what the editors and the workers report. The user's actions go through [`Actions`].
    pub fn update<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        let result = change(&mut self.workspace.write());
        self.catch_up();
        result
    }

    fn listen_to_editors(self) {
        let (input, rules) = (self.input_editor.get_value(), self.rules_editor.get_value());
        let on_input = move |is_pasted_over: bool| {
            let input = self.input_editor.read_value().text();
            self.update(|workspace| match is_pasted_over {
                true => workspace.paste_over(input),
                false => workspace.edit(|setup| setup.input = input),
            });
        };
        let on_rules = move |is_pasted_over: bool| {
            let rules = self.rules_editor.read_value().text();
            self.update(|workspace| match is_pasted_over {
                true => workspace.paste_over_rules(rules),
                false => workspace.edit(|setup| setup.rules = rules),
            });
        };
        let on_cursor = move |line: u32, text: String| self.cursor.set((line, text));
        input.on_edit(Closure::<dyn Fn(bool)>::new(on_input).into_js_value());
        rules.on_edit(Closure::<dyn Fn(bool)>::new(on_rules).into_js_value());
        input.on_cursor(Closure::<dyn Fn(u32, String)>::new(on_cursor).into_js_value());
    }

    /// Does what a change leaves to the browser: loading the editors, saving, and saying things.
    fn catch_up(self) {
        let number = self.peek(Workspace::document_number);
        if self.loaded.get_value() != number {
            self.loaded.set_value(number);
            self.load_editors();
        }
        if self.peek(Workspace::has_unsaved_edit) && !self.is_save_due.get_value() {
            self.is_save_due.set_value(true);
            let save = move || {
                self.is_save_due.set_value(false);
                self.update(Workspace::save);
            };
            set_timeout(save, SAVE_DELAY);
        }
        let message = self.workspace.write_untracked().take_message();
        if let Some(message) = message {
            self.show_toast(message);
        }
    }

    fn load_editors(self) {
        let (setup, cursor_at) =
            self.peek(|it| (it.document().setup.clone(), it.view().cursor_at.clone()));
        let line = cursor_at.and_then(|text| setup.input.lines().position(|it| it.contains(&text)));
        self.input_editor.get_value().load(&setup.input, line.unwrap_or(0) as u32 + 1);
        self.rules_editor.get_value().load(&setup.rules, 1);
    }

    fn show_toast(self, message: String) {
        self.toast.set(message.clone());
        let clear = move || {
            if *self.toast.read_untracked() == message {
                self.toast.set(String::new());
            }
        };
        set_timeout(clear, TOAST_TIME);
    }
}

impl Actions {
    pub fn change<T>(self, change: impl FnOnce(&mut Workspace) -> T) -> T {
        self.flush_editors();
        self.0.update(change)
    }

    pub async fn fetch_course(self) {
        let lessons = browser::fetch_json("lessons.json").await;
        self.change(|workspace| workspace.course_read(lessons));
    }

    /// Makes a change with a worker's answer, unless another document has been opened by then.
    pub fn change_on<T>(
        self,
        answer: impl Future<Output = Option<T>> + 'static,
        change: impl FnOnce(&mut Workspace, T) + 'static,
    ) {
        let number = self.0.peek(Workspace::document_number);
        spawn_local(async move {
            let is_wanted = || self.0.peek(Workspace::document_number) == number;
            if let Some(answer) = answer.await.filter(|_| is_wanted()) {
                self.change(|workspace| change(workspace, answer));
            }
        });
    }

    /// Opens a case that a worker makes from the rules and options on show, and says so.
    pub fn open_case<Case: Future<Output = Option<Setup>> + 'static>(
        self,
        make: impl FnOnce(Setup) -> Case,
        sought: Option<String>,
        what: String,
    ) {
        let basis = self.0.peek(|workspace| workspace.document().basis_for_case());
        self.change_on(make(basis), move |workspace, setup| {
            workspace.open_case(setup, sought);
            workspace.say(format!("Opened {what}. Back returns to what was here."));
            browser::reveal(".detail");
        });
    }

    pub fn view(self, change: impl FnOnce(&mut View)) {
        self.0.update(|workspace| change(workspace.view_mut()));
    }

    pub fn go_to(self, step: usize) {
        self.0.update(|workspace| workspace.go_to(step));
    }

    pub fn move_by(self, steps: isize) {
        self.0.update(|workspace| workspace.move_by(steps));
    }

    pub fn edit_options(self, change: impl FnOnce(&mut Args)) {
        self.change(|workspace| workspace.edit(|setup| change(&mut setup.args)));
    }

    pub fn say(self, message: &str) {
        self.0.show_toast(message.into());
    }

    pub fn copy(self, text: String) {
        spawn_local(async move {
            let refused = "The browser would not copy. Select the text and copy it yourself.";
            self.say(if browser::copy(&text).await { "Copied." } else { refused });
        });
    }

    /// An editor with a large text reports edits late, and they belong to the document on show.
    fn flush_editors(self) {
        self.0.input_editor.get_value().flush();
        self.0.rules_editor.get_value().flush();
    }
}
