//! The bindings to `web/editor/index.ts`.

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::HtmlElement;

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
    fn parts(this: &Editor) -> Vec<Uint8Array>;
    #[wasm_bindgen(method)]
    pub fn load(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = replaceLine)]
    pub fn replace_line(this: &Editor, number: u32, text: &str);
    #[wasm_bindgen(method)]
    pub fn append(this: &Editor, text: &str);
    #[wasm_bindgen(method, js_name = setLanguage)]
    pub fn set_language(this: &Editor, language: &str);
    #[wasm_bindgen(method, js_name = setCompletions)]
    pub fn set_completions(this: &Editor, labels: Vec<String>, details: Vec<String>);
    #[wasm_bindgen(method, js_name = addProblem)]
    pub fn add_problem(this: &Editor, from: u32, to: u32, severity: &str, message: &str);
    #[wasm_bindgen(method, js_name = showProblems)]
    pub fn show_problems(this: &Editor);
    #[wasm_bindgen(method)]
    pub fn light(this: &Editor, lines: &[u32]);
    #[wasm_bindgen(method, js_name = moveTo)]
    pub fn move_to(this: &Editor, line: u32, column: u32, focus: bool);
    #[wasm_bindgen(method)]
    pub fn destroy(this: &Editor);

    /// HTML in which any markup of `text` is escaped.
    pub fn highlight(text: &str, language: &str) -> String;
}

impl Editor {
    pub fn text(&self) -> String {
        let parts: Vec<_> = self.parts().iter().map(Uint8Array::to_vec).collect();
        String::from_utf8(parts.join(&b'\n')).unwrap_or_default()
    }
}
