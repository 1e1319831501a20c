//! The selector's patterns, as a request asks for them and as a list shows them.

use gisel_aarch64::select::library;
use gisel_mir::config::Release;
use gisel_mir::diag::Diagnostic;
use gisel_passes::select::{Listed, Rules, UsersPatterns};

use super::{Pass, Request, RuleInfo};

const PASS: Pass = Pass::InstructionSelect;

/// Those that are on, if the request selects instructions.
pub(super) fn select(request: &Request, found: &mut Vec<Diagnostic>) -> Option<Rules> {
    let options = &request.options;
    let all = with_users(&request.rules, options.llvm, found, options.passes.contains(&PASS))?;
    all.switched(&options.switches_for(PASS)).map_err(|error| found.push(error)).ok()
}

pub(super) fn list(users: &str, release: Release, found: &mut Vec<Diagnostic>) -> Vec<RuleInfo> {
    let describe = |Listed { name, theme, summary, source, .. }| RuleInfo {
        name: name.into(),
        group: theme.map(str::to_owned),
        passes: vec![(PASS, None)],
        summary,
        fault: None,
        is_pattern: source.is_some(),
        source: source.unwrap_or_default(),
        is_proposal: false,
        is_users: theme.is_none(),
        obstacle: None,
        example: None,
    };
    with_users(users, release, found, true).iter().flat_map(Rules::list).map(describe).collect()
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
