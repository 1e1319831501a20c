//! "Check this rule", which needs no input: the checker makes its own cases.

use std::sync::Arc;

use gisel_messages::{Judgement, RuleCheck, Setup};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{small_button, verdict};
use crate::client::Client;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct RuleChecker {
    pub rules_and_options: Signal<Arc<Setup>>,
    pub tools: Client,
    pub act: Actions,
}

impl RuleChecker {
    /// The button, and the place where its verdict appears.
    pub fn of(self, name: StoredValue<String>) -> (AnyView, AnyView) {
        let Self { rules_and_options, tools, .. } = self;
        // What was checked, with the answer once it has come. It is shown only for that text.
        let latest = RwSignal::new(None::<(Arc<Setup>, Option<RuleCheck>)>);
        let check = move || {
            let (subject, name) = (rules_and_options.get_untracked(), name.get_value());
            latest.set(Some((subject.clone(), None)));
            spawn_local(async move {
                let answer = tools.judge_rule(Setup::clone(&subject), name).await;
                let answer = answer.unwrap_or_else(|| RuleCheck {
                    judgement: Judgement::of_stopped_checker(&tools.last_fault()),
                    wrong_case: None,
                });
                latest.try_update(|latest| {
                    if let Some((_, slot)) = latest.as_mut().filter(|(asked, _)| *asked == subject)
                    {
                        *slot = Some(answer);
                    }
                });
            });
        };
        let shown = move || {
            let (_, answer) = latest.get().filter(|(of, _)| *of == rules_and_options.get())?;
            Some(self.verdict(answer, name))
        };
        (
            small_button("Check this rule", check),
            view! { <div aria-live="polite">{shown}</div> }.into_any(),
        )
    }

    fn verdict(self, answer: Option<RuleCheck>, name: StoredValue<String>) -> AnyView {
        let Some(RuleCheck { judgement, wrong_case }) = answer else { return verdict(None, None) };
        let offer = wrong_case.map(|case| {
            small_button("Open this case", move || {
                let (case, name) = (case.clone(), name.get_value());
                let what = format!("the case in which {name} is wrong");
                self.act.open_case(|_| async { Some(case) }, Some(name), what);
            })
        });
        verdict(Some(judgement), offer)
    }
}
