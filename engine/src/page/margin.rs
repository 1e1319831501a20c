//! What stands beside a step's lines: whether each is still illegal, and the values that it computes.

use super::change::Change;
use super::{Evaluation, Line};
use crate::aarch64::is_illegal;
use crate::config::Target;
use crate::mir::{Function, InstId};

pub struct Margin {
    target: Target,
    is_legalizing: bool,
}

impl Margin {
    pub fn new(
        _: &Change,
        target: Target,
        is_legalizing: bool,
        _: Option<Vec<(String, String)>>,
    ) -> Self {
        Self { target, is_legalizing }
    }

    pub fn annotate(&self, line: &mut Line, function: &Function, id: InstId, _: bool) {
        line.is_illegal = self.is_legalizing && is_illegal(function, self.target, id);
    }

    pub fn illegal_counts(&self, change: &Change) -> Option<(usize, usize)> {
        let count = |function: &Function| {
            function.insts().filter(|&id| is_illegal(function, self.target, id)).count()
        };
        self.is_legalizing.then(|| (count(change.before), count(change.after)))
    }

    pub fn evaluation(&self) -> Option<Evaluation> {
        None
    }
}
