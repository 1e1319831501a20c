//! Why rules did not fire. The trace does not hold misses, so the rules are asked again, on the
//! function as it stood when each step began and when the instruction was last seen.

use std::ops::Range;

use gisel_aarch64::AArch64;
use gisel_mir::mir::InstId;
use gisel_mir::text::inst_text;
use gisel_mir::trace::{Edit, StepKind};
use gisel_passes::combine;

use super::run::Run;
use super::{Attempt, Pick, Session};

/// A rule that loops has one root a thousand times.
const MOST_MOMENTS: usize = 3;
const MOST_INSTRUCTIONS: usize = 30;

impl Session {
    pub fn attempts(&mut self, pick: Pick) -> Vec<Attempt> {
        let Some(run) = &mut self.run else { return Vec::new() };
        let mut attempts = Vec::new();
        for (combiner, steps) in combiner_passes(run) {
            for id in instructions_of(run, &steps) {
                let is_picked = match pick {
                    Pick::Inst(index) => id.index() == index,
                    Pick::SourceLine(line) => {
                        run.output[id].span.is_some_and(|span| run.lines.number(span) == line)
                    }
                };
                if is_picked {
                    attempts.extend(tried_on(run, combiner, &steps, id));
                }
            }
        }
        attempts
    }

    /// The attempts of the user's rules, on the first instructions that each pass gives them.
    pub fn own_attempts(&mut self) -> Vec<Attempt> {
        let Some(run) = &mut self.run else { return Vec::new() };
        let mut attempts: Vec<Attempt> = Vec::new();
        for (combiner, steps) in combiner_passes(run) {
            let mut insts = instructions_of(run, &steps);
            let (start, end) = (run.function_at(steps.start).clone(), &run.output);
            insts.retain(|&id| {
                let opcode = if start.contains(id) { start[id].opcode } else { end[id].opcode };
                run.combiners[combiner].1.candidates(opcode).any(|(entry, _)| entry.is_users())
            });
            for id in insts.into_iter().take(MOST_INSTRUCTIONS) {
                for attempt in tried_on(run, combiner, &steps, id) {
                    if run.own_rules.contains(&attempt.rule) && !attempts.contains(&attempt) {
                        attempts.push(attempt);
                    }
                }
            }
        }
        attempts
    }
}

/// Each combiner that ran, by its index in the run, with its steps.
fn combiner_passes(run: &Run) -> Vec<(usize, Range<usize>)> {
    let index = |name| run.combiners.iter().position(|(pass, _)| pass.name() == name);
    run.trace
        .passes
        .iter()
        .filter_map(|pass| Some((index(pass.name)?, pass.steps.clone())))
        .collect()
}

/// Those that a pass found, and those that it built.
fn instructions_of(run: &mut Run, steps: &Range<usize>) -> Vec<InstId> {
    let mut insts: Vec<_> = run.function_at(steps.start).insts().collect();
    let edits = run.trace.steps[steps.clone()].iter().flat_map(|step| &step.edits);
    insts.extend(edits.filter(|edit| matches!(edit, Edit::Insert { .. })).filter_map(Edit::inst));
    insts
}

fn tried_on(run: &mut Run, combiner: usize, steps: &Range<usize>, id: InstId) -> Vec<Attempt> {
    let trace = &run.trace;
    let is_root =
        |&at: &usize| trace.steps[at].kind == StepKind::Combine && trace.steps[at].root == Some(id);
    let erases = |edit: &Edit| matches!(edit, Edit::Erase { id: erased, .. } if *erased == id);
    let erased_at = steps.clone().find(|&at| trace.steps[at].edits.iter().any(erases));
    // Each moment is a number of steps done, with the rule that then fired on the instruction.
    let rooted = steps.clone().filter(is_root).map(|at| (at, Some(trace.steps[at].name.clone())));
    let mut moments: Vec<_> = rooted.take(MOST_MOMENTS).collect();
    if erased_at.is_none() && moments.len() < MOST_MOMENTS {
        moments.push((steps.end, None));
    }
    let mut attempts = Vec::new();
    for (at, fired) in moments {
        let (function, (pass, selection)) =
            (run.cursors.function_at(&run.trace, at), &run.combiners[combiner]);
        if !function.contains(id) {
            continue;
        }
        for (rule, reason) in
            combine::attempts(selection, function, run.config, &AArch64(run.config.subtarget), id)
        {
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
    }
    attempts
}
