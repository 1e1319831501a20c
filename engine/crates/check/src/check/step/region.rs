//! Which registers are computed to judge a step. Any other that they read is an input.

use std::collections::VecDeque;

use gisel_mir::config::Subtarget;
use gisel_mir::mir::{Access, BlockId, Function, InstId, Opcode, Reg, Traits};
use gisel_mir::num::formula::Decision;
use rustc_hash::{FxHashMap, FxHashSet};

use super::change::{Change, is_literal, is_ordered};
use super::window::{SPAN, Window, windows};
use crate::semantics::{Refusal, are_flags_live_after, mentions_flags};

/// A moment in a run. What a phi reads may be from an earlier trip round a loop, so it has a
/// scope of its own, in which the same register is another value. Scope 0 is the step's.
pub type Scope = u32;

pub struct Region<'a> {
    pub change: &'a Change<'a>,
    pub windows: Vec<Window>,
    /// The instructions that are run, nearest first.
    pub insts: Vec<(Scope, InstId)>,
    pub computed: FxHashSet<(Scope, Reg)>,
    /// The scope from which each block is entered, in each scope.
    pub scopes: FxHashMap<(Scope, BlockId), Scope>,
    /// The copies of registers that the caller set.
    pub live_ins: Vec<InstId>,
    /// Whether a greater depth would take in more.
    pub can_grow: bool,
    pub doubt: Option<&'static str>,
    /// See [`crate::semantics::Machine::has_plain_floats`].
    pub has_plain_floats: bool,
    /// What holds of the unknown constants, if there are any.
    pub decisions: &'a [Decision],
    depth: u32,
    included: FxHashSet<(Scope, InstId)>,
    seen: FxHashSet<(Scope, Reg)>,
    waiting: VecDeque<(Scope, Reg, u32)>,
    /// The untouched loads that were reached.
    loads: Vec<InstId>,
    pub(super) invariant_loads: usize,
    context_left: usize,
}

/// The most instructions that a step may touch, and the most others to take in.
const TOUCHED: usize = 4000;
const CONTEXT: usize = 300;
/// Past this depth no analysis of LLVM's looks.
const ANALYSIS_DEPTH: u32 = 8;

impl<'a> Region<'a> {
    pub fn new(change: &'a Change<'a>, depth: u32, target: Subtarget) -> Result<Self, Refusal> {
        if change.touched.len() > TOUCHED {
            return Err("the step is too large for the budget".into());
        }
        let (windows_, insts, computed, scopes, live_ins, included, seen, waiting, loads) =
            Default::default();
        let mut region = Self {
            change,
            windows: windows_,
            insts,
            computed,
            scopes,
            live_ins,
            can_grow: false,
            doubt: None,
            has_plain_floats: false,
            decisions: &[],
            depth,
            included,
            seen,
            waiting,
            loads,
            invariant_loads: 0,
            context_left: CONTEXT,
        };
        change.touched.iter().for_each(|&id| region.include(0, id, 0));
        region
            .waiting
            .extend(change.outputs.iter().flat_map(|it| [(0, it.old, 0), (0, it.new, 0)]));
        region.explore();
        region.windows = windows(change, &region.loads_nearby())?;
        if region.windows.len() > 1 {
            return Err("the step has effects in more than one block".into());
        }
        let ordered: Vec<_> =
            region.windows.iter().flat_map(|window| window.insts.concat()).collect();
        ordered.into_iter().for_each(|id| region.include(0, id, 0));
        region.explore();
        region.doubt = region.reason_to_doubt(target).or(region.doubt);
        Ok(region)
    }

    fn include(&mut self, scope: Scope, id: InstId, depth: u32) {
        if !self.included.insert((scope, id)) {
            return;
        }
        self.insts.push((scope, id));
        for function in self.change.sides_with(id) {
            let (inst, next) = (&function[id], self.scopes.len() as Scope + 1);
            self.computed.extend(inst.results().map(|reg| (scope, reg)));
            let inner = match function.block_of(id).filter(|_| inst.has(Traits::PHI)) {
                Some(block) => *self.scopes.entry((scope, block)).or_insert(next),
                None => scope,
            };
            for reg in inst.sources().filter(|&reg| function.is_virtual(reg)) {
                // The nearest go first, so that a register is met at its least depth.
                match self.waiting.front().is_some_and(|front| depth <= front.2) {
                    true => self.waiting.push_front((inner, reg, depth)),
                    false => self.waiting.push_back((inner, reg, depth)),
                }
            }
        }
    }

