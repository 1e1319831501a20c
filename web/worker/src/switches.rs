//! Which rules the options switch off, and the options that switch others.

use gisel::unstable::switches_for;
use gisel::{Options, Pass, Request, RuleSwitch};
use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::combiners;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_passes::combine::KnownRules;
use rustc_hash::FxHashMap;

use super::patterns::{self, Patterns};
use super::sharing::options_of;
use super::{Args, Responder, Setup};

impl Responder {
    /// A rule shows as off if each pass that has it has it off. Passes that run count first.
    pub fn disabled_rules(&self, setup: Setup) -> Vec<String> {
        let Ok(options) = options_of(&setup.args) else { return Vec::new() };
        let mut all = states(&known_rules(&setup.rules, options.llvm), &options);
        if has_pattern_switch(&options) {
            all.extend(Patterns::with(&setup.rules, options.llvm).states(&options));
        }
        let mut best = FxHashMap::default();
        for RuleSwitch { pass, rule, enabled } in all {
            let state = (options.passes.contains(&pass), enabled);
            let so_far = best.entry(rule).or_insert(state);
            *so_far = state.max(*so_far);
        }
        best.into_iter().filter(|(_, (_, is_on))| !is_on).map(|(rule, _)| rule).collect()
    }

    /// Switches rules in every pass, and leaves all others as they are.
    pub fn switch_rules(&self, setup: Setup, names: Vec<String>, on: bool) -> Args {
        let Ok(mut options) = options_of(&setup.args) else { return setup.args };
        let known = known_rules(&setup.rules, options.llvm);
        let patterns = Patterns::with(&setup.rules, options.llvm);
        let all = states(&known, &options).into_iter().chain(patterns.states(&options));
        let changes: Vec<_> =
            all.filter(|it| names.contains(&it.rule) && it.enabled != on).collect();
        options
            .rule_switches
            .extend(changes.into_iter().map(|it| RuleSwitch { enabled: on, ..it }));
        // While the user's text has an error, it is not known which rules a switch covers.
        if !known.diagnostics.iter().any(Diagnostic::is_error) && !patterns.has_error {
            // Those of a rule that is not there stay, since it may come back.
            let unknown =
                options.rule_switches.iter().filter(|it| !is_known(&known, Some(&patterns), it));
            let few =
                in_few_words(&known, &options).into_iter().chain(patterns.in_few_words(&options));
            options.rule_switches = few.chain(unknown.cloned()).collect();
        }
        let mut args = setup.args;
        args.0.retain(|word| !Args::is_rule_switch(word));
        args.0.extend(words(options.rule_switches).0);
        args
    }
}

fn has_pattern_switch(options: &Options) -> bool {
    options.rule_switches.iter().any(|it| it.pass == patterns::PASS)
}

fn words(switches: Vec<RuleSwitch>) -> Args {
    let mut options = Options::default();
    options.rule_switches = switches;
    Args(options.to_args().into_iter().filter(|word| Args::is_rule_switch(word)).collect())
}

/// Takes out the switches of rules that are not there, as after a rename, with a warning for each.
pub fn drop_unknown(known: &KnownRules, request: &mut Request) -> Vec<Diagnostic> {
    let Request { rules, options, .. } = request;
    let patterns = has_pattern_switch(options).then(|| Patterns::with(rules, options.llvm));
    if known.diagnostics.iter().any(Diagnostic::is_error)
        || patterns.as_ref().is_some_and(|it| it.has_error)
    {
        return Vec::new();
    }
    let is_unknown = |switch: &mut RuleSwitch| !is_known(known, patterns.as_ref(), switch);
    let mut warnings = Vec::new();
    for RuleSwitch { rule, .. } in options.rule_switches.extract_if(.., is_unknown) {
        let message = format!("there is no rule or group named {rule}, so its switch does nothing");
        let warning = Diagnostic::warning(message).about(Source::Options);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

fn is_known(known: &KnownRules, patterns: Option<&Patterns>, switch: &RuleSwitch) -> bool {
    let name = switch.rule.trim();
    if switch.pass == patterns::PASS {
        return patterns.is_some_and(|it| it.has(name));
    }
    let is_range = name.starts_with(|first: char| first.is_ascii_digit() || first == '*');
    is_range || known.entry(name).is_some() || known.members(name).is_some()
}

/// The state of each rule, the user's too, in each combiner that has it.
fn states(known: &KnownRules, options: &Options) -> Vec<RuleSwitch> {
    let of_pass = |(pass, combiner): (Pass, _)| {
        let states = known.states(combiner, &switches_for(options, pass)).into_iter();
        states.map(move |(rule, enabled)| RuleSwitch { pass, rule: rule.into(), enabled })
    };
    combiners().into_iter().flat_map(of_pass).collect()
}

/// The combiners' switches, with the same effect.
fn in_few_words(known: &KnownRules, options: &Options) -> Vec<RuleSwitch> {
    let (all, mut switches) = (states(known, options), Vec::new());
    for (pass, combiner) in combiners() {
        let (own, numbered) = (all.iter().filter(|it| it.pass == pass), known.numbered(combiner));
        let is_numbered = |it: &RuleSwitch| numbered.contains(&&*it.rule);
        let enabled = own.clone().filter(|it| it.enabled && is_numbered(it));
        let is_mostly_off = enabled.count() < numbered.len() / 2;
        if is_mostly_off {
            // A range and not `*`, which would take rules that the user has yet to write.
            let rule = format!("0-{}", numbered.len() - 1);
            switches.push(RuleSwitch { pass, rule, enabled: false });
        }
        switches.extend(own.filter(|it| it.enabled == (is_mostly_off && is_numbered(it))).cloned());
    }
    switches
}
