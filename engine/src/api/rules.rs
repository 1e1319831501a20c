//! The rules as data, and why one did not fire.

use std::sync::Arc;

use gisel_aarch64::combines::{Example, known_rules};
use gisel_aarch64::pipeline::{combiners, declaration};
use gisel_cxx::Program;
use gisel_mir::config::Release;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::Opcode;
use gisel_mir::text::Tidied;
use gisel_passes::combine::{KnownRules, Listed, Selection, groups};
use serde::{Deserialize, Serialize};

use super::{Options, Pass, Request, Session};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct RuleList {
    /// The user's new rules, then each combiner's in the order of their numbers, then the selector's.
    pub rules: Vec<RuleInfo>,
    /// What is wrong with the user's rules. One with an error is not listed.
    pub diagnostics: Vec<Diagnostic>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct RuleInfo {
    pub name: String,
    /// The group that lists it directly.
    pub group: Option<String>,
    /// The combiners that have it, each with its number there if it has one.
    pub passes: Vec<(Pass, Option<usize>)>,
    pub summary: String,
    /// What LLVM's version of it, and so ours, gets wrong.
    pub fault: Option<String>,
    /// Its TableGen. That of a built-in rule stands alone, and can be given as the user's.
    pub source: String,
    /// Whether its source says all that it builds, so that an edited copy does something else.
    pub is_pattern: bool,
    /// No release of LLVM has it.
    pub is_proposal: bool,
    pub is_users: bool,
    /// The first release that has it in this form, unless that is the oldest.
    pub since: Option<u32>,
    /// The last release that has it in this form, unless that is the newest.
    pub until: Option<u32>,
    /// The release from which on it does otherwise, although its source is the same.
    pub changed_in: Option<u32>,
    /// Why it cannot run.
    pub obstacle: Option<Diagnostic>,
    /// The smallest request on which it fires.
    pub example: Option<Request>,
}

impl RuleInfo {
    pub(super) fn is_selection(&self) -> bool {
        self.passes.iter().any(|&(pass, _)| pass == Pass::InstructionSelect)
    }
}

/// One instruction that a rule was tried on.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Attempt {
    pub function: String,
    pub pass: Pass,
    /// The instruction as it stood then.
    pub instruction: String,
    /// The first test that failed, or `None` where the rule fired.
    pub reason: Option<String>,
}

/// Lists the built-in rules together with those in `users_rules`, which is TableGen or empty.
pub fn rules(users_rules: &str) -> RuleList {
    rules_in(users_rules, Release::default())
}

/// The same for another release than the default.
pub fn rules_in(users_rules: &str, release: Release) -> RuleList {
    list(&known_rules(users_rules, release), users_rules, &|_| true)
}

/// Those whose names are wanted.
pub(super) fn list(
    known: &KnownRules,
    users_rules: &str,
    is_wanted: &dyn Fn(&str) -> bool,
) -> RuleList {
    let (release, mut rules) = (known.release, Vec::<RuleInfo>::new());
    let users = known.users_rules.iter().filter(|rule| is_wanted(&rule.name));
    for rule in users.filter(|rule| known.built_in(&rule.name).is_none()) {
        let group = known.users_groups.iter().find(|(_, members)| members.contains(&rule.name));
        let passes = combiners().into_iter().map(|(pass, _)| (pass, None)).collect();
        rules.extend(describe(known, &rule.name, group.map(|it| it.0.as_str()), passes));
    }
    let first_built_in = rules.len();
    for (pass, combiner) in combiners() {
        for Listed { rule, group, number } in known.library.all_of(combiner, release) {
            let name = rule.name();
            match rules[first_built_in..].iter_mut().find(|rule| rule.name == name) {
                Some(rule) => rule.passes.push((pass, number)),
                None if !is_wanted(name) => {}
                None => rules.extend(describe(known, name, group, vec![(pass, number)])),
            }
        }
    }
    let mut diagnostics = known.diagnostics.clone();
    rules.extend(super::patterns::list(users_rules, release, is_wanted, &mut diagnostics));
    RuleList { rules, diagnostics }
}

