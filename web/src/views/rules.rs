//! The Rules tab: the user's own rules, where each fired, and why it did not.

use std::sync::Arc;

use gisel_messages::{Miss, OwnRule, PassInfo, RuleReport};
use gisel_state::{Panel, RunResult};
use leptos::prelude::*;

use super::attempts::{STALE, fired_at, miss};
use super::hunt::Hunter;
use super::parts::{code, editor_host, paragraph, small_button};
use super::rule_check::RuleChecker;
use crate::asking::answers;
use crate::browser;
use crate::client::Client;
use crate::editor::EditorHandle;
use crate::store::Actions;
use crate::switches::Switches;

const STARTER: &str = "\
// Adding a value to itself is a shift: x + x => x << 1
def add_self_to_shl : GICombineRule<
  (defs root:$r),
  (match (G_ADD $r, $x, $x)),
  (apply (G_SHL $r, $x, (GITypeOf<\"$x\"> 1)))>;
";

const PATTERN: &str = "\
// A shift left by one is an addition.
def double : Pat<(shl GPR32:$x, (i64 1)), (ADDWrr $x, $x)>;
";

const APPLIED_IN_CXX: &str = "LLVM applies this rule in C++, where what it builds inherits no \
    flags. So the option “Flags of what a pattern builds” does not affect it. Remove AppliedInCxx \
    or MatchedInCxx, and it is applied as a pattern.";

const NO_RULE: &str = "No rule or pattern here. A chain shows in the Legality tab.";

/// Each report costs a run, so the rules after these wait to be asked about.
const REPORTED_AT_ONCE: usize = 6;

#[derive(Clone, Copy)]
pub struct RulesPanel {
    pub editor: EditorHandle,
    pub is_on_show: Signal<bool>,
    pub is_blank: Signal<bool>,
    pub own_rules: Signal<Arc<[OwnRule]>>,
    pub result: Signal<Option<RunResult>>,
    pub is_stale: Signal<bool>,
    pub switches: Switches,
    pub checker: RuleChecker,
    pub hunter: Hunter,
    pub engine: Client,
    pub act: Actions,
}

impl RulesPanel {
    pub fn view(self) -> AnyView {
        // Without their lines, so that typing rebuilds nothing.
        let rules = Memo::new(move |_| {
            let rules = self.own_rules.get();
            rules.iter().map(|rule| OwnRule { line: 0, ..rule.clone() }).collect::<Vec<_>>()
        });
        let body = move || {
            match rules.get() {
            rules if rules.is_empty() && !self.is_blank.get() => paragraph("quiet", NO_RULE),
            rules if rules.is_empty() => view! {
                <p class="quiet">"Write a GICombineRule with any C++ that it calls, a selection Pat or a legality chain. It runs as you type, ahead of the built-in ones. Or choose \"Edit a copy\" in the rule list."</p>
                <div class="row">
                    {small_button("Start from a small rule", move || self.editor.get_value().append(STARTER))}
                    {small_button("Start from a small pattern", move || self.editor.get_value().append(PATTERN))}
                </div>
            }
            .into_any(),
            rules => {
                let rules = rules.into_iter().enumerate();
                rules.map(|(index, it)| self.rule(it, index < REPORTED_AT_ONCE)).collect_view().into_any()
            }
        }
        };
        view! {
            {editor_host(self.editor)}
            <div class="drawer stack" tabindex="0" role="group" aria-label="What your rules did">{body}{self.hunter.view()}</div>
        }
        .into_any()
    }

    fn rule(self, rule: OwnRule, is_wanted: bool) -> AnyView {
        let (name, is_wanted) = (StoredValue::new(rule.name), RwSignal::new(is_wanted));
        let question = move || {
            let is_asked = is_wanted.get() && self.is_on_show.get() && !self.is_stale.get();
            self.result.read().as_ref().filter(|_| is_asked).map(|_| name.get_value())
        };
        let report = answers(question, move |name| self.engine.rule_report(name));
        let report = move || {
            match (self.result.read().is_some(), self.is_stale.get()) {
            (false, _) => paragraph("quiet", "There is no function to try it on."),
            (true, true) => paragraph("quiet", STALE),
            _ if is_wanted.get() => self.report(report.get()),
            _ => view! { <div>{small_button("Where was it tried?", move || is_wanted.set(true))}</div> }
                .into_any(),
        }
        };
        let (check, verdict) = self.checker.of(name);
        let is_on = move || !self.switches.disabled.read().contains(&name.read_value());
        let switch =
            move |event| self.switches.switch(vec![name.get_value()], event_target_checked(&event));
        view! {
            <section class="stack">
                <div class="row">
                    <label class="grow"><input type="checkbox" prop:checked=is_on on:change=switch /><b class="mono">{name.get_value()}</b></label>
                    {check}
                </div>
                {verdict}
                {rule.is_copy.then(|| paragraph("quiet", "It takes the place of the built-in rule of this name."))}
                {rule.is_applied_in_cxx.then(|| paragraph("quiet", APPLIED_IN_CXX))}
                {report}
            </section>
        }
        .into_any()
    }

    fn report(self, RuleReport { summary, fired, misses }: RuleReport) -> AnyView {
        let fired = fired.into_iter().map(|(step, inst)| (inst, fired_at(step, self.act)));
        let misses = misses.into_iter().map(|Miss { inst, reason, passes }| {
            let passes: Vec<_> = passes.iter().map(|pass| PassInfo::title_of(pass)).collect();
            let passes = view! { <span class="quiet">{passes.join(", ")}</span> };
            (inst, (miss(reason), passes).into_any())
        });
        let rows = fired
            .chain(misses)
            .map(|(inst, result)| view! { <li>{code(&inst, "mir")}{result}</li> });
        view! { {paragraph("quiet", summary)}<ul class="attempts">{rows.collect_view()}</ul> }
            .into_any()
    }
}

/// Goes to the definition of one of the user's rules.
pub fn show_own_rule(name: &str, own_rules: &[OwnRule], editor: EditorHandle, act: Actions) {
    let line = own_rules.iter().find(|rule| rule.name == name).map_or(1, |rule| rule.line);
    act.view(|view| view.panel = Panel::Rules);
    browser::reveal(".source");
    request_animation_frame(move || editor.get_value().move_to(line, 1));
}
