//! Which blocks seldom run: those that end the program, catch an exception or call a cold function,
//! and those that can only lead to such a block.

use gisel_mir::analysis::{Dominators, Graph, post_order_of};
use gisel_mir::config::Release;
use gisel_mir::mir::{BlockId, Intrinsic, IntrinsicTraits};

use super::loops::{Loops, id};
use crate::ir::scope::Scope;
use crate::ir::syntax::{Instruction, Op};

pub const NEVER: u32 = 0;
pub const HARDLY_EVER: u32 = 1;
const COLD: u32 = 0xffff;
/// That of a block of which nothing is known.
pub const USUAL: u32 = 0xfffff;

pub struct Weights<'a> {
    scope: &'a Scope<'a>,
    predecessors: &'a [Vec<usize>],
    loops: &'a Loops,
    of_blocks: Vec<Option<u32>>,
    /// How likely each loop is to be entered.
    of_loops: Vec<Option<u32>>,
    /// Those of which a successor, or an exit, has just got its weight.
    pending_blocks: Vec<usize>,
    pending_loops: Vec<usize>,
}

impl<'a> Weights<'a> {
    pub fn new(
        scope: &'a Scope,
        predecessors: &'a [Vec<usize>],
        loops: &'a Loops,
        dominators: &Dominators,
        release: Release,
    ) -> Self {
        let unknown = vec![None; scope.blocks.len()];
        let mut weights = Self {
            scope,
            predecessors,
            loops,
            of_blocks: unknown.clone(),
            of_loops: unknown,
            pending_blocks: Vec::new(),
            pending_loops: Vec::new(),
        };
        let own = |&block: &usize| Some((block, own_weight(scope, block, release)?));
        let seeds: Vec<(usize, u32)> = scope.order.iter().filter_map(own).collect();
        if !seeds.is_empty() {
            let trees = [dominators, &Dominators::of(&Backwards::new(scope, predecessors))];
            seeds.into_iter().for_each(|(block, weight)| weights.spread(block, weight, trees));
            weights.settle(trees);
        }
        weights
    }

    /// An edge into a loop has the weight of the loop as a whole.
    pub fn of_edge(&self, from: usize, to: usize) -> Option<u32> {
        match self.loops.of(to) {
            Some(entered) if self.loops.enters(from, to) => self.of_loops[entered],
            _ => self.of_blocks[to],
        }
    }

    /// Gives the weight to each block that runs just when `block` does, in the same loop.
    fn spread(&mut self, block: usize, weight: u32, [before, after]: [&Dominators; 2]) {
        let above = std::iter::successors(Some(id(block)), |&it| before.parent(it));
        for other in above.take_while(|&it| after.block_dominates(id(block), it)) {
            let other = other.index();
            if self.loops.exits(other, block) {
                self.pending_loops.extend(self.loops.of(other));
            } else if !self.loops.enters(other, block) {
                // The first weight stands, and has already been spread from there.
                if self.of_blocks[other].is_some() {
                    return;
                }
                self.set(other, weight);
            }
        }
    }

    fn set(&mut self, block: usize, weight: u32) {
        self.of_blocks[block] = Some(weight);
        for &source in &self.predecessors[block] {
            match self.loops.exits(source, block) {
                true => self.pending_loops.extend(self.loops.of(source)),
                false => self.pending_blocks.push(source),
            }
        }
    }

    /// A block or a loop whose ways out all have a weight gets the greatest of them.
    fn settle(&mut self, trees: [&Dominators; 2]) {
        let exits = self.exits();
        while !self.pending_blocks.is_empty() || !self.pending_loops.is_empty() {
            while let Some(it) = self.pending_loops.pop() {
                if self.of_loops[it].is_none()
                    && let Some(weight) = self.greatest(it, &exits[it])
                {
                    // A loop that never ends is still entered once.
                    self.of_loops[it] = Some(weight.max(HARDLY_EVER));
                    self.pending_blocks.extend(&self.predecessors[it]);
                }
            }
            while let Some(it) = self.pending_blocks.pop() {
                if self.of_blocks[it].is_none()
                    && let Some(weight) = self.greatest(it, &self.scope.successors[it])
                {
                    self.spread(it, weight, trees);
                }
            }
        }
    }

    fn greatest(&self, from: usize, targets: &[usize]) -> Option<u32> {
        targets.iter().try_fold(None, |most, &to| Some(most.max(Some(self.of_edge(from, to)?))))?
    }

    /// By loop, the blocks outside it that it leads to.
    fn exits(&self) -> Vec<Vec<usize>> {
        let mut exits = vec![Vec::new(); self.scope.blocks.len()];
        for &from in &self.scope.order {
            for &to in &self.scope.successors[from] {
                let left = self.loops.around(from).take_while(|&it| !self.loops.contains(it, to));
                left.for_each(|it| exits[it].push(to));
            }
        }
        exits
    }
}

fn own_weight(scope: &Scope, block: usize, release: Release) -> Option<u32> {
    let block = &scope.blocks[block];
    let calls = |attribute, traits| {
        let is_such = |it: &Instruction| {
            let intrinsic = it.callee().and_then(|name| Intrinsic::named(name, release));
            scope.call_has(it, attribute) || intrinsic.is_some_and(|it| it.has(traits))
        };
        block.code().filter(|it| !it.is_terminator()).any(is_such)
    };
    if matches!(block.terminator().op, Op::Unreachable) {
        return Some(if calls("noreturn", IntrinsicTraits::NORETURN) {
            HARDLY_EVER
        } else {
            NEVER
        });
    }
    if block.code().next().is_some_and(|first| matches!(first.op, Op::LandingPad)) {
        return Some(HARDLY_EVER);
    }
    calls("cold", IntrinsicTraits::COLD).then_some(COLD)
}

/// The function with its edges turned round, from one block after all its ends.
struct Backwards<'a> {
    predecessors: &'a [Vec<usize>],
    ends: Vec<usize>,
}

impl<'a> Backwards<'a> {
    fn new(scope: &Scope, predecessors: &'a [Vec<usize>]) -> Self {
        let ends = scope.order.iter().copied().filter(|&it| scope.successors[it].is_empty());
        let mut graph = Self { predecessors, ends: ends.collect() };
        // The last block of a loop that never ends counts as an end too.
        let mut is_reached = vec![false; graph.block_capacity()];
        post_order_of(&graph).into_iter().for_each(|it| is_reached[it.index()] = true);
        for &block in scope.order.iter().rev() {
            let mut pending = vec![block];
            graph.ends.extend((!is_reached[block]).then_some(block));
            while let Some(it) = pending.pop() {
                if !std::mem::replace(&mut is_reached[it], true) {
                    pending.extend(&predecessors[it]);
                }
            }
        }
        graph
    }
}

impl Graph for Backwards<'_> {
    fn entry(&self) -> Option<BlockId> {
        Some(id(self.predecessors.len()))
    }

    fn block_capacity(&self) -> usize {
        self.predecessors.len() + 1
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.predecessors.get(block.index()).unwrap_or(&self.ends).iter().map(|&it| id(it))
    }
}
