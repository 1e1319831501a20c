//! The lineage of the picked instruction: the input's lines, the steps, and what it becomes.

use gisel_messages::{Line, Lineage, PASSES, Scope, StepView, Timeline};
use gisel_state::{Panel, RunResult, Stage};
use leptos::prelude::*;

use super::parts::{CLOSE, code, explained, icon_button, paragraph, section, small_button};
use crate::browser;
use crate::editor::EditorHandle;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct LineagePanel {
    pub result: Signal<Option<RunResult>>,
    pub shown: Signal<StepView>,
    pub input_editor: EditorHandle,
    pub act: Actions,
}

impl LineagePanel {
    pub fn view(self) -> AnyView {
        // It is not rebuilt while the user steps, so its buttons keep the focus.
        let lineage = Memo::new(move |_| self.shown.read().lineage.clone());
        let close = move || {
            self.act.view(|view| view.picked = None);
            browser::focus(".diff");
        };
        let body = move || Some(self.body(lineage.get()?, &self.result.get()?.timeline));
        view! {
            <section class="lineage" aria-label="Lineage" hidden=move || lineage.read().is_none()>
                <div class="bar">
                    <h2 class="grow">"◆ Lineage"</h2>
                    {icon_button("Close the lineage", CLOSE, false.into(), close)}
                </div>
                <div class="scroll stack" tabindex="0">{body}</div>
            </section>
        }
        .into_any()
    }

    fn body(self, lineage: Lineage, timeline: &Timeline) -> AnyView {
        let Lineage { subject, is_ir, origins, steps, results, note } = lineage;
        let language = if is_ir { "ir" } else { "mir" };
        let listed =
            |title, rows: Vec<AnyView>| (!rows.is_empty()).then(|| section(title, rows.into_any()));
        let origins =
            origins.into_iter().map(|(number, text)| self.origin(number, &text, language));
        let steps = steps.into_iter().filter_map(|step| self.step(step, timeline));
        let offers_assembly = timeline.is_selected && !results.is_empty();
        let results = results.into_iter().map(|Line { text, assembly, .. }| match assembly {
            Some(assembly) => explained(assembly, &text),
            None => code(&text, "mir"),
        });
        let show_assembly = move || {
            self.act.view(|view| view.choose_stage(Stage::Assembly));
            browser::reveal(".detail");
        };
        view! {
            {subject.map(|it| code(&it, "mir"))}
            {listed("Comes from", origins.collect())}
            {listed("Becomes", results.collect())}
            {note.map(|note| paragraph("quiet", note))}
            {listed("By these steps", steps.collect())}
            {offers_assembly.then(|| view! { <div>{small_button("Show it in the assembly", show_assembly)}</div> })}
        }
        .into_any()
    }

    fn origin(self, number: u32, text: &str, language: &str) -> AnyView {
        let reveal = move |_| {
            self.act.view(|view| view.panel = Panel::Input);
            request_animation_frame(move || self.input_editor.get_value().move_to(number, 1));
        };
        view! { <button class="plain entry" on:click=reveal><span class="number">{number}</span>{code(text, language)}</button> }
            .into_any()
    }

    fn step(self, step: usize, timeline: &Timeline) -> Option<AnyView> {
        let name = timeline.row(step)?.name.clone();
        let (pass, _) = timeline.steps_by_pass().find(|(_, steps)| steps.contains(&step))?;
        let label = PASSES.iter().find(|it| it.name == pass)?.label;
        let is_current = move || {
            let shown = self.shown.read();
            (shown.step == step && shown.scope == Scope::Step).then_some("step")
        };
        let go = move |_| {
            self.act.go_to(step);
            browser::reveal(".detail");
        };
        Some(
            view! {
                <button class="plain entry" aria-current=is_current on:click=go>
                    <span class="number">{step}</span><code class="grow">{name}</code><small class="quiet">{label}</small>
                </button>
            }
            .into_any(),
        )
    }
}
