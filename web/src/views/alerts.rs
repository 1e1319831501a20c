//! What has gone wrong, above the panes, each with what can be done about it.

use gisel_state::{Workspace, counted};
use leptos::prelude::*;

use super::parts::small_button;
use super::sheet::Takeaway;
use crate::browser;
use crate::store::Actions;

pub const EXAMPLES_MISSING: &str = "The examples could not be downloaded.";

#[derive(Clone, Copy)]
pub struct Alerts {
    pub alert: Signal<Option<String>>,
    pub engine_fault: Signal<Option<String>>,
    pub lacks_examples: bool,
    /// Whether storage has refused the draft on show, and how many it has refused in all.
    pub is_refused: Signal<bool>,
    pub refused_count: Signal<usize>,
    pub retry: Callback<()>,
    pub take_away: Callback<Takeaway>,
    pub act: Actions,
}

impl Alerts {
    pub fn view(self) -> AnyView {
        let dismiss = move || self.act.change(Workspace::dismiss_alert);
        let general = move || Some(alert(self.alert.get()?, small_button("Dismiss", dismiss)));
        let engine = move || {
            let reason = self.engine_fault.get()?;
            let message = format!(
                "The engine stopped: {reason}. Your text is kept, and the next run starts a new engine."
            );
            Some(alert(message, small_button("Run again", move || self.retry.run(()))))
        };
        let examples = self
            .lacks_examples
            .then(|| alert(EXAMPLES_MISSING.into(), small_button("Reload", browser::reload)));
        (examples, general, engine, move || self.storage()).into_any()
    }

    fn storage(self) -> Option<AnyView> {
        const WHY: &str = "the browser's storage is blocked or has no room";
        if self.is_refused.get() {
            let message = format!(
                "This draft is not saved: {WHY}. Save it as a file, or make room under Drafts."
            );
            let save = move || self.take_away.run(Takeaway::File);
            return Some(alert(message, small_button(Takeaway::File.label(), save)));
        }
        let count = Some(self.refused_count.get()).filter(|&count| count > 0)?;
        let message = format!(
            "Drafts has {} not saved, which closing this tab would lose: {WHY}.",
            counted(count, "piece") + " of work"
        );
        Some(alert(message, ().into_any()))
    }
}

fn alert(message: String, action: AnyView) -> AnyView {
    view! { <div class="alert note bad" role="alert"><span class="grow">{message}</span>{action}</div> }
        .into_any()
}
