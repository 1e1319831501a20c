//! The order of a function's blocks.

use std::sync::OnceLock;

use super::BlockId;

/// A linked list, since a large switch puts many blocks in the middle. Readers get a slice, which
/// is made again after a change.
#[derive(Clone, Debug, Default)]
pub struct BlockOrder {
    /// By block.
    neighbours: Vec<Neighbours>,
    /// Those of the place before the first block, which is also after the last.
    ends: Neighbours,
    listed: OnceLock<Vec<BlockId>>,
}

#[derive(Clone, Copy, Debug, Default)]
struct Neighbours {
    previous: Option<BlockId>,
    next: Option<BlockId>,
}

impl BlockOrder {
    pub fn as_slice(&self) -> &[BlockId] {
        let next = |block: &BlockId| self.neighbours[block.index()].next;
        self.listed.get_or_init(|| std::iter::successors(self.ends.next, next).collect())
    }

    pub fn push(&mut self, block: BlockId) {
        self.insert(block, None);
    }

    /// Puts `block` after `previous`, which has its place already, or last.
    pub fn insert(&mut self, block: BlockId, previous: Option<BlockId>) {
        if self.neighbours.len() <= block.index() {
            self.neighbours.resize(block.index() + 1, Neighbours::default());
        }
        let previous = previous.or(self.ends.previous);
        let next = self.of(previous).next;
        self.join(previous, Some(block));
        self.join(Some(block), next);
    }

    pub fn remove(&mut self, block: BlockId) {
        let Neighbours { previous, next } = self.neighbours[block.index()];
        self.join(previous, next);
    }

    fn join(&mut self, left: Option<BlockId>, right: Option<BlockId>) {
        self.of(left).next = right;
        self.of(right).previous = left;
        self.listed.take();
    }

    fn of(&mut self, block: Option<BlockId>) -> &mut Neighbours {
        block.map_or(&mut self.ends, |block| &mut self.neighbours[block.index()])
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_slice_follows_each_change() {
        let mut order = BlockOrder::default();
        order.push(BlockId(2));
        order.push(BlockId(0));
        assert_eq!(order.as_slice(), [2, 0].map(BlockId));
        order.insert(BlockId(1), Some(BlockId(2)));
        assert_eq!(order.as_slice(), [2, 1, 0].map(BlockId));
        order.remove(BlockId(0));
        order.remove(BlockId(2));
        order.push(BlockId(3));
        assert_eq!(order.as_slice(), [1, 3].map(BlockId));
    }
}
