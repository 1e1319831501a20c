//! The rule list, and the words that the editors complete.

use gisel::RuleInfo;
use gisel_aarch64::explorer;
use gisel_aarch64::pipeline::declaration;
use gisel_mir::mir::{Flags, Opcode, TargetOpcode};
use gisel_passes::pattern;

use super::{Difference, Reference, Release, Responder, RuleEntry, Setup, assembly, cases};

impl Responder {
    pub fn reference(&self, release: Release, other: Release) -> Reference {
        let (opcodes, others): (Vec<_>, Vec<_>) =
            pattern::words().partition(|word| Opcode::named(word).is_some());
        let explained = |word: &str| {
            let flag = Flags::NAMES
                .iter()
                .find(|flag| flag.2 == word)
                .map(|flag| format!("The flag {}", flag.1));
            (
                word.into(),
                Opcode::named(word).map(|it| it.info().summary.into()).or(flag).unwrap_or_default(),
            )
        };
        let in_release = |word: &str| {
            let is_there = |it: &Opcode| it.is_in(release) || !it.is_in(other);
            Opcode::named(word).filter(is_there).map(|opcode| opcode.name_in(release))
        };
        Reference {
            rules: rules_beside(release, other),
            opcodes: opcodes.into_iter().filter_map(in_release).map(explained).collect(),
            machine_opcodes: TargetOpcode::all().filter_map(spelled).collect(),
            rule_words: others.into_iter().map(explained).collect(),
            explorable: explorer::opcodes(release)
                .into_iter()
                .map(|it| it.name_in(release).into())
                .collect(),
        }
    }

    /// The smallest input on which a built-in rule fires, under the rules and options of `basis`.
    pub fn rule_example(&self, basis: Setup, rule: String) -> Option<Setup> {
        let example =
            built_ins(basis.args.release()).into_iter().find(|it| it.name == rule)?.example?;
        Some(cases::in_which(&rule, &example, basis))
    }
}

/// Only those are offered that the page can explain.
fn spelled(opcode: TargetOpcode) -> Option<(String, String)> {
    let spelling = assembly::in_general(opcode.name())?.spelling;
    Some((opcode.name().into(), spelling.lines().next().unwrap_or_default().into()))
}

fn built_ins(release: Release) -> Vec<RuleInfo> {
    gisel::rules_in("", release).rules
}

/// The rules of a release, and then those that only the other has.
fn rules_beside(release: Release, other: Release) -> Vec<RuleEntry> {
    let mut rules: Vec<_> = built_ins(release).into_iter().map(entry).collect();
    let mut others: Vec<_> = built_ins(other).into_iter().map(entry).collect();
    let later = release.max(other).number();
    let only_in = |owner: Release| Difference {
        label: format!("{} in {later}", if owner.number() == later { "new" } else { "gone" }),
        sentence: format!("Only LLVM {} has this rule.", owner.number()),
        is_absent: owner != release,
    };
    for rule in &mut rules {
        rule.difference = match others.extract_if(.., |it| it.name == rule.name).next() {
            None => Some(only_in(release)),
            Some(twin) => (twin.source != rule.source).then(|| Difference {
                label: format!("changed in {later}"),
                sentence: format!("LLVM {} has another version of it.", other.number()),
                is_absent: false,
            }),
        };
    }
    rules.extend(others.into_iter().map(|it| RuleEntry { difference: Some(only_in(other)), ..it }));
    rules
}

fn entry(rule: RuleInfo) -> RuleEntry {
    let RuleInfo {
        name,
        group,
        passes,
        summary,
        fault,
        source,
        is_pattern,
        is_proposal,
        example,
        ..
    } = rule;
    let ungrouped = match passes.first() {
        Some(&(pass, _)) if declaration(pass).is_after_legalizer() => {
            "other postlegalizer combines"
        }
        _ => "other prelegalizer combines",
    };
    let numbers = passes.iter().map(|(pass, number)| match number {
        Some(number) => format!("rule {number} of {}", pass.name()),
        None => format!("hand-written in {}", pass.name()),
    });
    RuleEntry {
        name,
        group: group.unwrap_or_else(|| ungrouped.into()),
        numbers: numbers.collect(),
        summary,
        source,
        is_pattern,
        is_proposal,
        has_example: example.is_some(),
        warning: fault,
        difference: None,
    }
}
