//! The built-in rules in LLVM's groups and the selector's patterns by theme,
//! each with its switch, hits and source.

use std::collections::BTreeMap;
use std::sync::Arc;

use gisel_messages::{Args, OwnRule, RuleEntry};
use gisel_state::{Panel, RuleFilter, RunResult, counted, rule_source};
use leptos::prelude::*;

use super::parts::{DOWN, RIGHT, code, icon, paragraph, small_button, summary, tag, toggle, truth};
use super::rule_check::RuleChecker;
use super::rules::show_own_rule;
use crate::asking::answers;
use crate::browser;
use crate::client::Client;
use crate::editor::EditorHandle;
use crate::store::Actions;
use crate::switches::Switches;

#[derive(Clone, Copy)]
pub struct RuleList {
    pub search: Signal<String>,
    pub filter: Signal<RuleFilter>,
    pub args: Signal<Args>,
    pub own_rules: Signal<Arc<[OwnRule]>>,
    pub result: Signal<Option<RunResult>>,
    pub rules_editor: EditorHandle,
    pub switches: Switches,
    pub checker: RuleChecker,
    pub engine: Client,
    pub act: Actions,
}

/// The name and source of each Rust function that a rule may call.
type Hooks = Vec<(String, String)>;

/// By release and rule, the first line of its check.
type Standings = BTreeMap<String, BTreeMap<String, String>>;

#[derive(Clone, Copy)]
struct Rows {
    list: RuleList,
    hits: Memo<BTreeMap<String, usize>>,
    /// `None` if they could not be downloaded.
    hooks: Signal<Option<Hooks>>,
    standings: RwSignal<Standings>,
}

impl RuleList {
    pub fn view(self) -> AnyView {
        let Self { search, switches, engine, act, .. } = self;
        let releases = Memo::new(move |_| self.args.with(|it| (it.release(), it.other_release())));
        let all =
            answers(move || Some(releases.get()), move |(own, other)| engine.rule_list(own, other));
        let hits = Memo::new(move |_| {
            let mut hits = BTreeMap::new();
            let result = self.result.read();
            let steps = result.iter().flat_map(|result| &result.timeline.steps);
            for step in steps.filter(|step| step.role.is_rule()) {
                *hits.entry(step.name.clone()).or_default() += 1;
            }
            hits
        });
        let hooks = answers(
            || Some(()),
            |()| async { Some(Some(browser::fetch_json("hooks.json").await)) },
        );
        let hooks = Signal::derive(move || hooks.get().unwrap_or(Some(Hooks::new())));
        let standings = answers(|| Some(()), |()| browser::fetch_json("standings.json"));
        let rows = Rows { list: self, hits, hooks, standings };
        let found = Memo::new(move |_| {
            let is_wanted = |rule: &&RuleEntry| match self.filter.get() {
                RuleFilter::All => true,
                RuleFilter::FiredOrOff => {
                    hits.read().contains_key(&rule.name)
                        || switches.disabled.read().contains(&rule.name)
                }
                RuleFilter::Different => rule.difference.is_some(),
            };
            grouped(all.read().iter().filter(is_wanted), &search.read())
        });
        let groups = move || {
            let groups = found.get();
            match groups.iter().map(Vec::len).sum() {
                0 if all.read().is_empty() => paragraph("empty", "Listing the rules…"),
                0 => paragraph("empty", "No rule matches."),
                count => {
                    groups.into_iter().map(|it| rows.group(it, count)).collect_view().into_any()
                }
            }
        };
        let switch_all = move |on| {
            switches.switch(switchable(&all.read_untracked()), on);
        };
        let filter = move |own, label: Signal<String>| {
            let is_on = move || self.filter.get() == own;
            let next = move || if untrack(is_on) { RuleFilter::All } else { own };
            toggle("chip", label, is_on, move || {
                let next = next();
                act.view(|view| view.rule_filter = next);
            })
        };
        let differs = move || format!("Differs from {}", self.args.read().other_release().number());
        let on_search = move |event| act.view(|view| view.rule_search = event_target_value(&event));
        view! {
            <div class="bar wraps">
                <input type="search" class="grow" aria-label="Search the rules" placeholder="Name, opcode or words"
                    prop:value=search on:input=on_search />
                {filter(RuleFilter::FiredOrOff, "Fired or off".into())}
                {filter(RuleFilter::Different, Signal::derive(differs))}
                {small_button("All on", move || switch_all(true))}
                {small_button("All off", move || switch_all(false))}
            </div>
            <div class="scroll">{groups}</div>
        }
        .into_any()
    }
}

