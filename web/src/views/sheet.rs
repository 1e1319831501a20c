//! The dialog that hands over a piece of text: a link, a test, a report.

use leptos::html::Dialog;
use leptos::prelude::*;

use super::parts::{CLOSE, button, icon_button, paragraph};
use crate::app::App;
use crate::browser;

#[derive(Clone, Default)]
pub struct Sheet {
    pub title: &'static str,
    /// Shown above the text, each with its class.
    pub notes: Vec<(&'static str, String)>,
    pub text: String,
    /// The name that the text is saved under, if it is worth a file.
    pub file: Option<&'static str>,
    pub actions: Vec<Action>,
    /// Whether it waits for a worker, which closing it ends.
    pub is_working: bool,
}

/// A button's label, and what it does.
type Action = (&'static str, fn(App));

/// A text area lays out all of its text at once, so it holds no more than this.
const MOST_SHOWN: usize = 100_000;

pub fn dialog(app: App) -> impl IntoView {
    let dialog = NodeRef::<Dialog>::new();
    Effect::new(move || match (dialog.get(), app.sheet.read().is_some()) {
        (Some(dialog), true) => _ = dialog.show_modal(),
        (Some(dialog), false) => dialog.close(),
        (None, _) => {}
    });
    let close = move || {
        if app.sheet.write().take().is_some_and(|sheet| sheet.is_working) {
            app.tools.stop();
        }
    };
    let body = move |Sheet { title, notes, text, file, actions, .. }| {
        let shown = match text.floor_char_boundary(MOST_SHOWN) {
            end if end < text.len() => {
                format!("{}\n… Copy or download it to have it all.", &text[..end])
            }
            _ => text.clone(),
        };
        let (rows, text) = (shown.lines().count().clamp(4, 20), StoredValue::new(text));
        view! {
            {notes.into_iter().map(|(class, note)| paragraph(class, note)).collect_view()}
            {(!shown.is_empty()).then(|| view! {
                <textarea readonly rows=rows aria-label=title spellcheck="false" prop:value=shown.clone() />
                <div class="row">
                    {button("primary", "Copy", move || app.copy(text.get_value()))}
                    {file.map(|name| button("", "Download", move || _ = browser::download(name, &text.get_value())))}
                    {actions.into_iter().map(|(label, action)| button("", label, move || action(app))).collect_view()}
                    <span class="quiet push" role="status">{app.toast}</span>
                </div>
            })}
        }
    };
    view! {
        <dialog class="sheet" aria-labelledby="sheet-title" node_ref=dialog on:close=move |_| close()>
            <div class="stack">
                <div class="row">
                    <h2 class="grow" id="sheet-title">{move || app.sheet.read().as_ref().map_or("", |sheet| sheet.title)}</h2>
                    {icon_button("Close", CLOSE, false.into(), close)}
                </div>
                {move || app.sheet.get().map(body)}
            </div>
        </dialog>
    }
}
