//! The loops of a function: natural ones, which nest, and outside those the irreducible ones.

use std::ops::Range;

use gisel_mir::analysis::Dominators;
use gisel_mir::mir::BlockId;

use crate::ir::scope::Scope;

/// A loop is known by one of its blocks, which for a natural loop is its header.
pub struct Loops {
    /// By block.
    innermost: Vec<Option<usize>>,
    /// By loop.
    parents: Vec<Option<usize>>,
    is_irreducible: Vec<bool>,
    /// The numbers of a loop and of those within it. Its own is the first.
    numbers: Vec<Range<usize>>,
}

impl Loops {
    pub fn new(scope: &Scope, predecessors: &[Vec<usize>], dominators: &Dominators) -> Self {
        let count = scope.blocks.len();
        let mut loops = Self {
            innermost: vec![None; count],
            parents: vec![None; count],
            is_irreducible: vec![false; count],
            numbers: vec![0..1; count],
        };
        let mut outermost = Outermost((0..count).collect());
        let mut ranks = vec![usize::MAX; count];
        scope.order.iter().enumerate().for_each(|(rank, &block)| ranks[block] = rank);
        let mut has_other_cycles = false;
        // Inner headers come later in the order, and their loops are found first.
        for &header in scope.order.iter().rev() {
            let returning = predecessors[header].iter().filter(|&&it| ranks[it] >= ranks[header]);
            let (latches, others): (Vec<usize>, Vec<usize>) =
                returning.partition(|&&it| dominators.block_dominates(id(header), id(it)));
            has_other_cycles |= !others.is_empty();
            loops.gather(header, latches, predecessors, &mut outermost);
        }
        if has_other_cycles {
            loops.gather_irreducible(scope, predecessors);
        }
        loops.number(&scope.order);
        loops
    }

    /// In `order`, a loop's header comes before those of the loops within it.
    fn number(&mut self, order: &[usize]) {
        let mut sizes = vec![1; self.parents.len()];
        for &inner in order.iter().rev() {
            if let Some(outer) = self.parents[inner] {
                sizes[outer] += sizes[inner];
            }
        }
        let (mut next_within, mut next_outside) = (vec![0; sizes.len()], 0);
        for &a_loop in order {
            let next = self.parents[a_loop].map_or(&mut next_outside, |it| &mut next_within[it]);
            let own = *next;
            *next += sizes[a_loop];
            next_within[a_loop] = own + 1;
            self.numbers[a_loop] = own..own + sizes[a_loop];
        }
    }

    /// Walks back from the latches, and steps over the loops already found.
    fn gather(
        &mut self,
        header: usize,
        mut pending: Vec<usize>,
        predecessors: &[Vec<usize>],
        outermost: &mut Outermost,
    ) {
        if !pending.is_empty() {
            self.innermost[header] = Some(header);
        }
        while let Some(block) = pending.pop() {
            match self.of(block).map(|it| outermost.around(it)) {
                Some(found) if found == header => {}
                Some(inner) => {
                    self.parents[inner] = Some(header);
                    outermost.0[inner] = header;
                    pending.extend(&predecessors[inner]);
                }
                None => {
                    self.innermost[block] = Some(header);
                    pending.extend(&predecessors[block]);
                }
            }
        }
    }

    /// Kosaraju's second pass: what reaches a block, of those that no earlier one has taken.
    fn gather_irreducible(&mut self, scope: &Scope, predecessors: &[Vec<usize>]) {
        let mut is_taken = vec![false; scope.blocks.len()];
        for &root in &scope.order {
            let (mut members, mut pending) = (Vec::new(), vec![root]);
            while let Some(block) = pending.pop() {
                if !std::mem::replace(&mut is_taken[block], true) {
                    members.push(block);
                    pending.extend(&predecessors[block]);
                }
            }
            let is_cycle = members.len() > 1;
            members.retain(|&block| is_cycle && self.innermost[block].is_none());
            if let Some(&first) = members.first() {
                self.is_irreducible[first] = true;
                members.iter().for_each(|&block| self.innermost[block] = Some(first));
            }
        }
    }

    pub fn of(&self, block: usize) -> Option<usize> {
        self.innermost[block]
    }

    pub fn natural(&self, block: usize) -> Option<usize> {
        self.of(block).filter(|&it| !self.is_irreducible[it])
    }

    /// The loops that a block is in, from the innermost out.
    pub fn around(&self, block: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(self.of(block), |&it| self.parents[it])
    }

    pub fn contains(&self, a_loop: usize, block: usize) -> bool {
        self.of(block).is_some_and(|it| self.numbers[a_loop].contains(&self.numbers[it].start))
    }

    pub fn enters(&self, from: usize, to: usize) -> bool {
        self.of(to).is_some_and(|it| !self.contains(it, from))
    }

    pub fn exits(&self, from: usize, to: usize) -> bool {
        self.enters(to, from)
    }
}

/// For each loop, itself or one around it.
struct Outermost(Vec<usize>);

impl Outermost {
    /// It shortens the way that it walks, so that deep nesting is not walked again and again.
    fn around(&mut self, mut a_loop: usize) -> usize {
        while self.0[a_loop] != a_loop {
            self.0[a_loop] = self.0[self.0[a_loop]];
            a_loop = self.0[a_loop];
        }
        a_loop
    }
}

pub fn id(block: usize) -> BlockId {
    BlockId(block as u32)
}
