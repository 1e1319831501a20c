//! The output beside what the defaults give, or the other release.

use gisel_messages::{Args, Comparison, Parting, Rival, Setup};
use gisel_state::RunResult;
use leptos::prelude::*;

use super::attempts::STALE;
use super::diff;
use super::parts::{choice, group, paragraph, small_button};
use crate::asking::answers;
use crate::client::Client;
use crate::store::Actions;

#[derive(Clone, Copy)]
pub struct Versus {
    pub result: Signal<Option<RunResult>>,
    pub is_stale: Signal<bool>,
    pub args: Signal<Args>,
    pub rival: Signal<Rival>,
    pub reach: Signal<u32>,
    pub tools: Client,
    pub act: Actions,
}

impl Versus {
    pub fn view(self) -> AnyView {
        let Self { result, rival, reach, tools, .. } = self;
        let retry = Trigger::new();
        let question = move || {
            retry.track();
            Some((result.get()?.setup, rival.get(), reach.get()))
        };
        let comparison = answers(question, move |(setup, rival, reach)| async move {
            let answer = tools.compare(Setup::clone(&setup), rival, reach).await;
            let stopped = || Err(format!("the checker stopped: {}", tools.last_fault()));
            Some(Some((headings(&setup.args, rival), answer.unwrap_or_else(stopped))))
        });
        let body = move || match comparison.get() {
            _ if self.is_stale.get() => paragraph("empty", STALE),
            Some((heads, _)) if heads != headings(&self.args.read(), rival.get()) => {
                paragraph("empty", "Comparing…")
            }
            None => paragraph("empty", "Comparing…"),
            Some((heads, Ok(comparison))) => self.comparison(comparison, heads),
            Some((_, Err(reason))) => view! {
                <div class="alert note bad" role="alert">
                    <span class="grow">{format!("Nothing was compared, since {reason}.")}</span>
                    {small_button("Try again", move || retry.notify())}
                </div>
            }
            .into_any(),
        };
        (self.rivals(), body).into_any()
    }

    fn rivals(self) -> AnyView {
        let choose = move |rival| self.act.view(|view| view.rival = rival);
        let other = move || format!("With LLVM {}", self.args.read().other_release().number());
        let choices = vec![
            choice(self.rival, Rival::Defaults, "With the defaults", choose),
            choice(self.rival, Rival::OtherRelease, Signal::derive(other), choose),
        ];
        view! { <div class="bar"><span class="quiet">"Compare"</span>{group("segments", "Compare", choices)}</div> }.into_any()
    }

    fn comparison(
        self,
        Comparison { rows, notes, partings }: Comparison,
        heads: [String; 2],
    ) -> AnyView {
        let table = (!rows.is_empty()).then(|| diff::between(&rows, heads, self.act));
        let class = if table.is_some() || !partings.is_empty() { "remark stack" } else { "empty" };
        let partings = partings.into_iter().map(|Parting { sentence, step }| {
            let go = small_button(format!("Go to step {step}"), move || self.act.go_to(step));
            view! { <p>{sentence}" "{go}</p> }
        });
        let notes = (!notes.is_empty()).then(|| paragraph("quiet", notes.join(" ")));
        view! { <div class=class tabindex="0">{partings.collect_view()}{notes}</div>{table} }
            .into_any()
    }
}

fn headings(args: &Args, rival: Rival) -> [String; 2] {
    let [own, other] =
        [args.release(), args.other_release()].map(|it| format!("With LLVM {}", it.number()));
    match rival {
        Rival::Defaults => [format!("{own}'s defaults"), "With your options and rules".into()],
        Rival::OtherRelease => [other, own],
    }
}
