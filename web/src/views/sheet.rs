//! The dialog that hands over a piece of text: a link, a test, a report.

use gisel_messages::ExportKind;
use leptos::html;
use leptos::prelude::*;

use super::parts::{CLOSE, button, icon_button, paragraph};
use crate::browser;
use crate::store::Actions;

/// A text area lays out all of its text at once, so it holds no more than this.
const MOST_SHOWN: usize = 100_000;

/// A way to take the work on show elsewhere.
#[derive(Clone, Copy)]
pub enum Takeaway {
    Link,
    /// A link to the author's lesson that is on show.
    Lesson,
    EmbedCode,
    File,
    Export(ExportKind),
    Reduce,
}

#[derive(Clone, Default)]
pub struct Sheet {
    pub title: &'static str,
    /// Shown above the text, each with its class.
    pub notes: Vec<(&'static str, String)>,
    pub text: String,
    /// The name that the text is saved under, if it is worth a file.
    pub file: Option<String>,
    pub offers: Vec<Takeaway>,
    /// Whether it waits for a worker.
    pub is_working: bool,
}

#[derive(Clone, Copy)]
pub struct Dialog {
    pub sheet: Signal<Option<Sheet>>,
    /// The page's own is behind the dialog.
    pub toast: Signal<String>,
    pub close: Callback<()>,
    pub take_away: Callback<Takeaway>,
    pub act: Actions,
}

impl Takeaway {
    pub fn label(self) -> &'static str {
        match self {
            Self::Link => "Share",
            Self::Lesson => "Share this lesson",
            Self::EmbedCode => "Copy embed code",
            Self::File => "Save as a file",
            Self::Export(ExportKind::LitTest) => "Lit test",
            Self::Export(ExportKind::Markdown) => "Markdown for a GitHub issue",
            Self::Reduce => "Reduce",
        }
    }
}

impl Sheet {
    pub fn saying(title: &'static str, class: &'static str, note: &str) -> Self {
        Self { title, notes: vec![(class, note.into())], ..Self::default() }
    }
}

impl Dialog {
    pub fn view(self) -> AnyView {
        let (sheet, dialog) = (self.sheet, NodeRef::<html::Dialog>::new());
        Effect::new(move || match (dialog.get(), sheet.read().is_some()) {
            (Some(dialog), true) => _ = dialog.show_modal(),
            (Some(dialog), false) => dialog.close(),
            (None, _) => {}
        });
        // The event comes a moment late, when the next sheet may be open already.
        let on_close = move |_| {
            if dialog.get_untracked().is_some_and(|dialog| !dialog.open()) {
                self.close.run(());
            }
        };
        view! {
            <dialog class="sheet" aria-labelledby="sheet-title" node_ref=dialog on:close=on_close>
                <div class="stack">
                    <div class="row">
                        <h2 class="grow" id="sheet-title">{move || sheet.read().as_ref().map_or("", |sheet| sheet.title)}</h2>
                        {icon_button("Close", CLOSE, false.into(), move || self.close.run(()))}
                    </div>
                    {move || sheet.get().map(|sheet| self.body(sheet))}
                </div>
            </dialog>
        }
        .into_any()
    }

    fn body(self, Sheet { title, notes, text, file, offers, .. }: Sheet) -> AnyView {
        let shown = match text.floor_char_boundary(MOST_SHOWN) {
            end if end < text.len() => {
                format!("{}\n… Copy or download it to have it all.", &text[..end])
            }
            _ => text.clone(),
        };
        let (rows, text) = (shown.lines().count().clamp(4, 20), StoredValue::new(text));
        let download = move |name: String| {
            button("", "Download", move || _ = browser::download(&name, &text.get_value()))
        };
        let offer =
            move |what: Takeaway| button("", what.label(), move || self.take_away.run(what));
        view! {
            {notes.into_iter().map(|(class, note)| paragraph(class, note)).collect_view()}
            {(!shown.is_empty()).then(|| view! {
                <textarea readonly rows=rows aria-label=title spellcheck="false" prop:value=shown.clone() />
                <div class="row">
                    {button("primary", "Copy", move || self.act.copy(text.get_value()))}
                    {file.map(download)}
                    {offers.into_iter().map(offer).collect_view()}
                    <span class="quiet push" role="status">{self.toast}</span>
                </div>
            })}
        }
        .into_any()
    }
}
