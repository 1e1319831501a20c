//! The interpreter's inputs, and how its run ended.

use gisel_messages::{Evaluation, StepView, TypedValues};
use leptos::prelude::*;

use super::parts::{paragraph, small_button};
use crate::store::Actions;

pub fn inputs(shown: Signal<StepView>, values: Signal<TypedValues>, act: Actions) -> AnyView {
    let evaluation = Memo::new(move |_| shown.read().evaluation.clone().unwrap_or_default());
    let fields = Memo::new(move |_| evaluation.get().inputs);
    let field = move |(name, ty): (String, String)| {
        let key = StoredValue::new(name.clone());
        let typed = move || {
            let values = values.read();
            let own = values.typed.iter().find(|(name, _)| *name == *key.read_value());
            own.map(|(_, value)| value.clone()).unwrap_or_default()
        };
        let on_input = move |event| {
            act.view(|view| view.set_value(&key.get_value(), &event_target_value(&event)));
        };
        view! {
            <label>
                <code class="tok-register">{name}</code><code class="tok-type">{ty}</code>
                <input type="text" spellcheck="false" placeholder="0" prop:value=typed on:input=on_input />
            </label>
        }
    };
    let ending = move || match evaluation.get() {
        Evaluation { error: Some(error), .. } => paragraph("note bad", error),
        Evaluation { ending, .. } => paragraph("ending", ending),
    };
    let clear = move || act.view(|view| view.values = TypedValues::default());
    view! {
        <div class="interpreter stack" tabindex="0" role="group" aria-label="Inputs">
            <div class="inputs row">
                {move || fields.get().into_iter().map(field).collect_view()}
                {small_button("Clear", clear)}
            </div>
            <p class="quiet" hidden=move || values.read().may_pin>"Type values such as -1, 0xff, 1.5, nan, poison or <1, 2>."</p>
            <div aria-live="polite">{ending}</div>
        </div>
    }
    .into_any()
}
