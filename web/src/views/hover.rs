//! The card that explains the register or opcode under the pointer, in the editor and in a diff.

use gisel_messages::{Hover, StepView, Word};
use leptos::ev;
use leptos::prelude::*;
use web_sys::{Element, MouseEvent};

use super::parts::{anchored_below, closest, pairs};
use crate::asking::follow;
use crate::client::Client;
use crate::editor::EditorHandle;

const WORDS: &str = ":is(.source .cm-content, .diff.live, .listing) :is(.tok-register, .tok-opcode, .tok-undef, .tok-poison)";

#[derive(Clone, Copy)]
pub struct HoverCard {
    pub shown: Signal<StepView>,
    pub is_stale: Signal<bool>,
    pub input_editor: EditorHandle,
    pub engine: Client,
}

impl HoverCard {
    pub fn view(self) -> AnyView {
        // Each with the style that puts the card in its place.
        let pointed = RwSignal::new(None::<(Word, String)>);
        let card = RwSignal::new(None::<(Hover, String)>);
        let point = move |at| {
            if *pointed.read_untracked() != at {
                pointed.set(at);
                card.set(None);
            }
        };
        window_event_listener(ev::mouseover, move |event| {
            let token = closest(&event, WORDS);
            point(token.and_then(|it| Some((self.word(&it, &event)?, anchored_below(&it)))));
        });
        window_event_listener(ev::keydown, move |_| point(None));
        window_event_listener(ev::wheel, move |_| point(None));
        let explain = move |asked: (Word, String)| async move {
            let hover = self.engine.explain(asked.0.clone()).await.flatten();
            if pointed.read_untracked().as_ref() == Some(&asked) {
                card.set(hover.map(|hover| (hover, asked.1)));
            }
        };
        follow(move || pointed.get(), explain);
        let card = move || {
            let (Hover { title, details }, place) = card.get()?;
            Some(
                view! { <div class="hover stack" role="tooltip" style=place><b class="mono">{title}</b>{pairs(details)}</div> },
            )
        };
        card.into_any()
    }

    fn word(self, token: &Element, event: &MouseEvent) -> Option<Word> {
        let text = token.text_content()?;
        let line = self.input_editor.read_value().line_of(token);
        // The lines of the editor are then not those that ran.
        if line.is_some() && self.is_stale.get_untracked() && !text.starts_with("G_") {
            return None;
        }
        let StepView { steps_done: (before, after), two_sided, .. } = *self.shown.read_untracked();
        let is_before = !two_sided || closest(event, ".before").is_some();
        Some(Word { text, line, steps_done: if is_before { before } else { after } })
    }
}
