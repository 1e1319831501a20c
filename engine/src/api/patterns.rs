//! The selector's patterns, as a request asks for them and as a list shows them.

use gisel_aarch64::select::example::{Example, SAMPLES, example};
use gisel_aarch64::select::library;
use gisel_mir::config::{Choice, Release};
use gisel_mir::diag::Diagnostic;
use gisel_passes::select::{Listed, Rule, Rules, UsersPatterns};
use rustc_hash::FxHashSet;

use super::{Options, Pass, Request, RuleInfo, RuleSwitch};

const PASS: Pass = Pass::InstructionSelect;

/// Those that are on, if the request selects instructions.
pub(super) fn select(request: &Request, found: &mut Vec<Diagnostic>) -> Option<Rules> {
    let options = &request.options;
    let all = with_users(&request.rules, options.llvm, found, options.passes.contains(&PASS))?;
    all.switched(&options.switches_for(PASS)).map_err(|error| found.push(error)).ok()
}

pub(super) fn list(
    users: &str,
    release: Release,
    is_wanted: &dyn Fn(&str) -> bool,
    found: &mut Vec<Diagnostic>,
) -> Vec<RuleInfo> {
    let Some(rules) = with_users(users, release, found, true) else { return Vec::new() };
    let describe = |Listed { name, theme, summary, fault, source, .. }| {
        let rule = rules.named(&name);
        let has = |release| rule.is_none_or(|rule| rule.patterns_in(release).next().is_some());
        let releases = Release::VALUES.iter().map(|&(release, _)| release);
        let having = || releases.clone().filter(|&release| has(release)).map(Release::number);
        has(release).then(|| RuleInfo {
            example: rule.and_then(|rule| examples(rule, release).next()),
            name: name.into(),
            group: theme.map(str::to_owned),
            passes: vec![(PASS, None)],
            summary,
            fault,
            is_pattern: source.is_some(),
            source: source.unwrap_or_default(),
            is_proposal: false,
            is_users: theme.is_none(),
            since: having().next().filter(|_| !has(Release::VALUES[0].0)),
            until: having().next_back().filter(|_| !has(Release::NEWEST)),
            changed_in: None,
            obstacle: None,
        })
    };
    rules.list().into_iter().filter(|it| is_wanted(&it.name)).filter_map(describe).collect()
}

/// A request for each of a rule's patterns.
pub(super) fn examples(rule: &Rule, llvm: Release) -> impl Iterator<Item = Request> {
    rule.patterns_in(llvm).filter_map(move |pattern| {
        let Example { mir, triple, features } = example(&rule.name, pattern, llvm, 0)?;
        let passes = vec![PASS];
        Some(Request::new(mir, Options { llvm, triple, features, passes, ..Options::default() }))
    })
}

/// Inputs on which to check the selection rule `name`, if there is one. Its registers stay
/// unknown, so they differ only in what its immediates and hooks take in.
///
/// Each has a label. Every pattern has its plainest input before any has a second.
pub(super) fn instances(request: &Request, name: &str) -> Vec<(String, Request)> {
    let release = request.options.llvm;
    let rules = with_users(&request.rules, release, &mut Vec::new(), true);
    let Some(rule) = rules.as_ref().and_then(|it| it.named(name)) else { return Vec::new() };
    let numbered = |sample| rule.patterns_in(release).zip(1..).map(move |it| (it, sample));
    let mut seen = FxHashSet::default();
    let instance = |((pattern, number), sample)| {
        let example = example(name, pattern, release, sample)?;
        let is_new = seen.insert((example.mir.clone(), example.triple.clone()));
        is_new.then(|| (format!("pattern {number}"), alone(request, name, example)))
    };
    (0..SAMPLES).flat_map(numbered).filter_map(instance).collect()
}

/// A request in which no other pattern gets there first.
fn alone(request: &Request, rule: &str, Example { mir, triple, features }: Example) -> Request {
    let switch = |rule: &str, enabled| RuleSwitch { pass: PASS, rule: rule.into(), enabled };
    // These come before the root is reached, or make it fit to match.
    let on = ["copies", "preparations", rule].map(|rule| switch(rule, true));
    let mut options = Options {
        triple,
        passes: vec![PASS],
        keep_going: true,
        rule_switches: [&[switch("*", false)], &on[..]].concat(),
        ..request.options.clone()
    };
    options.add_features(&features);
    Request { input: mir, options, ..request.clone() }
}

/// The user's mistakes are told even if no pattern is wanted.
fn with_users(
    text: &str,
    release: Release,
    found: &mut Vec<Diagnostic>,
    is_wanted: bool,
) -> Option<Rules> {
    let mut users = if text.is_empty() {
        UsersPatterns::default()
    } else {
        UsersPatterns::read(library(), text)
    };
    found.append(&mut users.diagnostics);
    is_wanted.then(|| Rules::new(library(), release, users))
}
