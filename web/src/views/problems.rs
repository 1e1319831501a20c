//! The errors, warnings and notes of the run. Choosing one goes to its place.

use std::sync::Arc;

use gisel_messages::{Problem, Severity, Source};
use gisel_state::Panel;
use leptos::prelude::*;

use crate::editor::EditorHandle;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct Problems {
    pub problems: Signal<Arc<[Problem]>>,
    pub input_editor: EditorHandle,
    pub rules_editor: EditorHandle,
    pub act: Actions,
}

impl Problems {
    pub fn view(self) -> AnyView {
        let rows = move || self.problems.get().iter().map(|it| self.row(it.clone())).collect_view();
        view! { <div class="problems" aria-live="polite">{rows}</div> }.into_any()
    }

    fn row(self, Problem { severity, source, message, help, place }: Problem) -> AnyView {
        let (panel, editor, prefix) = match source {
            Source::Rules => (Panel::Rules, self.rules_editor, "Rules "),
            _ => (Panel::Input, self.input_editor, ""),
        };
        let reveal = move |_| {
            if let Some(place) = place {
                self.act.view(|view| view.panel = panel);
                request_animation_frame(move || {
                    editor.get_value().move_to(place.line, place.column)
                });
            }
        };
        let kind = match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let at = place.map(|place| format!("{prefix}{}:{}: ", place.line, place.column));
        view! { <button class=format!("is-{kind}") on:click=reveal><b>{at}{kind}": "</b>{message}<small>{help}</small></button> }.into_any()
    }
}