fn describe(
    known: &KnownRules,
    name: &str,
    group: Option<&str>,
    passes: Vec<(Pass, Option<usize>)>,
) -> Option<RuleInfo> {
    let (entry, built_in) = (known.entry(name)?, known.built_in(name));
    let marks = built_in.filter(|_| !entry.is_users()).map(|it| it.marks()).unwrap_or_default();
    let source = built_in.filter(|_| !entry.is_users()).map(|it| it.source());
    let (notes, built_in) = (entry.notes(), built_in.map(|it| it.notes()));
    let summary = Some(notes.summary()).filter(|summary| !summary.is_empty());
    let lines = built_in.map(|notes| notes.example()).filter(|lines| !lines.is_empty());
    Some(RuleInfo {
        name: name.into(),
        group: group.map(str::to_owned),
        summary: summary.or(built_in.map(|notes| notes.summary())).unwrap_or_default(),
        fault: notes.fault(),
        source: source.unwrap_or_else(|| notes.definition().into()),
        is_pattern: entry.rule.is_pattern(),
        is_proposal: group == Some(groups::POISON),
        is_users: entry.is_users(),
        since: marks.since,
        until: marks.until,
        changed_in: marks.changed_in,
        obstacle: entry.rule.obstacle.clone(),
        example: lines.and_then(|lines| example(name, &lines, passes[0].0, known.release)),
        passes,
    })
}

fn example(name: &str, lines: &[&str], pass: Pass, release: Release) -> Option<Request> {
    let Example { mir, flags, rivals } =
        Example::new(name, lines, declaration(pass).is_after_legalizer());
    let prefix = super::args::flag_prefix(pass)?;
    let switches = rivals.iter().map(|rival| format!("--{prefix}-disable-rule={rival}"));
    let common = ["-mtriple=aarch64".into(), format!("-run-pass={}", pass.name())];
    let flags: Vec<String> = common.into_iter().chain(flags).chain(switches).collect();
    Some(Request::new(mir, Options { llvm: release, ..Options::from_args(&flags).ok()?.0 }))
}

/// Runs the request, and lists each instruction that `rule` was tried on. For an opcode, such
/// as `G_ADD`, those are the ones that the legalizer asked its table about.
pub fn explain(request: &Request, rule: &str) -> (Vec<Attempt>, Vec<Diagnostic>) {
    let (source, mut found) = (Tidied::new(&request.input), Vec::new());
    let Some(mut session) = Session::open(request, &source, &mut found) else {
        return (Vec::new(), found);
    };
    let selects = |it: &gisel_passes::select::Rules| {
        it.is_on(rule) && it.list().iter().any(|it| it.name == rule)
    };
    let combines = session.combiners.iter().any(|(_, selection)| selection.is_on(rule));
    let legalizes =
        Opcode::named(rule).is_some() && request.options.passes.contains(&Pass::Legalizer);
    if !combines && !legalizes && !session.patterns.as_ref().is_some_and(selects) {
        let known = known_rules(&request.rules, request.options.llvm);
        let off = Diagnostic::warning(format!("{rule} is not on in any pass of this run"));
        let exists =
            rules_in(&request.rules, request.options.llvm).rules.iter().any(|it| it.name == rule);
        found.push(if exists { off } else { known.unknown(rule) });
    }
    session.watched = Some(rule.into());
    let outcomes =
        (0..session.names().len()).filter_map(|index| session.run(index, false, &mut found));
    (outcomes.flat_map(|outcome| outcome.attempts).collect(), found)
}

/// The C++ among the user's rules, if it has legality chains.
pub(crate) fn with_chains(users_rules: &str, release: Release) -> Option<Arc<Program>> {
    const START: &str = "getActionDefinitionsBuilder";
    let program = users_rules.contains(START).then(|| known_rules(users_rules, release).cxx)?;
    program.mentions(START).then_some(program)
}

/// The rules that are on in each combiner that the request runs.
pub(super) fn select(request: &Request, found: &mut Vec<Diagnostic>) -> Vec<(Pass, Selection)> {
    let wanted: Vec<_> =
        combiners().into_iter().filter(|(pass, _)| request.options.passes.contains(pass)).collect();
    if wanted.is_empty() && request.rules.is_empty() {
        return Vec::new();
    }
    let known = known_rules(&request.rules, request.options.llvm);
    found.extend(known.diagnostics.iter().cloned());
    if known.diagnostics.iter().any(Diagnostic::is_error) {
        return Vec::new();
    }
    let mut selections = Vec::new();
    for (pass, combiner) in wanted {
        match known.select(combiner, &request.options.switches_for(pass)) {
            Ok(selection) => selections.push((pass, selection)),
            Err(errors) => {
                found.extend(errors);
                break;
            }
        }
    }
    selections
}
