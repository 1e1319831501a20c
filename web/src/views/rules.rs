//! The Rules tab: the user's own rules, where each fired, and why it did not.

use gisel_messages::{Judgement, Setup, Verdict};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{editor_host, small_button};
use super::{attempts, facts};
use crate::app::{App, Tab};
use crate::client::answers;
use crate::sync;

const STARTER: &str = "\
// Adding a value to itself is a shift: x + x => x << 1
def add_self_to_shl : GICombineRule<
  (defs root:$r),
  (match (G_ADD $r, $x, $x)),
  (apply (G_SHL $r, $x, (GITypeOf<\"$x\"> 1)))>;
";

pub fn panel(app: App) -> AnyView {
    let question = move || {
        (app.tab.get() == Tab::Rules && !app.ran.read().as_ref()?.rules.is_empty()).then_some(())
    };
    let tried = answers(question, move |()| app.engine.own_attempts());
    let rules = Memo::new(move |_| {
        app.timeline.read().own_rules.iter().take(40).cloned().collect::<Vec<_>>()
    });
    let report = move |name: String| {
        let name = StoredValue::new(name);
        let attempts = move || {
            attempts::of_rule(
                app,
                tried.read().iter().filter(|it| it.rule == *name.read_value()).cloned().collect(),
            )
        };
        let (check, verdict) = checker(app, name);
        view! {
            <section class="stack">
                <div class="row"><b class="mono grow">{name.get_value()}</b>{check}</div>
                {verdict}
                {attempts}
            </section>
        }
    };
    let body = move || {
        match rules.get() {
        rules if rules.is_empty() => view! {
            <p class="quiet">"Write a GICombineRule in TableGen, and it fires as you type, ahead of the built-in rules. Or choose \"Edit a copy\" in the rule list."</p>
            <div>{small_button("Start from a small rule", move || app.rules_editor.get_value().append(STARTER))}</div>
        }
        .into_any(),
        rules => rules.into_iter().map(report).collect_view().into_any(),
    }
    };
    view! {
        {editor_host(app.rules_editor)}
        <div class="drawer stack" tabindex="0" role="group" aria-label="What your rules did">{body}</div>
    }
    .into_any()
}

/// The "Check this rule" button, and the place where its verdict appears.
pub fn checker(app: App, name: StoredValue<String>) -> (AnyView, AnyView) {
    // The inner `None` is a check on its way.
    let verdict = RwSignal::new(None::<Option<(Judgement, Option<Setup>)>>);
    let subject = Memo::new(move |_| {
        app.setup.with(|it| Setup {
            rules: it.rules.clone(),
            args: it.args.clone(),
            ..Setup::default()
        })
    });
    Effect::watch(move || subject.track(), move |_, _, _| verdict.set(None), false);
    let check = move || {
        verdict.set(Some(None));
        let (setup, name) = (subject.get_untracked(), name.get_value());
        spawn_local(async move {
            let answer = app.tools.judge_rule(setup.clone(), name).await;
            if subject.try_get_untracked() == Some(setup) {
                verdict.set(Some(Some(answer.unwrap_or_else(|| (sync::lost(app.tools), None)))));
            }
        });
    };
    let show = move |answer: Option<(Judgement, Option<Setup>)>| {
        let (judgement, case) = answer.unzip();
        let is_wrong = judgement.as_ref().is_some_and(|it| it.verdict == Verdict::Counterexample);
        let open = case.flatten().filter(|_| is_wrong).map(|case| {
            small_button("Open this case", move || {
                let name = name.get_value();
                app.open_new(case.clone());
                app.sought_step.set_value(Some(name));
            })
        });
        facts::verdict(judgement, open)
    };
    (
        small_button("Check this rule", check),
        view! { <div aria-live="polite">{move || verdict.get().map(show)}</div> }.into_any(),
    )
}
