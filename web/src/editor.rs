//! The bindings to `web/editor/index.ts`.

use gisel_messages::{Problem, Severity, Source};
use js_sys::Uint8Array;
use leptos::prelude::*;
use wasm_bindgen::prelude::*;
use web_sys::{Element, HtmlElement};

#[wasm_bindgen(raw_module = "./editor.js")]
extern "C" {
    #[derive(Clone)]
    pub type Editor;

    #[wasm_bindgen(constructor)]
    pub fn new(label: &str, language: &str, read_only: bool) -> Editor;
    #[wasm_bindgen(method)]
    pub fn mount(this: &Editor, parent: &HtmlElement);
    #[wasm_bindgen(method, js_name = onEdit)]
    pub fn on_edit(this: &Editor, listener: JsValue);
    #[wasm_bindgen(method, js_name = onCursor)]
    pub fn on_cursor(this: &Editor, listener: JsValue);
    #[wasm_bindgen(method)]
    pub fn flush(this: &Editor);
    #[wasm_bindgen(method)]
    fn parts(this: &Editor) -> Vec<Uint8Array>;
    #[wasm_bindgen(method)]
    pub fn load(this: &Editor, text: &str, cursor_line: u32);
    #[wasm_bindgen(method, js_name = replaceLine)]
    pub fn replace_line(this: &Editor, number: u32, text: &str);
    #[wasm_bindgen(method)]
    pub fn append(this: &Editor, text: &str);
    #[wasm_bindgen(method)]
    pub fn undo(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn redo(this: &Editor);
    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, language: &str);
    #[wasm_bindgen(method, js_name = setWords)]
    pub fn set_words(this: &Editor, labels: Vec<String>, details: Vec<String>);
    #[wasm_bindgen(method, js_name = addProblem)]
    fn add_problem(this: &Editor, from: u32, to: u32, severity: &str, message: &str);
    #[wasm_bindgen(method, js_name = showProblems)]
    fn show_problems(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn light(this: &Editor, lines: &[u32]);
    #[wasm_bindgen(method, js_name = moveTo)]
    pub fn move_to(this: &Editor, line: u32, column: u32);
    #[wasm_bindgen(method, js_name = lineOf)]
    pub fn line_of(this: &Editor, element: &Element) -> Option<u32>;
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    /// HTML in which any markup of `text` is escaped.
    pub fn highlight(text: &str, language: &str) -> String;
}

/// An editor that views can capture.
pub type EditorHandle = StoredValue<Editor, LocalStorage>;

impl Editor {
    pub fn text(&self) -> String {
        let parts: Vec<_> = self.parts().iter().map(Uint8Array::to_vec).collect();
        String::from_utf8(parts.join(&b'\n')).unwrap_or_default()
    }

    /// Marks those of `problems` that are about `source`, in place of any earlier marks.
    pub fn mark(&self, problems: &[Problem], source: Source) {
        for problem in problems.iter().filter(|it| it.source == source) {
            let Some(place) = problem.place else { continue };
            let severity = match problem.severity {
                Severity::Error => "error",
                Severity::Warning => "warning",
                Severity::Note => "info",
            };
            let help = problem.help.as_deref().unwrap_or_default();
            let message = format!("{}\n{help}", problem.message);
            self.add_problem(place.from, place.to, severity, message.trim_end());
        }
        self.show_problems();
    }
}
