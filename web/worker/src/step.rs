//! The facts about one step.

use gisel_mir::diag::Span;
use gisel_mir::mir::{Flags, Function, InstId};
use gisel_mir::trace::{Edit, Fact, Step, StepKind};

use super::{Facts, assembly};

/// The diff spells each one. A call can build dozens, whose sentences would bury the rest.
const MOST_EXPLAINED: usize = 6;

pub fn facts(step: &Step, after: &Function, input: &str) -> Facts {
    let mut facts = Facts::default();
    let named = |flags: Flags| if flags.is_empty() { "no flags".into() } else { flags.to_string() };
    let subject = |id: InstId| match after[id].results().next() {
        Some(result) => after.reg(result).name.to_string(),
        None => after[id].mnemonic().into(),
    };
    for fact in &step.facts {
        match fact {
            Fact::Summary(text) => facts.summary.push(text.to_string()),
            Fact::Binding { name, value, .. } => {
                facts.bindings.push((format!("${}", name.trim_start_matches('$')), value.clone()));
            }
            Fact::Local { name, value } => facts.locals.push((name.to_string(), value.clone())),
            Fact::Guard(text) => facts.guards.push(text.clone()),
            Fact::FlagOrigin { inst, flags, origin } => {
                facts.flags.push((format!("{flags} on {}", subject(*inst)), origin.clone()));
            }
            Fact::FlagsLost(flags) => {
                facts.flags.push((flags.to_string(), "lost: no new instruction has it".into()));
            }
            &Fact::FlagsMerged { inst, existing, incoming, result } => facts.flags.extend([
                (format!("{} had", subject(inst)), named(existing)),
                ("its twin had".into(), named(incoming)),
                ("merged, it has".into(), named(result)),
            ]),
            Fact::Answer(answer) => {
                (facts.query, facts.table) = (Some(answer.query.clone()), answer.lines.clone());
            }
            Fact::StandIn => {
                facts.summary.push(
                    "This rule's C++ was not run: the built-in rule of its name stood for it."
                        .into(),
                );
            }
            Fact::Source(span) => facts.ir = input.get(span.range()).map(|text| text.trim().into()),
        }
    }
    if facts.summary.is_empty() {
        facts.summary.extend(general_summary(step.kind).map(String::from));
    }
    if matches!(step.kind, StepKind::Select | StepKind::Optimize) {
        let machine = built_by(step).into_iter().chain(step.root).filter(|&id| after.contains(id));
        let explained = machine.filter_map(|id| assembly::of(after, &after[id]));
        facts.selected = explained.take(MOST_EXPLAINED).collect();
    }
    facts
}

pub fn built_by(step: &Step) -> Vec<InstId> {
    let inserts = step.edits.iter().filter(|edit| matches!(edit, Edit::Insert { .. }));
    inserts.filter_map(Edit::inst).collect()
}

fn general_summary(kind: StepKind) -> Option<&'static str> {
    Some(match kind {
        StepKind::DeadCode => "Nothing reads these results, so their instructions are erased.",
        StepKind::Translate => "The IR translator writes the generic instructions for this IR.",
        StepKind::Artifact => "The artifact combiner cancels casts that legalization left behind.",
        StepKind::Cse => "Two instructions compute the same value, so one serves for both.",
        _ => return None,
    })
}

/// The places in the input that a step is about, with its root's last.
pub fn spans(step: &Step, after: &Function) -> Vec<Span> {
    let matched = step.matched.iter().chain(&step.root).filter_map(|&id| after[id].span);
    matched.chain(translated(step)).collect()
}

/// The IR that a step translates.
pub fn translated(step: &Step) -> Option<Span> {
    step.facts.iter().find_map(|fact| match fact {
        Fact::Source(span) => Some(*span),
        _ => None,
    })
}
