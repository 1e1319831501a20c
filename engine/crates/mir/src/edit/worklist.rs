//! The stack of instructions that a pass still has to look at.

use crate::mir::InstId;

/// Pushing what is already on it does not move it, and removing takes constant time.
#[derive(Debug, Default)]
pub struct Worklist {
    stack: Vec<Option<InstId>>,
    /// For each instruction, one more than its place on the stack, or zero.
    places: Vec<u32>,
    len: usize,
}

impl Worklist {
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    pub fn push(&mut self, inst: InstId) {
        if self.places.len() <= inst.index() {
            self.places.resize(2 * inst.index() + 1, 0);
        }
        if self.places[inst.index()] == 0 {
            self.stack.push(Some(inst));
            self.places[inst.index()] = self.stack.len() as u32;
            self.len += 1;
        }
    }

    pub fn remove(&mut self, inst: InstId) {
        if let Some(place @ 1..) = self.places.get_mut(inst.index()).map(std::mem::take) {
            self.stack[place as usize - 1] = None;
            self.len -= 1;
        }
    }

    pub fn pop(&mut self) -> Option<InstId> {
        let inst = std::iter::from_fn(|| self.stack.pop()).flatten().next()?;
        self.places[inst.index()] = 0;
        self.len -= 1;
        Some(inst)
    }
}
