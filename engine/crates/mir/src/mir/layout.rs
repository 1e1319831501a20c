//! The order of blocks and of the instructions in them, kept apart from what they are.

use super::{BlockId, BlockOrder, InstId};

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub block_order: BlockOrder,
    ends: Vec<Ends>,
    nodes: Vec<Node>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Ends {
    first: Option<InstId>,
    last: Option<InstId>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Node {
    block: Option<BlockId>,
    previous: Option<InstId>,
    next: Option<InstId>,
    /// Increases along a block, so that "which comes first" needs no walk.
    sequence: u64,
}

const STRIDE: u64 = 1 << 32;

impl Layout {
    pub fn block_of(&self, inst: InstId) -> Option<BlockId> {
        self.node(inst).block
    }

    pub fn first(&self, block: BlockId) -> Option<InstId> {
        self.ends.get(block.index())?.first
    }

    pub fn last(&self, block: BlockId) -> Option<InstId> {
        self.ends.get(block.index())?.last
    }

    pub fn next(&self, inst: InstId) -> Option<InstId> {
        self.node(inst).next
    }

    pub fn previous(&self, inst: InstId) -> Option<InstId> {
        self.node(inst).previous
    }

    pub fn sequence(&self, inst: InstId) -> u64 {
        self.node(inst).sequence
    }

    fn node(&self, inst: InstId) -> &Node {
        const NOWHERE: Node = Node { block: None, previous: None, next: None, sequence: 0 };
        self.nodes.get(inst.index()).unwrap_or_else(|| {
            std::hint::cold_path();
            &NOWHERE
        })
    }

    pub fn reserve(&mut self, count: usize) {
        self.nodes.reserve(count);
    }

    /// Takes note of the next instruction, which is in no block yet.
    pub fn push(&mut self) {
        self.nodes.push(Node::default());
    }

    /// Puts `inst` before `next`, or at the end of `block`.
    #[inline]
    pub fn insert(&mut self, inst: InstId, block: BlockId, next: Option<InstId>) {
        if self.ends.len() <= block.index() {
            self.ends.resize(block.index() + 1, Ends::default());
        }
        let (ends, nodes) = (&mut self.ends[block.index()], &mut self.nodes);
        let (previous, ceiling) = match next.map(|next| &mut nodes[next.index()]) {
            Some(after) => (after.previous.replace(inst), Some(after.sequence)),
            None => (ends.last.replace(inst), None),
        };
        let (link, floor) = match previous.map(|previous| &mut nodes[previous.index()]) {
            Some(before) => (&mut before.next, before.sequence),
            None => (&mut ends.first, 0),
        };
        *link = Some(inst);
        let sequence = ceiling.map_or(floor + STRIDE, |ceiling| floor.midpoint(ceiling));
        nodes[inst.index()] = Node { block: Some(block), previous, next, sequence };
        if sequence == floor {
            self.number_from(inst, floor);
        }
    }

    pub fn remove(&mut self, inst: InstId) {
        if let Node { block: Some(block), previous, next, .. } = *self.node(inst) {
            self.join(block, previous, next);
            self.nodes[inst.index()] = Node::default();
        }
    }

    #[inline(always)]
    fn join(&mut self, block: BlockId, left: Option<InstId>, right: Option<InstId>) {
        match left {
            Some(left) => self.nodes[left.index()].next = right,
            None => self.ends[block.index()].first = right,
        }
        match right {
            Some(right) => self.nodes[right.index()].previous = left,
            None => self.ends[block.index()].last = left,
        }
    }

    /// Numbers `inst`, and as few of its followers as leave a gap larger than their count squared.
    /// That costs O(log n) on average (Dietz and Sleator), even for insertions at one place.
    #[inline(never)]
    fn number_from(&mut self, inst: InstId, floor: u64) {
        let (mut count, mut bound) = (1, self.next(inst));
        while let Some(follower) = bound
            && self.sequence(follower) - floor <= count * count
        {
            count += 1;
            bound = self.next(follower);
        }
        let gap = bound.map_or(STRIDE, |bound| (self.sequence(bound) - floor) / (count + 1));
        let mut current = inst;
        for position in 1..=count {
            self.nodes[current.index()].sequence = floor + position * gap;
            current = self.next(current).unwrap_or(current);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sequence_numbers_stay_in_order_under_crowding() {
        let (mut layout, block) = (Layout::default(), BlockId(0));
        (0..3000).for_each(|_| layout.push());
        layout.insert(InstId::new(0), block, None);
        for id in 1..3000 {
            let before = [0, id - 1, id / 2][id % 3];
            layout.insert(InstId::new(id), block, Some(InstId::new(before)));
        }
        let order = std::iter::successors(layout.first(block), |&inst| layout.next(inst));
        let numbers: Vec<_> = order.map(|inst| layout.sequence(inst)).collect();
        assert_eq!(numbers.len(), 3000);
        assert!(numbers.is_sorted_by(|a, b| a < b));
    }
}
