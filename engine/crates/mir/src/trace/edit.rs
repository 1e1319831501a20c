//! The smallest changes to a function, each with enough to take it back.

use crate::mir::{
    Block, BlockId, Function, Inst, InstId, PooledConstant, Position, Reg, RegData, StackObject,
    StackSlot,
};

#[derive(Clone, Debug)]
pub enum Edit {
    Insert {
        id: InstId,
        at: Position,
        inst: Box<Inst>,
    },
    Erase {
        id: InstId,
        from: Position,
        why: Erasure,
    },
    Change {
        id: InstId,
        before: Box<Inst>,
        after: Box<Inst>,
    },
    Move {
        id: InstId,
        from: Position,
        to: Position,
    },
    /// CSE used this instruction instead of building its twin. Nothing changes.
    Reuse {
        id: InstId,
    },
    /// A new register has no `before`, and likewise below.
    Reg {
        reg: Reg,
        before: Option<Box<RegData>>,
        after: Box<RegData>,
    },
    Block {
        id: BlockId,
        before: Option<Box<Block>>,
        after: Box<Block>,
    },
    /// A block enters the function's order after `previous`, or last.
    PlaceBlock {
        id: BlockId,
        previous: Option<BlockId>,
    },
    Stack {
        slot: StackSlot,
        before: Option<Box<StackObject>>,
        after: Box<StackObject>,
    },
    /// The constant pool gains an entry, after those that it has.
    Constant(Box<PooledConstant>),
    /// The function gains a jump table, after those that it has.
    JumpTable {
        blocks: Box<[BlockId]>,
    },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Erasure {
    /// The rule or action erased it.
    Replaced,
    /// Nothing used it any more.
    Dead,
}

impl Edit {
    /// The instruction that it is about.
    pub fn inst(&self) -> Option<InstId> {
        match *self {
            Self::Insert { id, .. }
            | Self::Erase { id, .. }
            | Self::Change { id, .. }
            | Self::Move { id, .. }
            | Self::Reuse { id } => Some(id),
            _ => None,
        }
    }

    /// Makes the register, block or instruction that it adds, out of sight. Undoing leaves them
    /// so too, and each is made only once.
    pub(super) fn allocate(&self, function: &mut Function) {
        match self {
            Self::Insert { id, inst, .. } if id.index() == function.inst_capacity() => {
                function.push_inst((**inst).clone());
            }
            Self::Reg { reg, after, .. } if reg.index() == function.regs().len() => {
                function.push_reg((**after).clone());
            }
            Self::Block { id, after, .. } if id.index() == function.block_capacity() => {
                function.push_block((**after).clone());
            }
            _ => {}
        }
    }

    pub(super) fn redo(&self, function: &mut Function) {
        self.allocate(function);
        match self {
            Self::Insert { id, at, .. } => function.attach(*id, *at),
            Self::Erase { id, .. } => function.detach(*id),
            Self::Change { id, after, .. } => function.overwrite(*id, (**after).clone()),
            Self::Move { id, to, .. } => function.relocate(*id, *to),
            Self::Reuse { .. } => {}
            Self::Constant(constant) => function.data.constants.push((**constant).clone()),
            Self::JumpTable { blocks } => function.data.jump_tables.push(blocks.to_vec()),
            Self::Reg { reg, after, .. } => *function.reg_mut(*reg) = (**after).clone(),
            Self::Block { id, after, .. } => *function.block_mut(*id) = (**after).clone(),
            Self::PlaceBlock { id, previous } => function.block_order_mut().insert(*id, *previous),
            Self::Stack { slot, before, after } => {
                let (objects, after) = (function.frame.list_mut(slot.is_fixed), (**after).clone());
                match before {
                    Some(_) => objects[slot.index as usize] = after,
                    None => objects.push(after),
                }
            }
        }
    }

    pub(super) fn undo(&self, function: &mut Function) {
        match self {
            Self::Insert { id, .. } => function.detach(*id),
            Self::Erase { id, from, .. } => function.attach(*id, *from),
            Self::Change { id, before, .. } => function.overwrite(*id, (**before).clone()),
            Self::Move { id, from, .. } => function.relocate(*id, *from),
            Self::Reg { reg, before: Some(old), .. } => *function.reg_mut(*reg) = (**old).clone(),
            Self::Block { id, before: Some(old), .. } => *function.block_mut(*id) = (**old).clone(),
            Self::Reuse { .. } | Self::Reg { .. } | Self::Block { .. } => {}
            Self::Constant(_) => _ = function.data.constants.pop(),
            Self::JumpTable { .. } => _ = function.data.jump_tables.pop(),
            Self::PlaceBlock { id, .. } => function.block_order_mut().remove(*id),
            Self::Stack { slot, before, .. } => {
                let objects = function.frame.list_mut(slot.is_fixed);
                match before {
                    Some(old) => objects[slot.index as usize] = (**old).clone(),
                    None => _ = objects.pop(),
                }
            }
        }
    }
}
