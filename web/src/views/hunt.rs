//! "Hunt with my rules": a worker checks generated functions until it is done or is stopped.

use std::sync::Arc;

use gisel_messages::{Fault, Haul, Progress, Setup};
use gisel_state::counted;
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{paragraph, small_button, tag};
use crate::client::Client;
use crate::store::Actions;

const FUNCTIONS: u64 = 2000;
const ABOUT: &str = "Checks them on generated functions.";

#[derive(Clone, Copy)]
pub struct Hunter {
    pub rules_and_options: Signal<Arc<Setup>>,
    pub worker: Client,
    pub act: Actions,
}

#[derive(Clone, Default, PartialEq)]
struct Hunt {
    /// Each hunt has the next, so that another looks at other functions.
    seed: u64,
    subject: Arc<Setup>,
    is_running: bool,
    failure: Option<String>,
}

impl Hunter {
    pub fn view(self) -> AnyView {
        let hunt = RwSignal::new(Hunt::default());
        let is_running = move || hunt.read().is_running;
        let press = move |_| match untrack(is_running) {
            true => self.worker.stop(),
            false => spawn_local(self.run(hunt)),
        };
        let status = move || match hunt.get() {
            Hunt { seed: 0, .. } => paragraph("quiet grow", ABOUT),
            Hunt { failure: Some(reason), .. } => paragraph("note bad grow", reason),
            Hunt { seed, .. } => paragraph("quiet grow", figures(&self.haul(), seed)),
        };
        let is_outdated = move || {
            let hunt = hunt.read();
            hunt.seed > 0 && hunt.subject.rules != self.rules_and_options.read().rules
        };
        let faults = move || {
            let keyed = |it: &Fault| (hunt.read().seed, it.clone());
            self.haul().faults.iter().map(keyed).collect::<Vec<_>>()
        };
        // By kind, so that a row keeps the focus while its count grows.
        let kind = |(seed, it): &(u64, Fault)| (*seed, it.step.clone(), it.cause.clone());
        view! {
            <section class="stack hunt" aria-label="Hunt">
                <div class="row">
                    <button class="small" on:click=press>{move || if is_running() { "Stop the hunt" } else { "Hunt with my rules" }}</button>
                    {status}
                </div>
                <p class="note warn" hidden=move || !is_outdated()>"The rules have changed since this hunt began."</p>
                <ul class="attempts"><For each=faults key=kind children=move |(_, fault)| self.fault(fault, hunt) /></ul>
            </section>
        }
        .into_any()
    }

    fn haul(self) -> Haul {
        if let Progress::Hunt(haul) = self.worker.progress.get() { haul } else { Haul::default() }
    }

    async fn run(self, hunt: RwSignal<Hunt>) {
        let Self { worker, .. } = self;
        let (subject, seed) =
            (self.rules_and_options.get_untracked(), hunt.read_untracked().seed + 1);
        worker.progress.set(Progress::None);
        worker.fault.set(None);
        hunt.set(Hunt { seed, subject: subject.clone(), is_running: true, failure: None });
        let failure = match worker.hunt(Setup::clone(&subject), seed, FUNCTIONS).await {
            Some(answer) => answer.err(),
            None => worker.fault.get_untracked(),
        };
        worker.stop();
        let failure = failure.map(|reason| format!("The hunt stopped: {reason}."));
        hunt.set(Hunt { seed, subject, is_running: false, failure });
    }

    fn fault(self, fault: Fault, hunt: RwSignal<Hunt>) -> AnyView {
        let Fault { step, is_of_own_rule, input, .. } = fault.clone();
        let count = move || {
            let haul = self.haul();
            let own = haul
                .faults
                .iter()
                .find(|it| (&it.step, &it.cause) == (&fault.step, &fault.cause))?;
            Some(format!("{} with {}", counted(own.count as usize, "step"), own.cause))
        };
        let name = step.clone();
        // With the rules as they are now, so that it shows whether an edit has mended them.
        let open = move || {
            let (input, args) = (input.clone(), hunt.read_untracked().subject.args.clone());
            let make = |basis| async move { Some(Setup { input, args, ..basis }) };
            let what = format!("the case in which {name} was wrong");
            self.act.open_case(make, Some(name.clone()), what);
        };
        view! {
            <li>
                <b class="mono">"✗ "{step}</b>
                {is_of_own_rule.then(|| tag("own", "your rule"))}
                <span class="quiet">{count}</span>
                {small_button("Open this case", open)}
            </li>
        }
        .into_any()
    }
}

fn figures(haul: &Haul, seed: u64) -> String {
    let Haul { functions, proved, tested, unjudged, faults } = haul;
    let wrong: u64 = faults.iter().map(|fault| fault.count).sum();
    format!(
        "{functions} of {FUNCTIONS} functions, from seed {seed}. \
        Steps: {wrong} wrong, {proved} proved, {tested} tested, {unjudged} not judged."
    )
}
