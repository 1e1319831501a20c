//! Judging one step of a trace, at a cost that does not grow with the function.
//!
//! The instructions that the step touched ([`change`]) are run on both sides, with whatever
//! feeds them taken as any value. If that fails, the rule may have relied on what feeds them, so
//! more and more of it is taken in ([`region`]). Only the widest try may give a counterexample.

mod change;
mod doubts;
mod region;
mod run;
mod validity;
mod window;

use change::Change;
use gisel_mir::mir::{Flags, Inst, Traits};
use gisel_mir::num::formula::Decision;
use gisel_mir::trace::{Edit, Fact, Replay, Step, StepKind, Trace};
use region::Region;
use validity::invalidity;

use super::judge::Judgement;
use super::search::Effort;
use super::{Language, Settings, Verdict, check_functions, judge};

/// It must always be given the same trace, and is quickest when asked about steps in order.
pub struct StepChecker {
    before: Replay,
    after: Replay,
    settings: Settings,
}

/// How many instructions deep each try looks into what feeds the step.
const SHALLOW_DEPTHS: [u32; 4] = [0, 1, 3, 10];
const FULL_DEPTH: u32 = 40;
/// A step that changes blocks is judged on the whole function, if that is no larger than this.
const WHOLE_FUNCTION: usize = 400;

impl StepChecker {
    pub fn new(trace: &Trace, settings: Settings) -> Self {
        Self { before: Replay::new(trace), after: Replay::new(trace), settings }
    }

    pub fn verdict(&mut self, trace: &Trace, index: usize) -> Verdict {
        let Some(step) = trace.steps.get(index) else {
            return Verdict::unknown("there is no such step");
        };
        match step.kind {
            StepKind::Translate => {
                return Verdict::unknown("gisel does not implement the meaning of LLVM IR");
            }
            StepKind::Failure => return Verdict::unknown("the pass stopped here"),
            _ => {}
        }
        if step.facts.contains(&Fact::StandIn) {
            return Verdict::unknown(format!(
                "gisel does not implement the C++ in {}: the built-in rule of that name took the step",
                step.name
            ));
        }
        let (old, new) = (self.before.seek(trace, index), self.after.seek(trace, index + 1));
        let change = Change::new(old, new, step);
        if let Some(reason) = invalidity(&change) {
            return Verdict::Unknown { reason };
        }
        if !adds_block(step) {
            return judge_change(&change, self.settings);
        }
        match new.insts().nth(WHOLE_FUNCTION) {
            None => check_functions(old, new, Language::Mir, self.settings),
            Some(_) => {
                Verdict::unknown("the step adds a block to a function too large for the budget")
            }
        }
    }
}

fn adds_block(step: &Step) -> bool {
    step.edits.iter().any(|edit| matches!(edit, Edit::PlaceBlock { .. }))
}

/// The first step, on what it touched and matched alone.
pub(super) fn judge_alone(
    trace: &Trace,
    decisions: &[Decision],
    settings: Settings,
    effort: Effort,
) -> Judgement {
    let unknown =
        |reason| Judgement { verdict: Verdict::Unknown { reason }, has_long_runs: false, work: 0 };
    let Some(step) = trace.steps.first().filter(|step| !adds_block(step)) else {
        return unknown("the step adds a block".into());
    };
    let mut sides = [Replay::new(trace), Replay::new(trace)];
    let [before, after] = &mut sides;
    let change = Change::new(before.seek(trace, 0), after.seek(trace, 1), step);
    match invalidity(&change).map_or_else(|| Region::new(&change, 0, settings.target), Err) {
        Ok(mut region) => {
            region.decisions = decisions;
            judge::judge(&region, settings, effort)
        }
        Err(reason) => unknown(reason),
    }
}

fn judge_change(change: &Change, settings: Settings) -> Verdict {
    if let Some(verdict) = acquit_with_plain_floats(change, settings) {
        return verdict;
    }
    let mut depths = SHALLOW_DEPTHS.into_iter();
    loop {
        let depth = depths.next();
        let region = match Region::new(change, depth.unwrap_or(FULL_DEPTH), settings.target) {
            Ok(region) => region,
            Err(reason) => return Verdict::Unknown { reason },
        };
        if !region.can_grow || depth.is_none() {
            return judge::judge(&region, settings, Effort::QUICK).verdict;
        }
        if let Some(verdict) = judge::acquit(&region, settings, Effort::QUICK) {
            return verdict;
        }
    }
}

/// A float instruction is seldom chosen for its NaN or by `nsz`, and a proof is far easier without.
fn acquit_with_plain_floats(change: &Change, settings: Settings) -> Option<Verdict> {
    let is_float = |it: &Inst| {
        it.has(Traits::RAISES) || it.flags.contains(Flags::NSZ) || it.mnemonic().contains("CVT")
    };
    let mut own =
        change.touched.iter().flat_map(|&id| change.sides_with(id).map(move |side| &side[id]));
    (change.is_selection() && own.any(is_float)).then_some(())?;
    let mut region = Region::new(change, 0, settings.target).ok()?;
    region.has_plain_floats = true;
    judge::acquit(&region, settings, Effort::QUICK)
}
