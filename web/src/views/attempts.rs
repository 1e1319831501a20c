//! Why no rule fired on an instruction: those that were tried, each with the first test that failed.

use gisel_messages::{Attempt, Attempts, PassInfo, Pick};
use gisel_state::RunResult;
use leptos::prelude::*;

use super::parts::{button, code, paragraph, section, with_code};
use crate::asking::answers;
use crate::browser;
use crate::client::Client;
use crate::store::Actions;

pub const STALE: &str = "The text has an error, so it has not run.";

#[derive(Clone, Copy)]
pub struct TriedOn {
    pub result: Signal<Option<RunResult>>,
    pub is_stale: Signal<bool>,
    pub engine: Client,
    pub act: Actions,
}

impl TriedOn {
    /// The engine is asked only while the list is open, since it must run again to answer.
    pub fn view(self, pick: Signal<Option<Pick>>, starts_open: bool) -> AnyView {
        let is_open = RwSignal::new(starts_open);
        let question =
            move || self.result.read().as_ref().and(pick.get()).filter(|_| is_open.get());
        let attempts = answers(question, move |pick| self.engine.attempts(pick));
        let list = move || {
            // The lines of the editor are then not those that ran.
            if self.is_stale.get() && matches!(pick.get(), Some(Pick::SourceLine(_))) {
                return paragraph("quiet", STALE);
            }
            let Attempts { attempts, note } = attempts.get();
            let visits = attempts.chunk_by(|a, b| (&a.pass, &a.inst) == (&b.pass, &b.inst));
            let visits = visits.map(|visit| self.visit(visit)).collect_view();
            (visits, note.map(|note| paragraph("quiet", note))).into_any()
        };
        let on_toggle = move |event| {
            is_open.set(event_target::<web_sys::Element>(&event).has_attribute("open"))
        };
        view! { <details open=starts_open on:toggle=on_toggle><summary>"Rules tried on this instruction"</summary>{list}</details> }.into_any()
    }

    /// One visit of a combiner. The rule that fired goes first, as the likeliest interest.
    fn visit(self, visit: &[Attempt]) -> AnyView {
        let (fired, missed): (Vec<_>, Vec<_>) =
            visit.iter().cloned().partition(|it| it.result.is_ok());
        let rows = fired.into_iter().chain(missed).map(|Attempt { rule, result, .. }| {
            let result = result.map_or_else(miss, |step| fired_at(step, self.act));
            view! { <li><code>{rule}</code>{result}</li> }
        });
        let Attempt { pass, inst, .. } = &visit[0];
        let body = view! { {code(inst, "mir")}<ul class="attempts">{rows.collect_view()}</ul> };
        section(PassInfo::title_of(pass), body.into_any())
    }
}

pub fn fired_at(step: usize, act: Actions) -> AnyView {
    button("small fired", format!("✓ fired at step {step}"), move || {
        act.go_to(step);
        browser::reveal(".detail");
    })
}

pub fn miss(reason: String) -> AnyView {
    view! { <span class="miss">{with_code(&reason)}</span> }.into_any()
}
