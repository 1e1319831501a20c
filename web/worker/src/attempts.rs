//! Why rules did not fire. The trace does not hold misses, so the rules are asked again, on the
//! function as it stood when each step began and when the instruction was last seen.

use std::ops::Range;

use gisel::Pass;
use gisel_aarch64::AArch64;
use gisel_mir::mir::InstId;
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Edit, StepKind};
use gisel_passes::legality::WithChains;
use gisel_passes::{combine, select};

use super::traced_run::TracedRun;
use super::{Attempt, Attempts, Pick, Responder, patterns};

/// A rule that loops has one root a thousand times.
const MOST_VISITS: usize = 3;

const NONE_TRIED: &str = "No rule was tried on it: none starts from its opcode, it was erased or folded into another first, or no pass with rules ran.";

impl Responder {
    pub fn attempts(&mut self, pick: Pick) -> Attempts {
        let Some(run) = &mut self.run else { return Attempts::default() };
        if let Pick::SourceLine(line) = pick
            && let Some(note) = run.note_on_other_line(line)
        {
            return Attempts { attempts: Vec::new(), note: Some(note) };
        }
        let (mut attempts, mut left_out) = (Vec::new(), 0);
        for (pass, steps) in passes_with_rules(run) {
            for id in instructions_of(run, &steps) {
                let is_picked = match pick {
                    Pick::Inst { index, .. } => id.index() == index,
                    Pick::SourceLine(line) => {
                        run.output[id].span.is_some_and(|span| run.lines.number(span) == line)
                    }
                };
                if is_picked {
                    let visits = visits(run, &steps, id);
                    left_out += visits.len().saturating_sub(MOST_VISITS);
                    for visit in visits.into_iter().take(MOST_VISITS) {
                        attempts.extend(tried_on(run, pass, visit, id));
                    }
                }
            }
        }
        let note = match left_out {
            0 => attempts.is_empty().then(|| NONE_TRIED.into()),
            _ => Some(format!(
                "Later visits of a combiner to it are not listed: {left_out} of them."
            )),
        };
        Attempts { attempts, note }
    }
}

/// Each combiner that ran, and the selector, with its steps.
fn passes_with_rules(run: &TracedRun) -> Vec<(Pass, Range<usize>)> {
    let passes = run.combiners.iter().map(|(pass, _)| *pass).chain([patterns::PASS]);
    let named = |name| passes.clone().find(|pass| pass.name() == name);
    run.trace.passes.iter().filter_map(|it| Some((named(it.name)?, it.steps.clone()))).collect()
}

/// Those that a pass found, and those that it built.
fn instructions_of(run: &mut TracedRun, steps: &Range<usize>) -> Vec<InstId> {
    let mut insts: Vec<_> = run.function_at(steps.start).insts().collect();
    let edits = run.trace.steps[steps.clone()].iter().flat_map(|step| &step.edits);
    insts.extend(edits.filter(|edit| matches!(edit, Edit::Insert { .. })).filter_map(Edit::inst));
    insts
}

/// A number of steps done, with the rule that then fired on the instruction.
type Visit = (usize, Option<String>);

/// Each time that a pass took a step on an instruction, and the end of the pass if it lasted.
fn visits(run: &TracedRun, steps: &Range<usize>, id: InstId) -> Vec<Visit> {
    let own = &run.trace.steps[steps.clone()];
    let erases = |edit: &Edit| matches!(edit, Edit::Erase { id: erased, .. } if *erased == id);
    let is_erased = own.iter().flat_map(|step| &step.edits).any(erases);
    let numbered = steps.clone().zip(own);
    let rooted = numbered.filter(|(_, it)| {
        matches!(it.kind, StepKind::Combine | StepKind::Select) && it.root == Some(id)
    });
    let fired = rooted.map(|(at, step)| (at, Some(step.name.clone())));
    fired.chain((!is_erased).then_some((steps.end, None))).collect()
}

fn tried_on(run: &mut TracedRun, pass: Pass, (at, fired): Visit, id: InstId) -> Vec<Attempt> {
    let function = run.cursors.function_at(&run.trace, at);
    if !function.contains(id) {
        return Vec::new();
    }
    let rules = run.combiners.iter().find(|(it, _)| *it == pass).map(|(_, rules)| rules);
    let tried = match (rules, &run.patterns) {
        (Some(rules), _) => {
            let target = WithChains(AArch64(run.config.subtarget), run.chains.as_deref());
            combine::attempts(rules, function, run.config, &target, id)
        }
        (None, Some(patterns)) => select::attempts(patterns, function, run.config, id),
        (None, None) => Vec::new(),
    };
    let unexplained = match rules {
        Some(_) => "matches now, but did not when the combiner came to it",
        None => "matches too, but comes later",
    };
    let earlier = tried.into_iter().take_while(|(rule, _)| fired.as_deref() != Some(rule));
    let missed = earlier.map(|(rule, why)| (rule.into(), Err(why.unwrap_or(unexplained.into()))));
    let inst = inst_text(function, &function[id]);
    let results = missed.chain(fired.clone().map(|rule| (rule, Ok(at + 1))));
    results
        .map(|(rule, result)| Attempt {
            pass: pass.name().into(),
            rule,
            inst: inst.clone(),
            result,
        })
        .collect()
}