    fn explore(&mut self) {
        let change = self.change;
        while let Some((scope, reg, depth)) = self.waiting.pop_front() {
            let defs =
                [change.old, change.new].map(|function| Some((function, function.def(reg)?)));
            let Some((function, id)) = defs[0].or(defs[1]) else { continue };
            let is_redefined = defs.iter().flatten().any(|&(_, id)| change.is_touched(id));
            // On an earlier trip, the two sides already agreed on what both define.
            let is_agreed = scope > 0 && is_redefined && defs.iter().all(Option::is_some);
            if !self.seen.insert((scope, reg)) || is_agreed {
                continue;
            }
            let inst = &function[id];
            if is_ordered(function, inst) {
                self.reach_ordered(scope, function, id);
                continue;
            }
            let is_near = scope == 0 && change.near.contains(&id) || is_redefined;
            let is_free =
                is_near && !(scope > 0 && inst.has(Traits::PHI)) || is_literal(function, id, 3);
            let cost = u32::from(!is_free && inst.opcode != Opcode::Copy);
            if depth + cost > self.depth {
                self.can_grow = true;
            } else if is_free || self.context_left > 0 {
                self.context_left -= usize::from(!is_free);
                self.include(scope, id, depth + cost);
            } else if depth < ANALYSIS_DEPTH {
                self.doubt = Some("too much feeds the step to tell whether a difference can occur");
            }
        }
    }

    fn reach_ordered(&mut self, scope: Scope, function: &Function, id: InstId) {
        let inst = &function[id];
        if inst.memory.iter().any(|memory| memory.access.contains(Access::INVARIANT)) {
            self.invariant_loads += 1;
        }
        if scope > 0 || self.change.is_touched(id) {
            return;
        }
        if inst.has(Traits::LOADS) {
            self.loads.push(id);
        } else if inst.opcode == Opcode::Copy && reads_live_in(function, id) {
            self.live_ins.push(id);
        }
    }

    /// A step that builds a load may have made it from loads that it left alone.
    fn loads_nearby(&mut self) -> Vec<InstId> {
        let Change { old, new, touched, near, .. } = self.change;
        let Some(&built) =
            touched.iter().find(|&&id| new.contains(id) && new[id].has(Traits::LOADS))
        else {
            return Vec::new();
        };
        let around = |step: fn(&Function, InstId) -> Option<InstId>| {
            std::iter::successors(Some(built), move |&id| step(new, id)).take(SPAN / 2)
        };
        let is_nearby = |&load: &InstId| match new.contains(load) {
            true => around(Function::previous).chain(around(Function::next)).any(|id| id == load),
            false => old.block_of(load) == new.block_of(built),
        };
        let mut loads: Vec<_> = self.loads.iter().copied().filter(is_nearby).collect();
        if self.depth == 0 {
            self.can_grow |= loads.iter().any(|load| !near.contains(load));
            loads.retain(|load| near.contains(load));
        }
        loads
    }

    /// Whether the step may have changed flags that are read after it.
    pub fn leaves_live_flags(&self) -> bool {
        let Change { old, step, touched, .. } = self.change;
        let sets_flags = |side: &Function, id: InstId| {
            mentions_flags(side, &side[id]) || side[id].result_count() == 2
        };
        let has_flags = self.change.new.find_physical("nzcv").is_some();
        if !has_flags
            || !touched
                .iter()
                .any(|&id| self.change.sides_with(id).any(|side| sets_flags(side, id)))
        {
            return false;
        }
        let ends = self.windows.iter().filter_map(|window| window.insts[0].last().copied());
        let last =
            ends.chain(step.root).filter(|&id| old.contains(id)).max_by_key(|&id| old.rank(id));
        last.is_none_or(|last| are_flags_live_after(old, last))
    }
}

/// Whether nothing can have written a physical register before this instruction.
pub fn reads_live_in(function: &Function, copy: InstId) -> bool {
    let earlier = std::iter::successors(function.previous(copy), |&id| function.previous(id));
    let is_harmless = |(distance, id): (usize, InstId)| {
        let mut written =
            function[id].operands.iter().filter(|it| it.is_def()).filter_map(|it| it.as_reg());
        distance < 64 && written.all(|reg| function.is_virtual(reg))
    };
    function.block_of(copy) == function.blocks().first().copied()
        && earlier.enumerate().all(is_harmless)
}
