//! The selector's patterns, beside the combiners' rules. Listing the built-in ones parses them all.

use gisel::unstable::switches_for;
use gisel::{Options, Pass, RuleSwitch};
use gisel_aarch64::select::library;
use gisel_mir::diag::Diagnostic;
use gisel_mir::text::Tidied;
use gisel_passes::select::{Listed, Rules, UsersPatterns};

use super::places::Lines;
use super::{OwnRule, Release};

pub const PASS: Pass = Pass::InstructionSelect;

/// The selector's steps that follow no pattern or case.
pub const CHORES: [&str; 4] = ["marker", "idle copies", "types", "phi banks"];

/// The user's and the built-in ones.
pub struct Patterns {
    rules: Rules,
    listed: Vec<Listed>,
    pub has_error: bool,
}

impl Patterns {
    pub fn with(rules: &str, release: Release) -> Self {
        let users = UsersPatterns::read(library(), rules);
        let has_error = users.diagnostics.iter().any(Diagnostic::is_error);
        let rules = Rules::new(library(), release, users);
        Self { listed: rules.list(), rules, has_error }
    }

    pub fn has(&self, name: &str) -> bool {
        self.listed.iter().any(|it| covers(name, it))
    }

    /// Whether each is on. The last switch that covers it decides.
    pub fn states(&self, options: &Options) -> Vec<RuleSwitch> {
        let switches = switches_for(options, PASS);
        let state = |it: &Listed| {
            let last = switches.iter().rfind(|switch| covers(switch.trim_start_matches('!'), it));
            let enabled = last.is_none_or(|switch| switch.starts_with('!'));
            RuleSwitch { pass: PASS, rule: it.name.to_string(), enabled }
        };
        self.listed.iter().map(state).collect()
    }

    /// Switches with the same effect, in which a theme that is all off is one word.
    pub fn in_few_words(&self, options: &Options) -> Vec<RuleSwitch> {
        let states = self.states(options);
        let paired = || self.listed.iter().zip(&states);
        let is_all_off = |theme: &&str| {
            let mut left_on =
                paired().filter(|(it, state)| it.theme == Some(theme) && state.enabled);
            left_on.all(|(it, _)| !self.rules.is_in_release(&it.name))
        };
        let asked = switches_for(options, PASS);
        // One that this release lacks goes along with its theme, unless it was switched by itself.
        let has_own_say = |it: &Listed| {
            let is_here = |it: &Listed| self.rules.is_in_release(&it.name);
            let last = asked.iter().rfind(|switch| covers(switch.trim_start_matches('!'), it));
            let mut theme = self.listed.iter().filter(|other| other.theme == it.theme);
            is_here(it) || last.is_some_and(|switch| **switch == *it.name) || !theme.any(is_here)
        };
        let mut switches = Vec::new();
        for (listed, state) in paired().filter(|(it, state)| !state.enabled && has_own_say(it)) {
            let rule = listed.theme.filter(is_all_off).unwrap_or(&state.rule).to_string();
            let switch = RuleSwitch { rule, ..state.clone() };
            switches.extend((!switches.contains(&switch)).then_some(switch));
        }
        switches
    }
}

fn covers(switch: &str, listed: &Listed) -> bool {
    switch == "*" || listed.name == switch || listed.theme == Some(switch)
}

pub fn own(text: &str, release: Release) -> Vec<OwnRule> {
    let users = UsersPatterns::read(library(), text);
    if users.rules.is_empty() {
        return Vec::new();
    }
    let tablegen = gisel_passes::pattern::Sources::of(text).tablegen;
    let (built_in, tidied, lines) =
        (Patterns::with("", release), Tidied::new(&tablegen), Lines::of(text));
    let rules = users.rules.iter().map(|rule| OwnRule {
        name: rule.name.to_string(),
        line: lines.number(tidied.locate(rule.span)),
        is_copy: built_in.listed.iter().any(|it| it.name == rule.name),
        is_applied_in_cxx: false,
    });
    rules.collect()
}
