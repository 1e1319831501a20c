//! Which rules the options switch off, and the options that switch others.

use gisel::unstable::switches_for;
use gisel::{Options, Pass, Request, RuleSwitch};
use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::combiners;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_passes::combine::KnownRules;
use rustc_hash::FxHashMap;

use super::sharing::options_of;
use super::{Args, Responder, Setup};

impl Responder {
    /// A rule shows as off if each combiner that has it has it off. Combiners that run count first.
    pub fn disabled_rules(&self, setup: Setup) -> Vec<String> {
        let Ok(options) = options_of(&setup.args) else { return Vec::new() };
        let mut best = FxHashMap::default();
        for RuleSwitch { pass, rule, enabled } in
            states(&known_rules(&setup.rules, options.llvm), &options)
        {
            let state = (options.passes.contains(&pass), enabled);
            let so_far = best.entry(rule).or_insert(state);
            *so_far = state.max(*so_far);
        }
        best.into_iter().filter(|(_, (_, is_on))| !is_on).map(|(rule, _)| rule).collect()
    }

    /// Switches rules in every combiner, and leaves all others as they are.
    pub fn switch_rules(&self, setup: Setup, names: Vec<String>, on: bool) -> Args {
        let Ok(mut options) = options_of(&setup.args) else { return setup.args };
        let known = known_rules(&setup.rules, options.llvm);
        let wanted = states(&known, &options).into_iter().filter(|it| names.contains(&it.rule));
        let changes: Vec<_> = wanted.filter(|it| it.enabled != on).collect();
        options
            .rule_switches
            .extend(changes.into_iter().map(|it| RuleSwitch { enabled: on, ..it }));
        // While the user's text has an error, it is not known which rules a switch covers.
        if !known.diagnostics.iter().any(Diagnostic::is_error) {
            options.rule_switches = in_few_words(&known, &options);
        }
        let mut args = setup.args;
        args.0.retain(|word| !Args::is_rule_switch(word));
        args.0.extend(words(options.rule_switches).0);
        args
    }
}

fn words(switches: Vec<RuleSwitch>) -> Args {
    let mut options = Options::default();
    options.rule_switches = switches;
    Args(options.to_args().into_iter().filter(|word| Args::is_rule_switch(word)).collect())
}

/// Takes out the switches of rules that are not there, as after a rename, with a warning for each.
pub fn drop_unknown(known: &KnownRules, options: &mut Options) -> Vec<Diagnostic> {
    if known.diagnostics.iter().any(Diagnostic::is_error) {
        return Vec::new();
    }
    let mut warnings = Vec::new();
    for RuleSwitch { rule, .. } in options.rule_switches.extract_if(.., |it| !is_known(known, it)) {
        let message = format!("there is no rule or group named {rule}, so its switch does nothing");
        let warning = Diagnostic::warning(message).about(Source::Options);
        if !warnings.contains(&warning) {
            warnings.push(warning);
        }
    }
    warnings
}

/// The same for a request whose rules have yet to be read, and with no warning.
pub fn drop_unknown_from(request: &mut Request) {
    drop_unknown(&known_rules(&request.rules, request.options.llvm), &mut request.options);
}

fn is_known(known: &KnownRules, switch: &RuleSwitch) -> bool {
    let name = switch.rule.trim();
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

/// Switches with the same effect. Those of a rule that is not there stay, since it may come back.
fn in_few_words(known: &KnownRules, options: &Options) -> Vec<RuleSwitch> {
    let (all, mut switches) = (states(known, options), Vec::new());
    for (pass, combiner) in combiners() {
        let (own, numbered) = (all.iter().filter(|it| it.pass == pass), known.numbered(combiner));
        let is_numbered = |it: &RuleSwitch| numbered.iter().any(|(name, _)| *name == it.rule);
        let enabled = own.clone().filter(|it| it.enabled && is_numbered(it));
        let is_mostly_off = enabled.count() < numbered.len() / 2;
        if is_mostly_off {
            // A range and not `*`, which would take rules that the user has yet to write.
            let rule = format!("0-{}", numbered.len() - 1);
            switches.push(RuleSwitch { pass, rule, enabled: false });
        }
        switches.extend(own.filter(|it| it.enabled == (is_mostly_off && is_numbered(it))).cloned());
    }
    switches.extend(options.rule_switches.iter().filter(|it| !is_known(known, it)).cloned());
    switches
}
