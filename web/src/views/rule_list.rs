//! The built-in rules, grouped as LLVM groups them, each with its switch, hits and source.

use std::collections::BTreeMap;

use gisel_messages::{Role, RuleEntry};
use leptos::prelude::*;
use leptos::task::spawn_local;

use super::parts::{
    DOWN, RIGHT, code, counted, icon, paragraph, small_button, summary, tag, toggle, truth,
};
use super::rules;
use crate::app::{App, Tab};
use crate::browser;
use crate::client::{answers, follow};

#[derive(Clone, Copy)]
struct List {
    app: App,
    hits: Memo<BTreeMap<String, usize>>,
    disabled: RwSignal<Vec<String>>,
    switching: RwSignal<Vec<(Vec<String>, bool)>>,
    /// The name and source of each Rust function that a rule may call.
    hooks: RwSignal<Vec<(String, String)>>,
}

pub fn panel(app: App) -> AnyView {
    let hits = Memo::new(move |_| {
        let mut hits = BTreeMap::new();
        for step in app.timeline.read().steps.iter().filter(|step| step.role == Role::Rule) {
            *hits.entry(step.name.clone()).or_default() += 1;
        }
        hits
    });
    let subject =
        Memo::new(move |_| app.setup.with(|setup| (setup.rules.clone(), setup.args.clone())));
    let question = move || (app.tab.get() == Tab::RuleList).then(|| subject.get());
    let disabled = answers(question, move |(rules, args)| app.engine.disabled_rules(rules, args));
    let hooks = answers(|| Some(()), |()| browser::fetch_json("hooks.json"));
    let list = List { app, hits, disabled, hooks, switching: RwSignal::default() };
    // One after another, since each switch starts from the options that the last one left.
    follow(move || list.switching.read().first().map(|_| ()), move |()| list.apply_switches());
    let (search, only_used) = (app.rule_search, RwSignal::new(false));
    let found = Memo::new(move |_| {
        let words = search.read().to_ascii_lowercase();
        let matches = |rule: &&RuleEntry| {
            let text = format!("{} {} {} {}", rule.name, rule.group, rule.summary, rule.source)
                .to_ascii_lowercase();
            let is_used = || {
                hits.read().contains_key(&rule.name) || list.disabled.read().contains(&rule.name)
            };
            words.split_whitespace().all(|word| text.contains(word))
                && (!only_used.get() || is_used())
        };
        let mut groups: Vec<Vec<RuleEntry>> = Vec::new();
        for rule in app.reference.read().rules.iter().filter(matches) {
            match groups.iter_mut().find(|group| group[0].group == rule.group) {
                Some(group) => group.push(rule.clone()),
                None => groups.push(vec![rule.clone()]),
            }
        }
        groups
    });
    let groups = move || {
        let groups = found.get();
        let count: usize = groups.iter().map(Vec::len).sum();
        match count {
            0 => paragraph("empty", "No rule matches."),
            _ => groups.into_iter().map(|rules| list.group(rules, count)).collect_view().into_any(),
        }
    };
    let all_names =
        move || app.reference.read_untracked().rules.iter().map(|rule| rule.name.clone()).collect();
    view! {
        <div class="bar wraps">
            <input type="search" class="grow" aria-label="Search the rules" placeholder="Name, opcode or words"
                prop:value=search on:input=move |event| search.set(event_target_value(&event)) />
            {toggle("chip", "Fired or off", move || only_used.get(), move || only_used.update(|it| *it = !*it))}
            {small_button("All on", move || list.switch(all_names(), true))}
            {small_button("All off", move || list.switch(all_names(), false))}
        </div>
        <div class="scroll">{groups}</div>
    }
    .into_any()
}

impl List {
    /// `listed` is how many rules the whole list has. The fewer, the more is open.
    fn group(self, rules: Vec<RuleEntry>, listed: usize) -> AnyView {
        let (title, size) = (rules[0].group.clone(), rules.len());
        let names =
            StoredValue::new(rules.iter().map(|rule| rule.name.clone()).collect::<Vec<_>>());
        let hits = Signal::derive(move || {
            names.read_value().iter().filter_map(|name| self.hits.read().get(name).copied()).sum()
        });
        let chosen = RwSignal::new(None);
        let is_open = Memo::new(move |was_open| {
            chosen
                .get()
                .unwrap_or_else(|| was_open == Some(&true) || listed <= 30 || hits.get() > 0)
        });
        view! {
            <div class="group">
                {self.checkbox(format!("All of {title}"), names)}
                <button class="plain" aria-expanded=move || truth(is_open.get()) on:click=move |_| chosen.set(Some(!is_open.get_untracked()))>
                    {move || icon(if is_open.get() { DOWN } else { RIGHT })}{title}<span class="quiet">{size}</span>
                </button>
                {hit_count(hits)}
            </div>
            {move || is_open.get().then(|| rules.iter().map(|rule| self.rule(rule.clone(), listed == 1)).collect_view())}
        }
        .into_any()
    }

