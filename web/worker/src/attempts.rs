//! Why rules did not fire. The trace does not hold misses, so the rules are asked again, on the
//! function as it stood when each step began and when the instruction was last seen.

use std::ops::Range;

use gisel_aarch64::AArch64;
use gisel_mir::mir::InstId;
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Edit, StepKind};
use gisel_passes::combine;

use super::traced_run::TracedRun;
use super::{Attempt, Attempts, Pick, Responder};

/// A rule that loops has one root a thousand times.
const MOST_VISITS: usize = 3;

const NONE_TRIED: &str = "No rule was tried on it: none starts from its opcode, it was erased first, or no combiner ran.";

impl Responder {
    pub fn attempts(&mut self, pick: Pick) -> Attempts {
        let Some(run) = &mut self.run else { return Attempts::default() };
        if let Pick::SourceLine(line) = pick
            && let Some(note) = run.note_on_other_line(line)
        {
            return Attempts { attempts: Vec::new(), note: Some(note) };
        }
        let (mut attempts, mut left_out) = (Vec::new(), 0);
        for (combiner, steps) in combiner_passes(run) {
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
                        attempts.extend(tried_on(run, combiner, visit, id));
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

/// Each combiner that ran, by its index in the run, with its steps.
fn combiner_passes(run: &TracedRun) -> Vec<(usize, Range<usize>)> {
    let index = |name| run.combiners.iter().position(|(pass, _)| pass.name() == name);
    run.trace
        .passes
        .iter()
        .filter_map(|pass| Some((index(pass.name)?, pass.steps.clone())))
        .collect()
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
    let rooted = numbered.filter(|(_, it)| it.kind == StepKind::Combine && it.root == Some(id));
    let fired = rooted.map(|(at, step)| (at, Some(step.name.clone())));
    fired.chain((!is_erased).then_some((steps.end, None))).collect()
}

fn tried_on(run: &mut TracedRun, combiner: usize, (at, fired): Visit, id: InstId) -> Vec<Attempt> {
    let function = run.cursors.function_at(&run.trace, at);
    let (pass, selection) = &run.combiners[combiner];
    let mut attempts = Vec::new();
    if !function.contains(id) {
        return attempts;
    }
    let target = AArch64(run.config.subtarget);
    for (rule, reason) in combine::attempts(selection, function, run.config, &target, id) {
        let has_fired = fired.as_deref() == Some(&rule);
        let too_late = "matches now, but did not when the combiner came to it";
        let result =
            if has_fired { Ok(at + 1) } else { Err(reason.unwrap_or_else(|| too_late.into())) };
        let inst = inst_text(function, &function[id]);
        attempts.push(Attempt { pass: pass.name().into(), rule: rule.into(), inst, result });
        if has_fired {
            break;
        }
    }
    attempts
}
