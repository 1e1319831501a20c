//! The errors, warnings and notes of the run. Choosing its place goes there.

use std::sync::Arc;

use gisel_messages::{Place, Problem, Severity, Source};
use gisel_state::Panel;
use leptos::prelude::*;

use super::parts::small_button;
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
        view! { <div class="problems" aria-live="polite" tabindex=move || (!self.problems.read().is_empty()).then_some("0")>{rows}</div> }.into_any()
    }

    fn row(self, Problem { severity, source, message, help, place, release }: Problem) -> AnyView {
        let (panel, editor, prefix) = match source {
            Source::Rules => (Panel::Rules, self.rules_editor, "Rules "),
            _ => (Panel::Input, self.input_editor, ""),
        };
        let reveal = move |line, column| {
            self.act.view(|view| view.panel = panel);
            request_animation_frame(move || editor.get_value().move_to(line, column));
        };
        let kind = match severity {
            Severity::Error => "error",
            Severity::Warning => "warning",
            Severity::Note => "note",
        };
        let at = place.map(|Place { line, column, .. }| {
            view! { <button class="place" on:click=move |_| reveal(line, column)>{format!("{prefix}{line}:{column}:")}</button>" " }
        });
        let switch = release.map(|release| {
            let label = format!("Run it as LLVM {}", release.number());
            small_button(label, move || self.act.edit_options(|args| args.set_release(release)))
        });
        view! { <div class=format!("is-{kind}")>{at}<b>{kind}": "</b>{message}<small>{help}</small>{switch}</div> }.into_any()
    }
}
