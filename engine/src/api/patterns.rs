//! The selector's patterns, as a request asks for them and as a list shows them.

use gisel_aarch64::select::example::{Example, example};
use gisel_aarch64::select::library;
use gisel_mir::config::Release;
use gisel_mir::diag::Diagnostic;
use gisel_passes::select::{Listed, Rule, Rules, UsersPatterns};

use super::{Options, Pass, Request, RuleInfo};

const PASS: Pass = Pass::InstructionSelect;

/// Those that are on, if the request selects instructions.
pub(super) fn select(request: &Request, found: &mut Vec<Diagnostic>) -> Option<Rules> {
    let options = &request.options;
    let all = with_users(&request.rules, options.llvm, found, options.passes.contains(&PASS))?;
    all.switched(&options.switches_for(PASS)).map_err(|error| found.push(error)).ok()
}

pub(super) fn list(users: &str, release: Release, found: &mut Vec<Diagnostic>) -> Vec<RuleInfo> {
    let Some(rules) = with_users(users, release, found, true) else { return Vec::new() };
    let describe = |Listed { name, theme, summary, source, .. }| RuleInfo {
        example: rules.named(&name).and_then(|rule| examples(rule, release).next()),
        name: name.into(),
        group: theme.map(str::to_owned),
        passes: vec![(PASS, None)],
        summary,
        fault: None,
        is_pattern: source.is_some(),
        source: source.unwrap_or_default(),
        is_proposal: false,
        is_users: theme.is_none(),
        since: None,
        until: None,
        changed_in: None,
        obstacle: None,
    };
    let is_in_release = |it: &Listed| {
        rules.named(&it.name).is_none_or(|rule| rule.patterns_in(release).next().is_some())
    };
    rules.list().into_iter().filter(is_in_release).map(describe).collect()
}

/// A request for each of a rule's patterns.
pub(super) fn examples(rule: &Rule, release: Release) -> impl Iterator<Item = Request> {
    rule.patterns_in(release).filter_map(move |pattern| {
        let Example { mir, flags } = example(&rule.name, pattern, release)?;
        let common = ["-mtriple=aarch64".into(), format!("-run-pass={}", PASS.name())];
        let (mut options, _) = Options::from_args(&[&common[..], &flags].concat()).ok()?;
        options.llvm = release;
        Some(Request::new(mir, options))
    })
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
