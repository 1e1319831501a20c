//! Orders of blocks, and dominance.

use smallvec::SmallVec;

use crate::mir::{BlockId, Function, InstId};

/// Blocks and the edges between them, be they those of MIR or of IR.
pub trait Graph {
    fn entry(&self) -> Option<BlockId>;

    /// More than the index of any block.
    fn block_capacity(&self) -> usize;

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId>;
}

impl Graph for Function {
    fn entry(&self) -> Option<BlockId> {
        self.blocks().first().copied()
    }

    fn block_capacity(&self) -> usize {
        self.block_capacity()
    }

    fn successors(&self, block: BlockId) -> impl Iterator<Item = BlockId> {
        self.successors(block)
    }
}

/// The blocks that the entry reaches, each after its successors, which are taken in order.
pub fn post_order(function: &Function) -> Vec<BlockId> {
    post_order_of(function)
}

pub fn post_order_of(graph: &impl Graph) -> Vec<BlockId> {
    let mut order = Vec::with_capacity(graph.block_capacity());
    let mut seen = vec![false; graph.block_capacity()];
    let mut path = Vec::with_capacity(graph.block_capacity());
    let mut next = graph.entry();
    loop {
        if let Some(block) = next.filter(|it| !std::mem::replace(&mut seen[it.index()], true)) {
            path.push((block, graph.successors(block)));
        }
        let Some((block, successors)) = path.last_mut() else { return order };
        next = successors.next();
        if next.is_none() {
            order.push(*block);
            path.pop();
        }
    }
}

pub fn reverse_post_order(function: &Function) -> Vec<BlockId> {
    let mut order = post_order(function);
    order.reverse();
    order
}

/// Which blocks every path to another must pass. It holds until blocks or edges change.
pub struct Dominators {
    /// A block's subtree of the dominator tree, as a range of pre-order numbers. `None` for a block
    /// that is never reached.
    subtrees: Vec<Option<(u32, u32)>>,
    parents: Vec<Option<BlockId>>,
}

impl Dominators {
    pub fn new(function: &Function) -> Self {
        Self::of(function)
    }

    pub fn of(graph: &impl Graph) -> Self {
        let mut order = post_order_of(graph);
        order.reverse();
        let mut search = Search::new(graph, &order);
        search.refine();
        // The first round has left out only the edges that lead back. Where each of those leads
        // to a dominator, as in all structured code, they change nothing. Another round would
        // climb from each loop's end to its header, which is quadratic in their nesting.
        let tree = Self::from_parents(graph, &order, &search.parents);
        if search.edges_back().all(|(from, to)| tree.block_dominates(order[to], order[from])) {
            return tree;
        }
        while search.refine() {}
        Self::from_parents(graph, &order, &search.parents)
    }

    fn from_parents(graph: &impl Graph, order: &[BlockId], parents: &[usize]) -> Self {
        let mut sizes = vec![1; order.len()];
        for rank in (1..order.len()).rev() {
            sizes[parents[rank]] += sizes[rank];
        }
        let mut subtrees = vec![None; graph.block_capacity()];
        let mut parent_blocks = vec![None; graph.block_capacity()];
        let mut next_free = vec![0; order.len()];
        for (rank, block) in order.iter().enumerate() {
            let start = next_free[parents[rank]];
            next_free[parents[rank]] += sizes[rank];
            next_free[rank] = start + 1;
            subtrees[block.index()] = Some((start, start + sizes[rank]));
            parent_blocks[block.index()] = (rank > 0).then(|| order[parents[rank]]);
        }
        Self { subtrees, parents: parent_blocks }
    }

    /// The nearest other block that dominates it.
    pub fn parent(&self, block: BlockId) -> Option<BlockId> {
        self.parents[block.index()]
    }

    pub fn is_reached(&self, block: BlockId) -> bool {
        self.subtrees[block.index()].is_some()
    }

