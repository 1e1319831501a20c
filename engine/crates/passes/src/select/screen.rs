//! A quick test that spares most attempts: the sizes, the bank and the opcodes that a pattern is for.

use gisel_mir::mir::{AtomicOrdering, Bank, Constraint, Function, Inst, Opcode, RegClass};

use super::matcher::{root_opcode, values};
use super::pattern::{Condition, Node, Pattern};

const OPERANDS: usize = 2;

/// As a pattern's, `None` and no marks stand for anything.
#[derive(Clone, Copy, Default)]
pub struct Screen {
    /// The size and bank of the result, or of what a store stores.
    pub value: Option<(u32, Option<Bank>)>,
    pub memory_bits: Option<u32>,
    /// A pattern has a mark for each ordering that it refuses.
    pub orderings: u8,
    /// Marks for what defines each of the first operands. Several opcodes share a mark.
    pub definitions: [u32; OPERANDS],
}

impl Screen {
    pub fn of_pattern(pattern: &Pattern) -> Self {
        let operation = pattern.operation();
        let stored = operation.operands.first().filter(|_| operation.opcode == Opcode::Store);
        let class = pattern.root.class.or(stored.and_then(|node| node.class));
        let mut screen = Self { value: class.map(|it| (it.bits(), it.bank())), ..Self::default() };
        if let Condition::Accesses { bytes, orderings } = &operation.condition {
            screen.memory_bits =
                if *bytes == 0 { class.map(RegClass::bits) } else { Some(bytes * 8) };
            screen.orderings = !orderings.iter().fold(0, |marks, &it| marks | ordering_mark(it));
        }
        for (marks, node @ Node { slot, .. }) in
            screen.definitions.iter_mut().zip(&operation.operands)
        {
            *marks = node.operation().filter(|_| slot.is_none()).map_or(0, |it| mark(it.opcode));
        }
        screen
    }

    pub fn of_inst(function: &Function, inst: &Inst) -> Self {
        let (first, memory) = (function.reg(inst.reg(0)), inst.memory.first());
        let mut definitions = [0; OPERANDS];
        for (marks, operand) in definitions.iter_mut().zip(values(inst)) {
            let Some(reg) = operand.as_reg() else { continue };
            let defs = [function.def(reg), function.origin_def(reg)].into_iter().flatten();
            *marks = defs.fold(0, |marks, def| marks | mark(function[def].opcode));
        }
        Self {
            value: Some((first.ty.bits(), first.constraint.and_then(Constraint::bank))),
            memory_bits: memory.map(|memory| memory.ty.bits()),
            orderings: memory.map_or(0, |memory| ordering_mark(memory.merged_ordering())),
            definitions,
        }
    }

    #[inline]
    pub fn admits(self, found: Self) -> bool {
        let missing = |index: usize| self.definitions[index] & !found.definitions[index];
        (0..OPERANDS).map(missing).fold(0, |all, marks| all | marks) == 0
            && self.orderings & found.orderings == 0
            && (self.value.is_none() || self.value == found.value)
            && (self.memory_bits.is_none() || self.memory_bits == found.memory_bits)
    }
}

/// Poison will do for undef, so they have one mark.
fn mark(opcode: Opcode) -> u32 {
    let opcode =
        if opcode.is_undef_or_poison() { Opcode::ImplicitDef } else { root_opcode(opcode) };
    1 << (opcode as u32 % u32::BITS)
}

fn ordering_mark(ordering: Option<AtomicOrdering>) -> u8 {
    ordering.map_or(1, |ordering| 2 << ordering as u8)
}