/// The rules that have every word of `search`, by group.
fn grouped<'a>(rules: impl Iterator<Item = &'a RuleEntry>, search: &str) -> Vec<Vec<RuleEntry>> {
    let words = search.to_ascii_lowercase();
    let mut groups: Vec<Vec<RuleEntry>> = Vec::new();
    for rule in rules {
        let RuleEntry { name, group, summary, source, .. } = rule;
        let text = format!("{name} {group} {summary} {source}").to_ascii_lowercase();
        if words.split_whitespace().all(|word| text.contains(word)) {
            match groups.iter_mut().find(|members| members[0].group == *group) {
                Some(members) => members.push(rule.clone()),
                None => groups.push(vec![rule.clone()]),
            }
        }
    }
    groups
}

impl Rows {
    /// `listed` is how many rules the whole list has. The fewer, the more is open.
    fn group(self, rules: Vec<RuleEntry>, listed: usize) -> AnyView {
        let (title, size) = (rules[0].group.clone(), rules.len());
        let names = StoredValue::new(switchable(&rules));
        let hits = Signal::derive(move || {
            names.read_value().iter().filter_map(|name| self.hits.read().get(name).copied()).sum()
        });
        let chosen = RwSignal::new(None);
        let is_open = Memo::new(move |was_open| {
            chosen
                .get()
                .unwrap_or_else(|| was_open == Some(&true) || listed <= 30 || hits.get() > 0)
        });
        let rule = move |rule: &RuleEntry| {
            let is_sought = listed == 1 || *self.list.search.read_untracked() == rule.name;
            self.rule(rule.clone(), is_sought)
        };
        view! {
            <div class="group">
                {self.checkbox(format!("All of {title}"), names)}
                <button class="plain" aria-expanded=move || truth(is_open.get()) on:click=move |_| chosen.set(Some(!is_open.get_untracked()))>
                    {move || icon(if is_open.get() { DOWN } else { RIGHT })}{title}<span class="quiet">{size}</span>
                </button>
                {hit_count(hits)}
            </div>
            {move || is_open.get().then(|| rules.iter().map(rule).collect_view())}
        }
        .into_any()
    }

    fn rule(self, rule: RuleEntry, starts_open: bool) -> AnyView {
        let (name, is_open) = (StoredValue::new(rule.name.clone()), RwSignal::new(starts_open));
        let hits =
            Signal::derive(move || self.hits.read().get(&*name.read_value()).map_or(0, |it| *it));
        let is_replaced = Memo::new(move |_| {
            self.list.own_rules.read().iter().any(|it| it.name == *name.read_value())
        });
        let rule = StoredValue::new(rule);
        // Nothing of the built-in rule may pass for the user's copy.
        let heading = move || {
            let rule = rule.read_value();
            let (tags, about) = match is_replaced.get() {
                true => (
                    vec![tag("own", "your copy")],
                    summary("Your copy in the Rules tab takes the place of this rule."),
                ),
                false => {
                    let proposal = rule.is_proposal.then(|| tag("proposal", "proposal"));
                    let warning = rule.warning.is_some().then(|| tag("bad", "can be wrong"));
                    let difference = rule.difference.as_ref().map(|it| tag("warn", &it.label));
                    let standing = || standing_tag(&self.standing(&rule.name)?);
                    (
                        proposal
                            .into_iter()
                            .chain(warning.or_else(standing))
                            .chain(difference)
                            .collect(),
                        summary(&rule.summary),
                    )
                }
            };
            view! {
                <span class="row"><code>{rule.name.clone()}</code>{tags}{hit_count(hits)}</span>
                <span class="quiet">{about}</span>
            }
        };
        view! {
            <div class="rule">
                {self.checkbox(name.get_value(), StoredValue::new(switchable(std::slice::from_ref(&*rule.read_value()))))}
                <button class="plain" aria-expanded=move || truth(is_open.get()) on:click=move |_| is_open.update(|it| *it = !*it)>
                    {heading}
                </button>
                {move || is_open.get().then(|| self.details(rule.get_value(), is_replaced.get()))}
            </div>
        }
        .into_any()
    }

