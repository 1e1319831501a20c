//! The stack of instructions that a pass still has to look at.

use crate::mir::{Function, InstId};

/// Pushing what is already on it does not move it, and removing takes constant time.
#[derive(Debug, Default)]
pub struct Worklist {
    stack: Vec<Option<InstId>>,
    /// For each instruction, one more than its place on the stack, or zero.
    places: Vec<u32>,
    len: usize,
}

impl Worklist {
    /// One with room for all the instructions of `function`.
    pub fn sized_for(function: &Function) -> Self {
        let count = function.inst_capacity();
        Self { stack: Vec::with_capacity(count), places: vec![0; count], len: 0 }
    }

    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline]
    pub fn push(&mut self, inst: InstId) {
        if self.places.len() <= inst.index() {
            self.make_room_for(inst);
        }
        if self.places[inst.index()] == 0 {
            self.stack.push(Some(inst));
            self.places[inst.index()] = self.stack.len() as u32;
            self.len += 1;
        }
    }

    #[cold]
    fn make_room_for(&mut self, inst: InstId) {
        self.places.resize(2 * inst.index() + 256, 0);
    }

    pub fn remove(&mut self, inst: InstId) {
        if let Some(place @ 1..) = self.places.get_mut(inst.index()).map(std::mem::take) {
            self.stack[place as usize - 1] = None;
            self.len -= 1;
        }
    }

    pub fn pop(&mut self) -> Option<InstId> {
        loop {
            if let Some(inst) = self.stack.pop()? {
                self.places[inst.index()] = 0;
                self.len -= 1;
                return Some(inst);
            }
        }
    }
}
