//! The pipeline strip: a switch and a button for each pass, with its count and its worst verdict.

use gisel_messages::{Args, PASSES, PassInfo, Scope, StepView};
use gisel_state::strip::{self, Outcome};
use gisel_state::{RunResult, Verdicts, options};
use leptos::prelude::*;

use super::parts::truth;
use crate::browser;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct Strip {
    pub args: Signal<Args>,
    pub is_ir: Signal<bool>,
    pub result: Signal<Option<RunResult>>,
    pub shown: Signal<StepView>,
    pub verdicts: Signal<Verdicts>,
    pub act: Actions,
}

/// The pass that is on show, and whether as a whole. `None` is the input or the output.
type Current = Memo<Option<(String, bool)>>;

impl Strip {
    pub fn view(self) -> AnyView {
        let Self { args, is_ir, result, shown, act, .. } = self;
        let stops = Memo::new(move |_| strip::stops(&args.read(), is_ir.get()));
        let current = Memo::new(move |_| {
            let (result, StepView { step, scope, .. }) = (result.get()?, &*shown.read());
            let mut passes = result.timeline.steps_by_pass();
            let (name, _) = match scope {
                Scope::Step => passes.find(|(_, steps)| steps.contains(step))?,
                Scope::Pass(index) => passes.nth(*index)?,
                Scope::Assembly => return None,
            };
            Some((name.to_string(), *scope != Scope::Step))
        });
        Effect::new(move || {
            current.read();
            browser::reveal_sideways(".strip", "[aria-current]");
        });
        let is_at_input =
            Memo::new(move |_| shown.read().steps_done.1 == 0 && current.read().is_none());
        view! {
            <nav class="strip" aria-label="Pipeline">
                <div class="stop">
                    <button class="plain" title="The input" aria-current=move || is_at_input.get().then_some("step") on:click=move |_| act.go_to(0)>
                        "Input"
                    </button>
                </div>
                <For each=move || stops.get() key=|at| *at children=move |at| self.stop(&PASSES[at], current) />
            </nav>
        }
        .into_any()
    }

    fn stop(self, pass: &'static PassInfo, current: Current) -> AnyView {
        let timeline = move || self.result.get().map(|it| it.timeline).unwrap_or_default();
        let outcome = Memo::new(move |_| {
            Outcome::of(pass, &self.args.read(), &timeline(), &self.verdicts.read())
        });
        let switch = move |_| {
            let skipped = untrack(timeline).skipped.clone();
            self.act.edit_options(|args| match outcome.get_untracked() {
                Outcome::Skipped => options::insist_on_pass(args, pass.name, &skipped),
                _ => options::toggle_pass(args, pass.name),
            });
        };
        let choose = move |_| match outcome.get_untracked() {
            Outcome::Ran { .. } => {
                self.act.change(|workspace| workspace.go_to_pass(pass.name));
                browser::reveal(".detail");
            }
            other => self.act.say(&format!("{}: {}.", pass.title, other.words())),
        };
        let figures = move || match outcome.get() {
            Outcome::Ran { steps, has_stopped: true, .. } => {
                view! { <span class="count">{steps}</span><span class="tag bad">"stops"</span> }
                    .into_any()
            }
            Outcome::Ran { steps, worst, .. } => view! {
                <span class="count">{steps}</span>
                {worst.map(|it| view! { <span class="badge" title=it.word() /> })}
            }
            .into_any(),
            _ => ().into_any(),
        };
        let own = move || current.get().filter(|(name, _)| name == pass.name).map(|it| it.1);
        let about = move || format!("{}: {}", pass.label, outcome.get().words());
        view! {
            <div class="stop" class:off=move || !outcome.get().is_on()>
                {(!pass.is_translator()).then(|| view! {
                    <input type="checkbox" aria-label=format!("Run {}", pass.label) title=format!("Run {}", pass.name)
                        prop:checked=move || outcome.get().is_on() on:change=switch />
                })}
                <button class="plain" aria-label=about title=move || format!("{}: {}", pass.title, outcome.get().words())
                    aria-current=move || own().map(|_| "step") aria-pressed=move || truth(own() == Some(true)) on:click=choose>
                    <span class="label">{pass.label}</span>{figures}
                </button>
            </div>
        }
        .into_any()
    }
}