    /// A block dominates itself, and everything dominates a block that is never reached.
    pub fn block_dominates(&self, a: BlockId, b: BlockId) -> bool {
        let subtree = |block: BlockId| self.subtrees.get(block.index()).copied().flatten();
        subtree(b).is_none_or(|(b, _)| subtree(a).is_some_and(|(start, end)| start <= b && b < end))
    }

    /// An instruction dominates itself.
    pub fn dominates(&self, function: &Function, a: InstId, b: InstId) -> bool {
        match (function.block_of(a), function.block_of(b)) {
            (Some(first), Some(second)) if first != second => self.block_dominates(first, second),
            _ => a == b || function.precedes(a, b),
        }
    }
}

/// Cooper, Harvey and Kennedy's iteration, on ranks in reverse post-order.
struct Search {
    predecessors: Vec<SmallVec<[usize; 2]>>,
    /// The immediate dominators, as far as they are known.
    parents: Vec<usize>,
}

const UNKNOWN: usize = usize::MAX;

impl Search {
    fn new(graph: &impl Graph, order: &[BlockId]) -> Self {
        let mut ranks = vec![UNKNOWN; graph.block_capacity()];
        order.iter().enumerate().for_each(|(rank, block)| ranks[block.index()] = rank);
        let mut predecessors = vec![SmallVec::new(); order.len()];
        for (rank, &block) in order.iter().enumerate() {
            graph.successors(block).for_each(|it| predecessors[ranks[it.index()]].push(rank));
        }
        let parents = (0..order.len()).map(|it| if it == 0 { 0 } else { UNKNOWN }).collect();
        Self { predecessors, parents }
    }

    fn edges_back(&self) -> impl Iterator<Item = (usize, usize)> {
        let into = |to: usize| self.predecessors[to].iter().map(move |&from| (from, to));
        (0..self.parents.len()).flat_map(into).filter(|(from, to)| from > to)
    }

    /// One round. Returns whether it changed anything.
    fn refine(&mut self) -> bool {
        let (parents, mut has_changed) = (&mut self.parents, false);
        for rank in 1..parents.len() {
            // Latest first, so that a block with many predecessors climbs the tree only once.
            let sources = self.predecessors[rank].iter().rev().copied();
            let known = sources.filter(|&it| parents[it] != UNKNOWN);
            let common = known.reduce(|mut a, mut b| {
                while a != b {
                    (a, b) = (parents[a.max(b)], a.min(b));
                }
                a
            });
            if let Some(common) = common.filter(|&common| common != parents[rank]) {
                (parents[rank], has_changed) = (common, true);
            }
        }
        has_changed
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::text::parse_function;

    #[test]
    fn a_loop_round_a_diamond() {
        let edges = ["%bb.1", "%bb.2, %bb.3", "%bb.4", "%bb.4", "%bb.1, %bb.5", "", "%bb.5"];
        let block = |(number, to)| format!("bb.{number}:\n successors: {to}\n");
        let text: String = edges.iter().enumerate().map(block).collect();
        let function = parse_function(&text).unwrap();
        assert_eq!(post_order(&function), [5, 4, 2, 3, 1, 0].map(BlockId));

        let dominators = Dominators::new(&function);
        let above =
            |b| (0..7).filter(|&a| dominators.block_dominates(BlockId(a), BlockId(b))).collect();
        let found: [Vec<u32>; 2] = [above(3), above(5)];
        assert_eq!(found, [vec![0, 1, 3], vec![0, 1, 4, 5]]);
        assert_eq!(above(6).len(), 7);
    }

    #[test]
    fn a_loop_with_two_ways_in() {
        let edges = ["%bb.1, %bb.3", "%bb.2", "%bb.3", "%bb.2"];
        let block = |(number, to)| format!("bb.{number}:\n successors: {to}\n");
        let text: String = edges.iter().enumerate().map(block).collect();
        let dominators = Dominators::new(&parse_function(&text).unwrap());
        assert_eq!([1, 2, 3].map(|it| dominators.parent(BlockId(it))), [Some(BlockId(0)); 3]);
    }
}
