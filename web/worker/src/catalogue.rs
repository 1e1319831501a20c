//! The rule list with its switches, and the words that the editors complete.

use gisel::unstable::switches_for;
use gisel::{Options, RuleInfo, RuleSwitch};
use gisel_aarch64::combines::known_rules;
use gisel_aarch64::explorer;
use gisel_aarch64::pipeline::{combiners, declaration};
use gisel_mir::mir::{Flags, Opcode};
use gisel_passes::pattern;

use super::sharing::{options_of, setup_of};
use super::{Args, Reference, RuleEntry, Session, Setup};

impl Session {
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
            explorable: explorer::opcodes().into_iter().map(|it| it.name().into()).collect(),
        }
    }

    pub fn rule_example(&self, rule: String) -> Option<Setup> {
        Some(setup_of(built_ins().into_iter().find(|it| it.name == rule)?.example?, None))
    }

    /// A rule shows as off if each combiner that has it has it off. Combiners that run count first.
    pub fn disabled_rules(&self, rules: String, args: Args) -> Vec<String> {
        let Ok(options) = options_of(&args) else { return Vec::new() };
        let switches = switches(&rules, &options);
        let is_off = |rule: &RuleInfo| {
            let own = switches.iter().filter(|switch| switch.rule == rule.name);
            let running = own.clone().filter(|switch| options.passes.contains(&switch.pass));
            !running.map(|it| it.enabled).max().or(own.map(|it| it.enabled).max()).unwrap_or(true)
        };
        built_ins().into_iter().filter(is_off).map(|rule| rule.name).collect()
    }

    /// Switches rules in every combiner, and writes the result in few words.
    pub fn switch_rules(&self, rules: String, args: Args, names: Vec<String>, on: bool) -> Args {
        let Ok(mut options) = options_of(&args) else { return args };
        let mut all = switches(&rules, &options);
        all.iter_mut().filter(|it| names.contains(&it.rule)).for_each(|it| it.enabled = on);
        options.rule_switches.clear();
        for (pass, combiner) in combiners() {
            let own = all.iter().filter(|switch| switch.pass == pass).cloned();
            let numbered = combiner.numbered();
            let is_mostly_off = own.clone().filter(|it| it.enabled).count() < numbered.len() / 2;
            // A range and not `*`, which would take the user's rules with it.
            let range =
                RuleSwitch { pass, rule: format!("0-{}", numbered.len() - 1), enabled: false };
            let is_on_so_far =
                |name: &str| !is_mostly_off || numbered.iter().all(|it| it.0 != name);
            options.rule_switches.extend(is_mostly_off.then_some(range));
            options.rule_switches.extend(own.filter(|it| it.enabled != is_on_so_far(&it.rule)));
        }
        Args(options.to_args())
    }
}

fn built_ins() -> Vec<RuleInfo> {
    gisel::rules("").rules
}

/// The state of each built-in rule in each combiner that has it.
fn switches(users_rules: &str, options: &Options) -> Vec<RuleSwitch> {
    let (known, rules) = (known_rules(users_rules), built_ins());
    let mut switches = Vec::new();
    for (pass, combiner) in combiners() {
        let selection = known.select(combiner, &switches_for(options, pass)).ok();
        let members = rules.iter().filter(|rule| rule.passes.iter().any(|it| it.0 == pass));
        switches.extend(members.map(|rule| {
            let enabled = selection.as_ref().is_none_or(|selection| selection.is_on(&rule.name));
            RuleSwitch { pass, rule: rule.name.clone(), enabled }
        }));
    }
    switches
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
