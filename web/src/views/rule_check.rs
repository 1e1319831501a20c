//! "Check this rule", which needs no input: the checker makes its own cases.

use std::collections::BTreeMap;
use std::sync::Arc;

use gisel_messages::{Judgement, Progress, RuleCheck, Setup, Verdict};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{paragraph, small_button, verdict};
use crate::browser;
use crate::client::Client;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct RuleChecker {
    rules_and_options: Signal<Arc<Setup>>,
    /// It checks one rule at a time, and is ended to stop that.
    worker: Client,
    /// The latest of each rule. They outlast its view, which a slip in the text takes away.
    checks: RwSignal<BTreeMap<String, Check>>,
    act: Actions,
}

/// It is shown only for the text that was checked.
#[derive(Clone, PartialEq)]
struct Check {
    subject: Arc<Setup>,
    /// `None` while it runs.
    answer: Option<RuleCheck>,
}

impl RuleChecker {
    pub fn new(rules_and_options: Signal<Arc<Setup>>, worker: Client, act: Actions) -> Self {
        Self { rules_and_options, worker, checks: RwSignal::default(), act }
    }

    /// The button, and the place where its verdict appears.
    pub fn of(self, name: StoredValue<String>) -> (AnyView, AnyView) {
        let latest = Memo::new(move |_| self.checks.read().get(&*name.read_value()).cloned());
        let shown = move || latest.get().filter(|it| it.subject == self.rules_and_options.get());
        let is_running = move || shown().is_some_and(|it| it.answer.is_none());
        let press = move |_| match untrack(is_running) {
            true => self.worker.stop(),
            false => spawn_local(self.run(name.get_value())),
        };
        let label = move || if is_running() { "Stop the check" } else { "Check this rule" };
        let answer = move || shown()?.answer.map(|answer| self.answer(answer, name));
        let so_far = move || is_running().then(|| self.progress());
        (
            view! { <button class="small" on:click=press>{label}</button> }.into_any(),
            view! { <div class="proof">{so_far}<div aria-live="polite">{answer}</div></div> }
                .into_any(),
        )
    }

    async fn run(self, name: String) {
        let (worker, subject) = (self.worker, self.rules_and_options.get_untracked());
        worker.abandon_after(std::time::Duration::ZERO);
        // What an earlier check had found is read as it ends, and so before this clears it.
        leptos::task::tick().await;
        worker.progress.set(Progress::None);
        worker.fault.set(None);
        let keep = |answer| {
            self.checks.write().insert(name.clone(), Check { subject: subject.clone(), answer });
        };
        keep(None);
        let judging = worker.judge_rule(Setup::clone(&subject), name.clone(), browser::base_url());
        keep(Some(judging.await.unwrap_or_else(|| self.stopped())));
    }

    fn so_far(self) -> Option<RuleCheck> {
        if let Progress::Proof(so_far) = self.worker.progress.get() { Some(so_far) } else { None }
    }

    /// What had been found by then still holds.
    fn stopped(self) -> RuleCheck {
        let judgement = Judgement::of_stopped_checker(&self.worker.last_fault());
        match untrack(|| self.so_far()) {
            Some(so_far) if so_far.judgement.verdict == Verdict::Counterexample => so_far,
            Some(so_far) => RuleCheck { judgement, ..so_far },
            None => RuleCheck::without_table(judgement),
        }
    }

    fn progress(self) -> AnyView {
        let Some(RuleCheck { judgement, rows, progress: (done, planned), .. }) = self.so_far()
        else {
            return verdict(None, None);
        };
        let lead = match judgement.verdict {
            Verdict::Counterexample => verdict(Some(judgement), None),
            _ => paragraph("note quiet", "Checking… No counterexample so far."),
        };
        view! { <progress aria-label="Types checked" value=done max=planned />{lead}{table(rows)} }
            .into_any()
    }

    fn answer(self, answer: RuleCheck, name: StoredValue<String>) -> AnyView {
        let RuleCheck { judgement, rows, mends, wrong_case, markdown, .. } = answer;
        let open = wrong_case.map(|case| {
            small_button("Open this case", move || {
                let (case, name) = (case.clone(), name.get_value());
                let what = format!("the case in which {name} is wrong");
                self.act.open_case(|_| async { Some(case) }, Some(name), what);
            })
        });
        let copy = markdown
            .map(|text| small_button("Copy for a review", move || self.act.copy(text.clone())));
        let offers = view! { <div class="row">{open}{copy}</div> }.into_any();
        let mends = mends
            .into_iter()
            .map(|mend| view! { <p class="note"><b>"To mend it, "</b>{mend}"."</p> });
        view! { {verdict(Some(judgement), Some(offers))}{mends.collect_view()}{table(rows)} }
            .into_any()
    }
}

fn table(rows: Vec<[String; 3]>) -> Option<AnyView> {
    let row = |[heading, text, remark]: [String; 3]| {
        view! { <tr><th scope="row">{heading}</th><td>{text}<span class="quiet">{remark}</span></td></tr> }
    };
    let rows = (!rows.is_empty()).then(|| rows.into_iter().map(row).collect_view())?;
    Some(view! { <table aria-label="What was checked"><tbody>{rows}</tbody></table> }.into_any())
}
