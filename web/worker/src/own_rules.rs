//! The user's rules, and what each did in the whole run.

use gisel::unstable::Session;
use gisel_mir::text::Tidied;
use gisel_mir::trace::StepKind;
use gisel_passes::combine::KnownRules;
use rustc_hash::FxHashMap;

use super::places::Lines;
use super::traced_run::TracedRun;
use super::{Miss, OwnRule, Responder, RuleReport, patterns};

/// The counts are of the whole run, but each list stops here.
const MOST_LISTED: usize = 30;

pub fn list(known: &KnownRules, text: &str) -> Vec<OwnRule> {
    let tablegen = gisel_passes::pattern::Sources::of(text).tablegen;
    let (tidied, lines) = (Tidied::new(&tablegen), Lines::of(text));
    let rules = known.users_rules.iter().map(|rule| OwnRule {
        name: rule.name.to_string(),
        line: lines.number(tidied.locate(rule.name_span)),
        is_copy: known.built_in(&rule.name).is_some(),
        is_applied_in_cxx: rule.is_applied_in_cxx(),
    });
    rules.collect()
}

impl Responder {
    pub fn rule_report(&self, rule: String) -> RuleReport {
        let Some(run) = &self.run else { return RuleReport::default() };
        let own_patterns = patterns::own(&run.request.rules, run.config.release);
        let is_pattern = own_patterns.iter().any(|it| it.name == rule);
        if let Some(summary) = why_never_asked(run, &rule, is_pattern) {
            return RuleReport { summary: summary.into(), ..RuleReport::default() };
        }
        let (hits, misses): (Vec<_>, Vec<_>) =
            watch(run, &rule).unwrap_or_default().into_iter().partition(|it| it.reason.is_none());
        let kind = if is_pattern { StepKind::Select } else { StepKind::Combine };
        let steps = (1..).zip(&run.trace.steps);
        let steps = steps.filter(|(_, step)| step.kind == kind && step.name == rule);
        let mut fired: Vec<_> =
            steps.zip(hits).map(|((step, _), it)| (step, it.instruction)).collect();
        let mut misses = merged(misses);
        let summary = summary(fired.len(), misses.len());
        fired.truncate(MOST_LISTED);
        misses.truncate(MOST_LISTED);
        RuleReport { summary, fired, misses }
    }
}

fn why_never_asked(run: &TracedRun, rule: &str, is_pattern: bool) -> Option<&'static str> {
    if is_pattern {
        return match &run.patterns {
            None => Some("Never tried: the selector is not among the passes."),
            Some(patterns) => (!patterns.is_on(rule)).then_some("Never tried: it is switched off."),
        };
    }
    if run.combiners.is_empty() {
        return Some("Never tried: no combiner is among the passes.");
    }
    let is_on = run.combiners.iter().any(|(_, selection)| selection.is_on(rule));
    (!is_on).then_some("Never tried: it is not switched on in any combiner that runs.")
}

/// Runs the function again, and hears of each time that a pass came to the rule.
fn watch(run: &TracedRun, rule: &str) -> Option<Vec<gisel::Attempt>> {
    let (source, mut found) = (Tidied::new(&run.request.input), Vec::new());
    let mut session = Session::open(&run.request, &source, &mut found)?;
    session.watched = Some(rule.into());
    Some(session.run(run.index, false, &mut found)?.attempts)
}

/// One entry for each instruction and reason, however many passes met it.
fn merged(attempts: Vec<gisel::Attempt>) -> Vec<Miss> {
    let (mut misses, mut places) = (Vec::new(), FxHashMap::default());
    for gisel::Attempt { instruction: inst, reason, pass, .. } in attempts {
        let reason = reason.unwrap_or_default();
        let place = *places.entry((inst.clone(), reason.clone())).or_insert(misses.len());
        if place == misses.len() {
            misses.push(Miss { inst, reason, passes: Vec::new() });
        }
        let passes = &mut misses[place].passes;
        if passes.iter().all(|name| name != pass.name()) {
            passes.push(pass.name().into());
        }
    }
    misses
}

fn summary(fired: usize, missed: usize) -> String {
    let times = |count| match count {
        1 => "once".to_string(),
        _ if count > MOST_LISTED => format!("{count} times (the first {MOST_LISTED} are listed)"),
        _ => format!("{count} times"),
    };
    match (fired, missed) {
        (0, 0) => "Never tried: no instruction with its root's opcode reached its pass.".into(),
        (_, 0) => format!("It fired {}.", times(fired)),
        (0, _) => format!("It never fired, and missed {}.", times(missed)),
        _ => format!("It fired {}, and missed {}.", times(fired), times(missed)),
    }
}
