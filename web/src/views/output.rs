//! The function after the last step, as a file.

use gisel_state::RunResult;
use leptos::prelude::*;

use super::parts::{button, editor_host, small_button};
use crate::asking::follow;
use crate::browser;
use crate::client::Client;
use crate::editor::Editor;
use crate::store::Actions;

pub fn output(result: Signal<Option<RunResult>>, engine: Client, act: Actions) -> AnyView {
    let editor = StoredValue::new_local(Editor::new("Output", "mir", true));
    on_cleanup(move || _ = editor.try_with_value(Editor::destroy));
    let load = move |_| async move {
        if let Some(text) = engine.mir(usize::MAX).await {
            editor.try_with_value(|editor| editor.load(&text, 1));
        }
    };
    follow(move || result.get(), load);
    let text = move || editor.read_value().text();
    view! {
        {editor_host(editor)}
        <div class="row actions">
            {button("small primary", "Copy the output", move || act.copy(text()))}
            {small_button("Download", move || _ = browser::download("output.mir", &text()))}
        </div>
    }
    .into_any()
}
