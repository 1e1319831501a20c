//! A test of a few bytes that spares most attempts: the sizes and the bank that a pattern is for.

use gisel_mir::mir::{Bank, Constraint, Function, Inst, Opcode, RegClass};

use super::pattern::{Condition, Pattern};

/// As a pattern's, `None` stands for any.
#[derive(Clone, Copy, Default)]
pub struct Screen {
    /// The size and bank of the result, or of what a store stores.
    value: Option<(u32, Option<Bank>)>,
    memory_bits: Option<u32>,
}

impl Screen {
    pub fn of_pattern(pattern: &Pattern) -> Self {
        let operation = pattern.operation();
        let stored = operation.operands.first().filter(|_| operation.opcode == Opcode::Store);
        let class = pattern.root.class.or(stored.and_then(|node| node.class));
        let memory_bits = match operation.condition {
            Condition::Accesses { bytes: 0, .. } => class.map(RegClass::bits),
            Condition::Accesses { bytes, .. } => Some(bytes * 8),
            _ => None,
        };
        Self { value: class.map(|class| (class.bits(), class.bank())), memory_bits }
    }

    pub fn of_inst(function: &Function, inst: &Inst) -> Self {
        let first = function.reg(inst.reg(0));
        Self {
            value: Some((first.ty.bits(), first.constraint.and_then(Constraint::bank))),
            memory_bits: inst.memory.first().map(|memory| memory.ty.bits()),
        }
    }

    #[inline]
    pub fn admits(self, found: Self) -> bool {
        (self.value.is_none() || self.value == found.value)
            && (self.memory_bits.is_none() || self.memory_bits == found.memory_bits)
    }
}
