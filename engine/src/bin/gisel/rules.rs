//! How `gisel rules` and `--explain` print.

use std::fmt::Write;

use gisel::{Attempt, Pass, RuleInfo};
use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::combiners;
use gisel_mir::config::Release;

/// A line for each rule: its number in each pass, its name, its group and what it does.
pub fn list<'a>(rules: impl Iterator<Item = &'a RuleInfo>) -> String {
    let columns = combiners().into_iter().map(|(pass, combiner)| (pass, combiner.column));
    let columns: Vec<_> = columns.chain([(Pass::InstructionSelect, "sel")]).collect();
    let mut text: String = columns.iter().map(|(_, heading)| format!("{heading:>4} ")).collect();
    text += " rule\n";
    for rule in rules {
        for &(column, _) in &columns {
            let place = rule.passes.iter().find(|(pass, _)| *pass == column);
            let cell = place
                .map_or("-".into(), |(_, number)| number.map_or("yes".into(), |it| it.to_string()));
            _ = write!(text, "{cell:>4} ");
        }
        _ = write!(text, " {}", rule.name);
        rule.group.iter().for_each(|group| _ = write!(text, " ({group})"));
        _ = match &rule.obstacle {
            Some(obstacle) => writeln!(text, ": not runnable: {}", obstacle.message),
            None if rule.summary.is_empty() => writeln!(text),
            None => writeln!(text, ": {}", rule.summary),
        };
    }
    text
}

/// Which of the user's rules have a built-in rule standing for their code, and how many run.
pub fn tally(rules: &[&RuleInfo], text: &str, release: Release) -> String {
    let known = known_rules(text, release);
    let has_stand_in = |name: &&str| known.entry(name).is_some_and(|it| it.rule.has_stand_in());
    let runnable = rules.iter().filter(|rule| rule.obstacle.is_none()).map(|rule| &*rule.name);
    let (replaced, running): (Vec<_>, Vec<_>) = runnable.partition(has_stand_in);
    let mut text = String::new();
    if !replaced.is_empty() {
        _ = writeln!(text, "built-in rules stand for: {}", replaced.join(", "));
    }
    _ = writeln!(text, "{} of {} rules run from their text", running.len(), rules.len());
    text
}

pub fn attempts(rule: &str, attempts: &[Attempt]) -> String {
    if attempts.is_empty() {
        return format!("{rule} was not tried on any instruction\n");
    }
    let mut text = String::new();
    for run in attempts.chunk_by(|a, b| (&a.function, a.pass) == (&b.function, b.pass)) {
        _ = writeln!(text, "function {}, {}", run[0].function, run[0].pass.name());
        for Attempt { instruction, reason, .. } in run {
            _ = writeln!(text, "  {instruction}\n    {}", reason.as_deref().unwrap_or("fired"));
        }
    }
    text
}
