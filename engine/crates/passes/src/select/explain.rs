//! Saying why a pattern matched, what it took in, and why another missed.

use gisel_mir::config::Config;
use gisel_mir::edit::{Editor, Event};
use gisel_mir::mir::{Constraint, Function, InstId, Name, Operand, Reg};
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Fact, StepKind};
use rustc_hash::{FxHashMap, FxHashSet};

use super::matcher::{Match, Why, written_value};
use super::pattern::{Condition, Operation, Pattern};
use super::rules::Candidate;
use super::{Probe, Rules};
use crate::combine::{Miss, Watch};

/// A step lists no more of the instructions that it took in.
const MOST_FOLDED: usize = 40;

/// Remembers which step took in which instruction, to put its erasure under that step.
#[derive(Default)]
pub struct Narrator {
    folded_by: FxHashMap<InstId, usize>,
}

impl Narrator {
    /// Ends the step that has just selected `root`.
    pub fn tell(
        &mut self,
        e: &mut Editor,
        root: InstId,
        kept: Option<InstId>,
        summary: impl FnOnce() -> String,
    ) {
        let Some(index) = e.open_step_index() else { return };
        let folded = if e.contains(root) { Vec::new() } else { folded(e, root, kept) };
        self.folded_by.extend(folded.iter().map(|&inst| (inst, index)));
        e.note_matched(folded);
        if let (Some(step), summary) = (e.open_step(), summary())
            && !summary.is_empty()
        {
            step.facts.insert(0, Fact::Summary(summary.into()));
        }
    }

    pub fn sweep(&mut self, e: &mut Editor, dead: InstId) {
        let parent = self.folded_by.remove(&dead);
        if e.open_step()
            .is_some_and(|step| step.kind == StepKind::DeadCode && step.parent != parent)
        {
            e.begin_step(StepKind::DeadCode, Some(dead), |_| "dead code".into());
        }
        e.sweep(dead);
        if let Some(step) = e.open_step() {
            step.parent = parent;
        }
    }
}

/// The instructions between the root and the registers that its new code reads.
fn folded(e: &Editor, root: InstId, kept: Option<InstId>) -> Vec<InstId> {
    let built = e.events().iter().filter_map(|event| match *event {
        Event::Created(inst, _) => Some(inst),
        _ => None,
    });
    let mut seen: FxHashSet<Reg> = built.flat_map(|inst| e[inst].sources()).collect();
    let (mut folded, mut pending) = (Vec::new(), vec![root]);
    while let Some(inst) = pending.pop().filter(|_| folded.len() < MOST_FOLDED) {
        for def in e[inst].sources().filter(|&reg| seen.insert(reg)).filter_map(|reg| e.def(reg)) {
            folded.push(def);
            pending.extend(Some(def).filter(|&def| Some(def) != kept));
        }
    }
    folded
}

pub fn note_bindings(e: &mut Editor, pattern: &Pattern, found: &Match) {
    for (name, bound) in pattern.common.names.iter().zip(&found.values) {
        let Some(operand) = bound.as_ref().map(|it| &it.operand) else { continue };
        e.note(|e| Fact::Binding {
            name: name.clone(),
            value: show(e, operand),
            reg: operand.as_reg(),
        });
    }
}

/// Each pattern that would be tried on `root`, in order, with the reason if it would not match.
/// Cases are left out, since only running one tells.
pub fn attempts(
    rules: &Rules,
    f: &Function,
    config: Config,
    root: InstId,
) -> Vec<(Name, Option<String>)> {
    let probe = Probe { function: f, config: &config, root };
    let mut seen = FxHashSet::default();
    let patterns =
        rules.candidates(f, &f[root]).iter().map(|(_, it)| it).filter(|it| it.pattern().is_some());
    let names = patterns.map(Candidate::name).filter(|&name| seen.insert(name));
    names.filter_map(|name| Some((name.into(), why_not(rules, &probe, name)?))).collect()
}

