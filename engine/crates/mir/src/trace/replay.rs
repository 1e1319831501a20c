//! A cursor over a trace that holds the function as it was between two steps.

use super::Trace;
use crate::mir::Function;

/// Moving costs as much as the edits in between. It must always be given the same trace.
#[derive(Clone, Debug)]
pub struct Replay {
    function: Function,
    steps_done: usize,
}

impl Replay {
    pub fn new(trace: &Trace) -> Self {
        Self { function: trace.input.clone(), steps_done: 0 }
    }

    /// One whose function knows the registers, blocks and instructions of every step from the start.
    pub fn with_all_ids(trace: &Trace) -> Self {
        let mut replay = Self::new(trace);
        let edits = trace.steps.iter().flat_map(|step| &step.edits);
        edits.for_each(|edit| edit.allocate(&mut replay.function));
        replay
    }

    /// Starts from the function that the last step left, which spares a copy.
    pub fn at_end(trace: &Trace, function: Function) -> Self {
        Self { function, steps_done: trace.steps.len() }
    }

    /// The function after the first `steps_done` steps, which is just before the step of that index.
    pub fn seek(&mut self, trace: &Trace, steps_done: usize) -> &Function {
        let target = steps_done.min(trace.steps.len());
        for step in trace.steps.get(self.steps_done..target).unwrap_or_default() {
            step.edits.iter().for_each(|edit| edit.redo(&mut self.function));
        }
        for step in trace.steps.get(target..self.steps_done).unwrap_or_default().iter().rev() {
            step.edits.iter().rev().for_each(|edit| edit.undo(&mut self.function));
        }
        self.steps_done = target;
        let finished = trace.passes.iter().take_while(|pass| pass.steps.end <= target).last();
        self.function.properties =
            finished.map_or(trace.input.properties, |pass| pass.properties_after);
        &self.function
    }
}
