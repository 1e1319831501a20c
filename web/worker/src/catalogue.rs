//! The rule list, and the words that the editors complete.

use gisel::RuleInfo;
use gisel_aarch64::explorer;
use gisel_aarch64::pipeline::declaration;
use gisel_mir::mir::{Flags, Opcode};
use gisel_passes::pattern;

use super::{Reference, Responder, RuleEntry, Setup, cases};

impl Responder {
    pub fn reference(&self) -> Reference {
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
        Reference {
            rules: built_ins().into_iter().map(entry).collect(),
            opcodes: opcodes.into_iter().map(explained).collect(),
            rule_words: others.into_iter().map(explained).collect(),
            explorable: explorer::opcodes(Default::default())
                .into_iter()
                .map(|it| it.name().into())
                .collect(),
        }
    }

    /// The smallest input on which a built-in rule fires, under the rules and options of `basis`.
    pub fn rule_example(&self, basis: Setup, rule: String) -> Option<Setup> {
        let example = built_ins().into_iter().find(|it| it.name == rule)?.example?;
        Some(cases::in_which(&rule, &example, basis))
    }
}

fn built_ins() -> Vec<RuleInfo> {
    gisel::rules("").rules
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
    }
}
