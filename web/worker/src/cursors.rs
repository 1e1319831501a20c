//! Reaches any step of a long trace at once.
//!
//! Moving a replay costs as much as the edits on the way, so a long trace is cut into stretches,
//! each with a pair of replays that never leaves it.

use std::ops::Range;

use gisel::Pass;
use gisel_mir::mir::{Function, InstId};
use gisel_mir::trace::{Edit, PassRecord, Replay, Trace};
use gisel_passes::legality::Action;
use gisel_passes::legalize::Backend;
use gisel_passes::target::Target;
use rustc_hash::FxHashSet;

use super::change::Change;

const SHORTEST_STRETCH: usize = 1000;
/// Each stretch holds two copies of the function.
const MOST_STRETCHES: usize = 8;
/// A huge function gets fewer stretches, so that its copies fit in memory.
const MOST_COPIED_INSTRUCTIONS: usize = 1 << 20;

pub struct Cursors {
    stretch: usize,
    befores: Vec<Replay>,
    afters: Vec<Replay>,
    /// How many instructions are illegal after each number of steps, in the legalizer's pass.
    /// They are counted when one of its steps is first shown.
    illegal: Option<Vec<Option<usize>>>,
}

impl Cursors {
    pub fn new(trace: &Trace) -> Self {
        let (count, mut replay) = (trace.steps.len(), Replay::with_all_ids(trace));
        let size = replay.seek(trace, 0).inst_capacity();
        let stretches = (MOST_COPIED_INSTRUCTIONS / (2 * size + 1)).clamp(1, MOST_STRETCHES);
        let stretch = SHORTEST_STRETCH.max(count / stretches + 1);
        let in_middle = |start| {
            replay.seek(trace, start + stretch / 2);
            replay.clone()
        };
        // Each keystroke makes a trace, so a short one is replayed only as far as it is looked at.
        let befores = match count < stretch {
            true => vec![replay],
            false => (0..=count).step_by(stretch).map(in_middle).collect(),
        };
        Self { stretch, afters: befores.clone(), befores, illegal: None }
    }

    /// `steps` are indices, of which the trace has all.
    pub fn change<'a>(&'a mut self, trace: &'a Trace, steps: Range<usize>) -> Change<'a> {
        Change {
            before: self.befores[steps.start / self.stretch].seek(trace, steps.start),
            after: self.afters[steps.end / self.stretch].seek(trace, steps.end),
            steps: &trace.steps[steps],
        }
    }

    pub fn function_at(&mut self, trace: &Trace, steps_done: usize) -> &Function {
        let steps_done = steps_done.min(trace.steps.len());
        self.afters[steps_done / self.stretch].seek(trace, steps_done)
    }

    /// Before some steps and after them, if they are the legalizer's.
    pub fn illegal(
        &mut self,
        trace: &Trace,
        target: &dyn Target,
        steps: &Range<usize>,
    ) -> Option<(usize, usize)> {
        let pass = trace.passes.iter().find(|pass| {
            is_legalizer(pass) && (pass.steps.start..=pass.steps.end).contains(&steps.start)
        })?;
        let count =
            || count_illegal(trace, target, self.befores[pass.steps.start / self.stretch].clone());
        let counts = self.illegal.get_or_insert_with(count);
        counts[steps.start].zip(counts[steps.end])
    }
}

fn is_legalizer(pass: &PassRecord) -> bool {
    pass.name == Pass::Legalizer.name()
}

fn count_illegal(trace: &Trace, target: &dyn Target, mut replay: Replay) -> Vec<Option<usize>> {
    let mut counts = vec![None; trace.steps.len() + 1];
    for pass in trace.passes.iter().filter(|pass| is_legalizer(pass)) {
        let function = replay.seek(trace, pass.steps.start);
        let mut set: FxHashSet<_> =
            function.insts().filter(|&id| is_illegal(function, target, id)).collect();
        counts[pass.steps.start] = Some(set.len());
        for index in pass.steps.clone() {
            let function = replay.seek(trace, index + 1);
            for id in trace.steps[index].edits.iter().filter_map(Edit::inst) {
                let is_in = function.contains(id) && is_illegal(function, target, id);
                _ = if is_in { set.insert(id) } else { set.remove(&id) };
            }
            counts[index + 1] = Some(set.len());
        }
    }
    counts
}

/// Whether the legalizer still has something to do about this instruction.
pub fn is_illegal(function: &Function, target: &dyn Target, id: InstId) -> bool {
    Backend::new(target, function.release).action(function, &function[id]) != Action::Legal
}
