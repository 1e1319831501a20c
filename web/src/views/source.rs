//! The left pane: its tabs, the panel of each, and the problems under them.

use std::sync::Arc;

use gisel_messages::OwnRule;
use gisel_state::Panel;
use leptos::prelude::*;
use web_sys::FileList;

use super::parts::{choice, file_button, group};
use crate::store::Actions;

pub type Body = Box<dyn Fn() -> AnyView + Send>;

#[derive(Clone, Copy)]
pub struct SourcePane {
    pub panel: Signal<Panel>,
    pub is_ir: Signal<bool>,
    pub own_rules: Signal<Arc<[OwnRule]>>,
    pub open_files: Callback<FileList>,
    pub act: Actions,
}

impl SourcePane {
    pub fn view(self, bodies: [(Panel, Body); 4], problems: AnyView) -> AnyView {
        let tabs = bodies.iter().map(|&(panel, _)| self.tab(panel)).collect();
        view! {
            <section class="pane source" aria-label="Source">
                <div class="bar">
                    {group("tabs", "Source", tabs)}
                    {file_button("small plain push", "Open…", true, self.open_files)}
                </div>
                {bodies.into_iter().map(|(panel, body)| self.panel(panel, body)).collect_view()}
                {problems}
            </section>
        }
        .into_any()
    }

    fn tab(self, panel: Panel) -> AnyView {
        let label = Signal::derive(move || match (panel, self.own_rules.read().len()) {
            (Panel::Input, _) => if self.is_ir.get() { "IR" } else { "MIR" }.into(),
            (Panel::Rules, 0) => "Rules".into(),
            (Panel::Rules, count) => format!("Rules ({count})"),
            (Panel::RuleList, _) => "Rule list".into(),
            (Panel::Legality, _) => "Legality".into(),
        });
        choice(self.panel, panel, label, move |panel| self.act.view(|view| view.panel = panel))
    }

    /// A panel is built when it is first shown, and kept from then on.
    fn panel(self, panel: Panel, body: Body) -> AnyView {
        let is_on_show = move || self.panel.get() == panel;
        let was_shown = Memo::new(move |before| before == Some(&true) || is_on_show());
        view! { <div class="panel" hidden=move || !is_on_show()>{move || was_shown.get().then(|| untrack(&body))}</div> }.into_any()
    }
}
