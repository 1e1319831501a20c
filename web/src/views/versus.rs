//! The output beside what LLVM 22's defaults give.

use gisel_messages::{Comparison, Setup};
use gisel_state::RunResult;
use leptos::prelude::*;

use super::attempts::STALE;
use super::diff;
use super::parts::{paragraph, small_button};
use crate::asking::answers;
use crate::client::Client;
use crate::store::Actions;

const HEADS: [&str; 2] = ["With LLVM 22's defaults", "With your options and rules"];

pub fn versus(
    result: Signal<Option<RunResult>>,
    is_stale: Signal<bool>,
    reach: Signal<u32>,
    tools: Client,
    act: Actions,
) -> AnyView {
    let retry = Trigger::new();
    let question = move || {
        retry.track();
        Some((result.get()?.setup, reach.get()))
    };
    let comparison = answers(question, move |(setup, reach)| async move {
        let answer = tools.compare_with_defaults(Setup::clone(&setup), reach).await;
        Some(Some(
            answer.unwrap_or_else(|| Err(format!("the checker stopped: {}", tools.last_fault()))),
        ))
    });
    let body = move || match comparison.get() {
        _ if is_stale.get() => paragraph("empty", STALE),
        None => paragraph("empty", "Comparing…"),
        Some(Ok(Comparison { rows, notes })) => {
            let table = (!rows.is_empty()).then(|| diff::between(&rows, HEADS, act));
            let class = if table.is_some() { "remark" } else { "empty" };
            (paragraph(class, notes.join(" ")), table).into_any()
        }
        Some(Err(reason)) => view! {
            <div class="alert note bad" role="alert">
                <span class="grow">{format!("Nothing was compared, since {reason}.")}</span>
                {small_button("Try again", move || retry.notify())}
            </div>
        }
        .into_any(),
    };
    body.into_any()
}