    fn rule(self, rule: RuleEntry, starts_open: bool) -> AnyView {
        let (name, is_open) = (rule.name.clone(), RwSignal::new(starts_open));
        let hits = Signal::derive(move || self.hits.read().get(&name).copied().unwrap_or(0));
        let entry = rule.clone();
        view! {
            <div class="rule">
                {self.checkbox(rule.name.clone(), StoredValue::new(vec![rule.name.clone()]))}
                <button class="plain" aria-expanded=move || truth(is_open.get()) on:click=move |_| is_open.update(|it| *it = !*it)>
                    <span class="row">
                        <code>{rule.name}</code>
                        {rule.is_proposal.then(|| tag("proposal", "proposal"))}
                        {rule.warning.is_some().then(|| tag("bad", "can be wrong"))}
                        {hit_count(hits)}
                    </span>
                    <span class="quiet">{summary(&rule.summary)}</span>
                </button>
                {move || is_open.get().then(|| details(self, entry.clone()))}
            </div>
        }
        .into_any()
    }

    fn checkbox(self, label: String, names: StoredValue<Vec<String>>) -> AnyView {
        let off = move || {
            names.read_value().iter().filter(|name| self.disabled.read().contains(name)).count()
        };
        view! {
            <input type="checkbox" aria-label=label prop:checked=move || off() == 0
                prop:indeterminate=move || (1..names.read_value().len()).contains(&off())
                on:change=move |event| self.switch(names.get_value(), event_target_checked(&event)) />
        }
        .into_any()
    }

    fn switch(self, names: Vec<String>, on: bool) {
        self.switching.write().push((names, on));
    }

    async fn apply_switches(self) {
        let app = self.app;
        let waiting = std::mem::take(&mut *self.switching.write_untracked());
        for (names, on) in waiting {
            let (rules, args) = app.setup.with_untracked(|it| (it.rules.clone(), it.args.clone()));
            if let Some(args) = app.engine.switch_rules(rules, args, names, on).await {
                app.edit(|setup| setup.args = args);
            }
        }
    }
}

fn hit_count(hits: Signal<usize>) -> impl IntoView {
    move || (hits.get() > 0).then(|| tag("good push", counted(hits.get(), "hit")))
}

fn details(List { app, hooks, .. }: List, rule: RuleEntry) -> AnyView {
    let (name, source) = (StoredValue::new(rule.name), rule.source.clone());
    let open_example = move || {
        let name = name.get_value();
        spawn_local(async move {
            if let Some(setup) = app.engine.rule_example(name.clone()).await.flatten() {
                app.open_new(setup);
                app.sought_step.set_value(Some(name));
            }
        });
    };
    let edit_copy = move || {
        let is_copied = app.timeline.read_untracked().own_rules.contains(&name.read_value());
        if !is_copied {
            app.rules_editor.get_value().append(&source);
        }
        app.tab.set(Tab::Rules);
    };
    // The comment that the source starts with is the summary, which is on show already.
    let definition =
        rule.source.lines().filter(|line| !line.starts_with("//")).collect::<Vec<_>>().join("\n");
    let pattern = listing(definition.trim(), "tablegen");
    let rust = move || {
        let is_named = |name: &str| {
            definition
                .split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
                .any(|word| word == name)
        };
        hooks
            .read()
            .iter()
            .filter(|(name, _)| is_named(name))
            .map(|(_, source)| listing(source, "rust"))
            .collect_view()
    };
    let (check, verdict) = rule.is_pattern.then(|| rules::checker(app, name)).unzip();
    view! {
        <div class="stack">
            {rule.warning.map(|warning| paragraph("note bad", warning))}
            {pattern}
            {rust}
            <p class="quiet numbers">{rule.numbers.join("\n")}</p>
            <div class="row">
                {rule.has_example.then(|| small_button("Open its example", open_example))}
                {rule.is_pattern.then(|| small_button("Edit a copy", edit_copy))}
                {check}
            </div>
            {verdict}
        </div>
    }
    .into_any()
}

fn listing(text: &str, language: &str) -> AnyView {
    view! { <pre class="listing" tabindex="0">{code(text, language)}</pre> }.into_any()
}