    fn standing(self, rule: &str) -> Option<String> {
        let release = self.list.args.read().release().number().to_string();
        self.standings.read().get(&release)?.get(rule).cloned()
    }

    fn checkbox(self, label: String, names: StoredValue<Vec<String>>) -> AnyView {
        let switches = self.list.switches;
        let off = move || {
            names.read_value().iter().filter(|name| switches.disabled.read().contains(name)).count()
        };
        view! {
            <input type="checkbox" aria-label=label disabled=names.read_value().is_empty()
                prop:checked=move || off() == 0 && !names.read_value().is_empty()
                prop:indeterminate=move || (1..names.read_value().len()).contains(&off())
                on:change=move |event| switches.switch(names.get_value(), event_target_checked(&event)) />
        }
        .into_any()
    }

    fn details(self, rule: RuleEntry, is_replaced: bool) -> AnyView {
        let RuleList { own_rules, rules_editor, engine, act, .. } = self.list;
        let (name, source) = (StoredValue::new(rule.name.clone()), rule.source.clone());
        let open_example = move || {
            let name = name.get_value();
            let (sought, what) = (Some(name.clone()), format!("the example of {name}"));
            let make = move |basis| async move { engine.rule_example(basis, name).await? };
            act.open_case(make, sought, what);
        };
        let edit_copy = move || {
            let editor = rules_editor.get_value();
            editor.append(&rule_source::to_add(&source, &editor.text()));
            act.view(|view| view.panel = Panel::Rules);
        };
        let show_copy =
            move || show_own_rule(&name.get_value(), &own_rules.get_untracked(), rules_editor, act);
        let is_editable = rule.is_pattern && !is_replaced;
        let is_checkable = is_editable || !is_replaced && !rule.is_selection && !is_absent(&rule);
        let standing = move || {
            let standing = self.standing(&name.read_value()).filter(|_| !is_replaced)?;
            Some(paragraph("quiet", format!("With the default options: {standing}.")))
        };
        let (check, verdict) = is_checkable.then(|| self.list.checker.of(name)).unzip();
        view! {
            <div class="stack">
                {(!is_replaced && !rule.source.is_empty()).then(|| self.source(&rule))}
                {rule.difference.clone().map(|it| paragraph("note warn", it.sentence))}
                {standing}
                <p class="quiet numbers">{rule.numbers.join("\n")}</p>
                <div class="row">
                    {(rule.has_example && !is_absent(&rule)).then(|| small_button("Open its example", open_example))}
                    {is_editable.then(|| small_button("Edit a copy", edit_copy))}
                    {is_replaced.then(|| small_button("Show your copy", show_copy))}
                    {check}
                </div>
                {verdict}
            </div>
        }
        .into_any()
    }

    fn source(self, rule: &RuleEntry) -> AnyView {
        // The comment that the source starts with is the summary, which is on show already.
        let definition = rule_source::without_comments(&rule.source);
        let pattern = listing(&definition, "tablegen");
        let is_selection = rule.is_selection;
        let rust = move || {
            let Some(hooks) = self.hooks.get() else {
                return paragraph("note bad", "The rules' Rust could not be downloaded.");
            };
            let called = hooks
                .iter()
                .filter(|(name, _)| !is_selection && rule_source::mentions(&definition, name));
            called.map(|(_, source)| listing(source, "rust")).collect_view().into_any()
        };
        (rule.warning.clone().map(|it| paragraph("note bad", it)), pattern, rust).into_any()
    }
}

fn standing_tag(standing: &str) -> Option<AnyView> {
    let tones = [("proved", "good"), ("tested", ""), ("counterexample", "bad")];
    let (word, tone) = tones.into_iter().find(|(word, _)| standing.starts_with(word))?;
    Some(tag(tone, word))
}

fn is_absent(rule: &RuleEntry) -> bool {
    rule.difference.as_ref().is_some_and(|it| it.is_absent)
}

fn switchable(rules: &[RuleEntry]) -> Vec<String> {
    rules.iter().filter(|rule| !is_absent(rule)).map(|rule| rule.name.clone()).collect()
}

fn hit_count(hits: Signal<usize>) -> impl IntoView {
    move || (hits.get() > 0).then(|| tag("good push", counted(hits.get(), "hit")))
}

fn listing(text: &str, language: &str) -> AnyView {
    view! { <pre class="listing" tabindex="0">{code(text, language)}</pre> }.into_any()
}
