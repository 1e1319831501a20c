//! The rule list, and the words that the editors complete.

use gisel::RuleInfo;
use gisel_aarch64::combines::known_rules;
use gisel_aarch64::explorer;
use gisel_aarch64::pipeline::declaration;
use gisel_mir::mir::{Flags, Opcode, TargetOpcode, Traits};
use gisel_passes::combine::groups;
use gisel_passes::pattern;

use super::{
    Difference, Reference, Release, Responder, RuleEntry, Setup, assembly, cases, patterns,
};

const SELECTION_WORDS: [&str; 8] =
    ["Pat", "PatFrag", "GPR32", "GPR64", "FPR32", "FPR64", "FPR128", "AddedComplexity"];

impl Responder {
    pub fn reference(&self, release: Release) -> Reference {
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
            let is_there = |it: &Opcode| it.is_in(release) || it.has(Traits::PROPOSAL);
            Opcode::named(word).filter(is_there).map(|opcode| opcode.name_in(release))
        };
        let known = known_rules("", release);
        let proposals = known.members(groups::POISON).unwrap_or_default();
        Reference {
            proposals: proposals.iter().map(|name| name.to_string()).collect(),
            opcodes: opcodes.into_iter().filter_map(in_release).map(explained).collect(),
            machine_opcodes: TargetOpcode::all().filter_map(spelled).collect(),
            rule_words: others.into_iter().chain(SELECTION_WORDS).map(explained).collect(),
            explorable: explorer::opcodes(release)
                .into_iter()
                .map(|it| it.name_in(release).into())
                .collect(),
        }
    }

    /// The rules of a release, and then those that only the other has.
    pub fn rule_list(&self, release: Release, other: Release) -> Vec<RuleEntry> {
        let later = release.max(other).number();
        let only_in = |owner: Release| Difference {
            label: format!("{} in {later}", if owner.number() == later { "new" } else { "gone" }),
            sentence: format!("Only LLVM {} has this rule.", owner.number()),
            is_absent: owner != release,
        };
        let changed = Difference {
            label: format!("changed in {later}"),
            sentence: format!("LLVM {} has another version of this rule.", other.number()),
            is_absent: false,
        };
        let (mut rules, mut others) = (Vec::new(), built_ins(other));
        for rule in built_ins(release) {
            let twin = others.extract_if(.., |it| it.name == rule.name).next();
            let difference = match twin {
                None => Some(only_in(release)),
                Some(twin) => (twin.source != rule.source).then(|| changed.clone()),
            };
            rules.push(entry(rule, difference));
        }
        rules.extend(others.into_iter().map(|rule| entry(rule, Some(only_in(other)))));
        rules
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

fn entry(rule: RuleInfo, difference: Option<Difference>) -> RuleEntry {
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
    let is_selection = passes.iter().any(|(pass, _)| *pass == patterns::PASS);
    let title = passes.first().map_or("", |&(pass, _)| declaration(pass).title);
    let group = match group {
        Some(theme) if is_selection => format!("select: {theme}"),
        Some(group) => group,
        None => format!("{}: others", title.to_ascii_lowercase()),
    };
    let numbers = passes.iter().map(|(pass, number)| match number {
        Some(number) => format!("rule {number} of {}", pass.name()),
        None if is_selection && is_pattern => format!("a pattern of {}", pass.name()),
        None if is_selection => format!("a case of {}, written in Rust", pass.name()),
        None => format!("hand-written in {}", pass.name()),
    });
    RuleEntry {
        name,
        group,
        numbers: numbers.collect(),
        summary,
        source,
        is_pattern,
        is_selection,
        is_proposal,
        has_example: example.is_some(),
        warning: fault,
        difference,
    }
}
