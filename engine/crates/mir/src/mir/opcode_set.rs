//! A set of opcodes, one bit each.

use super::Opcode;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct OpcodeSet([u64; Opcode::ALL.len().div_ceil(64)]);

impl OpcodeSet {
    pub fn insert(&mut self, opcode: Opcode) {
        self.0[opcode as usize / 64] |= 1 << (opcode as usize % 64);
    }

    pub fn insert_all(&mut self, other: &Self) {
        self.0.iter_mut().zip(&other.0).for_each(|(ours, theirs)| *ours |= theirs);
    }

    pub fn contains(&self, opcode: Opcode) -> bool {
        self.0[opcode as usize / 64] & 1 << (opcode as usize % 64) != 0
    }

    pub fn is_disjoint(&self, other: &Self) -> bool {
        self.0.iter().zip(&other.0).all(|(ours, theirs)| ours & theirs == 0)
    }
}
