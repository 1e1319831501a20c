//! The input's editor, and what there is to say about the line that its cursor is on.

use gisel_messages::Pick;
use gisel_state::FlagLine;
use leptos::prelude::*;

use super::attempts::TriedOn;
use super::parts::{editor_host, group, paragraph, toggle};
use crate::editor::EditorHandle;
use crate::store::Actions;

const HINT: &str = "Click an instruction to follow it, set its flags and see which rules were tried on it. \
    You can paste or drop your own MIR or LLVM IR.";

#[derive(Clone, Copy)]
pub struct InputPanel {
    pub editor: EditorHandle,
    /// The number and text of the cursor's line.
    pub cursor: Signal<(u32, String)>,
    pub picked: Signal<Option<Pick>>,
    pub attempts: TriedOn,
    pub act: Actions,
}

impl InputPanel {
    pub fn view(self) -> AnyView {
        let number = Memo::new(move |_| self.cursor.read().0);
        let line = Memo::new(move |_| FlagLine::read(&self.cursor.read().1));
        // Chips are rebuilt only when their names change, so that a pressed one keeps the focus.
        let names = Memo::new(move |_| {
            let line = line.get()?;
            Some((
                line.opcode(),
                line.chips().into_iter().map(|(name, _)| name).collect::<Vec<_>>(),
            ))
        });
        let chip = move |name: &'static str| {
            let is_on = move || line.get().is_some_and(|line| line.chips().contains(&(name, true)));
            let switch = move || {
                if let Some(line) = line.get_untracked() {
                    self.editor
                        .get_value()
                        .replace_line(number.get_untracked(), &line.toggled(name));
                }
            };
            toggle("chip", name, is_on, switch)
        };
        let about = move || match names.get() {
            None => paragraph("quiet", HINT),
            Some(((name, summary), flags)) => view! {
                <p><b class="mono">{name}</b>" "<span class="quiet">{summary}</span></p>
                {(!flags.is_empty()).then(|| view! {
                    <div class="row">
                        <span class="quiet">"Flags on line "{number}":"</span>
                        {group("contents", "Flags", flags.into_iter().map(chip).collect())}
                    </div>
                })}
            }
            .into_any(),
        };
        let pick =
            Signal::derive(move || line.read().is_some().then(|| Pick::SourceLine(number.get())));
        let own = move || Some(Pick::SourceLine(number.get()));
        let follow = move || {
            self.act.change(|workspace| workspace.view_mut().toggle_pick(untrack(own)));
        };
        let label = Signal::derive(move || format!("Follow line {}", number.get()));
        let follow = toggle("chip", label, move || self.picked.get() == own(), follow);
        let has_code = Memo::new(move |_| gisel_state::may_hold_instruction(&self.cursor.read().1));
        view! {
            {editor_host(self.editor)}
            <div class="drawer stack" tabindex="0" role="group" aria-label="About this line">
                {about}
                <div hidden=move || !has_code.get()>{follow}</div>
                <div hidden=move || pick.get().is_none()>{self.attempts.view(pick, false)}</div>
            </div>
        }
        .into_any()
    }
}
