//! The card that explains the register or opcode under the pointer, in the editor and in a diff.

use gisel_messages::Hover;
use leptos::ev;
use leptos::prelude::*;

use super::parts::{anchored_below, closest, pairs};
use crate::app::App;
use crate::client::follow;

const WORDS: &str = ":is(.source .cm-content, .diff.live, .listing) :is(.tok-register, .tok-opcode, .tok-undef, .tok-poison)";

pub fn card(app: App) -> impl IntoView {
    // The word, how many steps are done where it stands, and its place.
    let pointed = RwSignal::new(None::<(String, usize, String)>);
    let card = RwSignal::new(None::<(Hover, String)>);
    let point = move |at| {
        if *pointed.read_untracked() != at {
            pointed.set(at);
            card.set(None);
        }
    };
    window_event_listener(ev::mouseover, move |event| {
        point(closest(&event, WORDS).map(|word| {
            let step = app.shown.read_untracked().step;
            let sides = [(".after", step), (".before", step.saturating_sub(1))];
            let steps_done = sides
                .into_iter()
                .find(|(side, _)| closest(&event, side).is_some())
                .map_or(0, |(_, done)| done);
            (word.text_content().unwrap_or_default(), steps_done, anchored_below(&word))
        }));
    });
    window_event_listener(ev::keydown, move |_| point(None));
    window_event_listener(ev::wheel, move |_| point(None));
    follow(
        move || pointed.get(),
        move |asked| async move {
            let hover = app.engine.explain(asked.0.clone(), asked.1).await.flatten();
            if pointed.read_untracked().as_ref() == Some(&asked) {
                card.set(hover.map(|hover| (hover, asked.2)));
            }
        },
    );
    move || {
        card.get().map(|(Hover { title, details }, place)| view! {
        <div class="hover stack" role="tooltip" style=place><b class="mono">{title}</b>{pairs(details)}</div>
    })
    }
}
