//! The middle pane: the function to run, the steps that it took, and the scrubber.

use std::sync::Arc;

use gisel_messages::{Args, DUMP, Dump};
use gisel_state::{Verdicts, options};
use leptos::prelude::*;

use super::parts::{CLOSE, FIRST, LAST, LEFT, RIGHT, button, icon, icon_button};
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct StepsPane {
    pub functions: Signal<Arc<[String]>>,
    pub function: Signal<String>,
    pub dumps: Signal<Arc<[Dump]>>,
    pub args: Signal<Args>,
    pub shown_step: Signal<usize>,
    pub verdicts: Signal<Verdicts>,
    pub act: Actions,
}

impl StepsPane {
    pub fn view(self, list: AnyView, lineage: AnyView, transport: AnyView) -> AnyView {
        view! {
            <section class="pane steps" aria-label="Steps">
                <div class="bar"><h2>"Steps"</h2>{self.functions()}</div>
                {move || (self.dumps.read().len() > 1).then(|| self.dumps())}
                {self.other_options()}
                {list}
                {lineage}
                {self.tally()}
                {transport}
            </section>
        }
        .into_any()
    }

    fn functions(self) -> impl IntoView {
        let choose =
            move |event| self.act.change(|it| it.pick_function(event_target_value(&event)));
        let option = move |name: &String| {
            let own = name.clone();
            view! { <option value=name.clone() prop:selected=move || own == *self.function.read()>{name.clone()}</option> }
        };
        view! { <select aria-label="Function" on:change=choose>{move || self.functions.get().iter().map(option).collect_view()}</select> }
    }

    fn dumps(self) -> impl IntoView {
        let choose =
            move |event| self.act.edit_options(|args| args.set(DUMP, &event_target_value(&event)));
        let option = |(number, dump): (usize, &Dump)| {
            let (value, is_default) = (number.to_string(), dump.is_default);
            let is_chosen = move || {
                self.args.read().get(DUMP).map_or(is_default, |it| it.parse() == Ok(number))
            };
            view! { <option value=value prop:selected=is_chosen>{format!("{number}. {}", dump.title)}</option> }
        };
        let options = (1..).zip(self.dumps.get().iter()).map(option).collect_view();
        view! { <label class="bar">"Dump"<select on:change=choose>{options}</select></label> }
    }

    /// Each option in force that no other control on the screen shows.
    fn other_options(self) -> impl IntoView {
        let unseen = Memo::new(move |_| options::unseen(&self.args.read()));
        let chip = move |option: String| {
            let (label, text) = (format!("Remove {option}"), option.clone());
            let remove = move |_| self.act.edit_options(|args| options::remove(args, &option));
            view! { <button class="chip" aria-label=label.clone() title=label on:click=remove><span>{text}</span>{icon(CLOSE)}</button> }
        };
        view! {
            <div class="in-force row" role="group" aria-label="Other options in force" hidden=move || unseen.read().is_empty()>
                {move || unseen.get().into_iter().map(chip).collect_view()}
            </div>
        }
    }

    /// The verdicts so far, with a way to the next wrong step.
    fn tally(self) -> impl IntoView {
        let tally = Memo::new(move |_| self.verdicts.read().tally());
        let wrong = Memo::new(move |_| tally.get().wrong);
        let next_wrong = move || {
            let next = self.verdicts.read_untracked().next_wrong(self.shown_step.get_untracked());
            next.inspect(|&step| self.act.go_to(step));
        };
        view! {
            <div class="tally row">
                {move || (wrong.get() > 0).then(|| button("small bad", format!("✗ {} wrong", wrong.get()), next_wrong))}
                <span>{move || tally.get().sentence()}</span>
            </div>
        }
    }
}

pub fn transport(step: Signal<usize>, count: Signal<usize>, act: Actions) -> AnyView {
    let at_start = Signal::derive(move || step.get() == 0);
    let at_end = Signal::derive(move || step.get() == count.get());
    // The value is set again when the maximum grows, since the old maximum may have cut it short.
    let value = move || step.get().min(count.get()).to_string();
    view! {
        <div class="transport">
            {icon_button("Go to the input", FIRST, at_start, move || act.go_to(0))}
            {icon_button("Previous step", LEFT, at_start, move || act.move_by(-1))}
            <input type="range" aria-label="Step" min="0" max=move || count.get().to_string() prop:value=value
                on:input=move |event| act.go_to(event_target_value(&event).parse().unwrap_or(0)) />
            {icon_button("Next step", RIGHT, at_end, move || act.move_by(1))}
            {icon_button("Last step", LAST, at_end, move || act.go_to(usize::MAX))}
        </div>
    }
    .into_any()
}