/// `None` if the rule is not for such an instruction, and then `None` if it matches.
fn why_not(rules: &Rules, probe: &Probe, name: &str) -> Option<Option<String>> {
    let candidates = rules.candidates(probe, &probe[probe.root]).iter().map(|(_, it)| it);
    let mut furthest = None;
    for candidate in candidates.filter(|it| it.name() == name) {
        let Some(pattern) = candidate.pattern() else {
            return Some(Some("it is not of this form".into()));
        };
        let is_other = |it: &Name| probe[probe.root].intrinsic() != Some(it);
        if matches!(&pattern.operation().condition, Condition::Intrinsic(it, _) if is_other(it)) {
            continue;
        }
        match pattern.try_on(probe, rules.library.selector, &mut Default::default()) {
            Ok(()) => return Some(None),
            Err(miss) if furthest.as_ref().is_some_and(|(passed, _, _)| *passed >= miss.passed) => {
            }
            Err(miss) => furthest = Some((miss.passed, miss.why, pattern)),
        }
    }
    furthest.map(|(_, why, pattern)| Some(sentence(probe, &why, pattern)))
}

impl Watch {
    /// How the watched rule stands with the root, while that is still generic.
    pub(super) fn before(&self, rules: &Rules, probe: &Probe) -> Option<Miss> {
        let reason = why_not(rules, probe, &self.rule)?;
        Some(Miss { instruction: inst_text(probe, &probe[probe.root]), reason })
    }

    pub(super) fn after(&mut self, mut miss: Miss, chosen: Option<&str>) {
        miss.reason = match chosen {
            Some(name) if name == self.rule => None,
            Some(rival) => miss.reason.or(Some(format!("it matches, but {rival} is tried first"))),
            None => miss.reason,
        };
        self.misses.push(miss);
    }
}

fn sentence(f: &Function, why: &Why, pattern: &Pattern) -> String {
    let name = |reg: &Reg| &f.reg(*reg).name;
    match why {
        Why::Type(reg, wanted) => format!("{} is {}, not {wanted}", name(reg), f.ty(*reg)),
        Why::Class(reg, class) => {
            let bank = f.reg(*reg).constraint.and_then(Constraint::bank);
            let bank = bank.map_or("no bank", |bank| bank.name());
            format!(
                "{} is {} in {bank}, which does not fit {}",
                name(reg),
                f.ty(*reg),
                class.name()
            )
        }
        Why::NotDefinedBy(operand, operation) => {
            format!("{} is no {}", show(f, operand), describe(operation))
        }
        Why::Condition(inst, operation) => {
            format!("{} is no {}", inst_text(f, &f[*inst]), describe(operation))
        }
        Why::IsNo(operand, noun) => format!("{} is no {noun}", show(f, operand)),
        Why::IsNot(operand, value) => format!("{} is not {value}", show(f, operand)),
        Why::Differs(operand, slot) => {
            format!(
                "{} is not the ${} that was matched before",
                show(f, operand),
                pattern.common.names[*slot]
            )
        }
        Why::Uses(reg) => format!("{} has {} uses", name(reg), f.use_count(*reg)),
        Why::CannotMove(inst) => {
            format!("{} cannot be moved down to here", name(&f[*inst].result()))
        }
        Why::Requires(condition, true) => format!("it needs {condition}"),
        Why::Requires(condition, false) => format!("it is not for {condition}"),
    }
}

fn describe(operation: &Operation) -> String {
    let opcode = operation.opcode;
    match &operation.condition {
        Condition::None => opcode.name().into(),
        Condition::Intrinsic(name, _) => format!("call of @{name} with these operands"),
        Condition::Compares(predicate) => format!("{opcode} {}", predicate.name()),
        Condition::Flagged(flags) => format!("{flags} {opcode}"),
        Condition::Accesses { bytes, orderings } => {
            let names: Vec<_> =
                orderings.iter().map(|it| it.map_or("plain", |it| it.name())).collect();
            let size =
                if *bytes == 0 { "its whole value".into() } else { format!("{} bits", bytes * 8) };
            format!("{} {opcode} of {size}", names.join(" or "))
        }
    }
}

/// A constant by its value, and any other register by its name.
fn show(f: &Function, operand: &Operand) -> String {
    match (operand, operand.as_reg()) {
        (_, Some(reg)) => {
            f.constant(reg).map_or_else(|| f.reg(reg).name.to_string(), |it| it.to_string())
        }
        (Operand::Float(value), _) => value.to_string(),
        (Operand::Block(block), _) => format!("%bb.{}", block.0),
        _ => written_value(operand).map_or("the operand".into(), |it| it.to_string()),
    }
}
