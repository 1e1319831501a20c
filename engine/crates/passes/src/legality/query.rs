//! All that a legality table may know of an instruction.

use std::fmt;

use gisel_mir::mir::{AtomicOrdering, Function, Inst, Opcode, Ty};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Query {
    pub opcode: Opcode,
    /// By type index, with [`Ty::NONE`] for those that the opcode lacks.
    pub types: [Ty; 3],
    pub memory: MemoryAccess,
}

/// Its type is [`Ty::NONE`] for an instruction that touches no memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct MemoryAccess {
    pub ty: Ty,
    pub ordering: Option<AtomicOrdering>,
}

impl Query {
    pub fn new(opcode: Opcode, types: &[Ty]) -> Self {
        let types = std::array::from_fn(|index| types.get(index).copied().unwrap_or_default());
        Self { opcode, types, memory: MemoryAccess::default() }
    }

    pub fn with_memory(self, ty: Ty, ordering: Option<AtomicOrdering>) -> Self {
        Self { memory: MemoryAccess { ty, ordering }, ..self }
    }

    pub fn about(function: &Function, inst: &Inst) -> Self {
        let mut query = Self::new(inst.opcode, &[]);
        if inst.opcode == Opcode::UnmergeValues {
            let source = inst.reg(inst.operands.len().saturating_sub(1));
            query.types = [function.ty(inst.result()), function.ty(source), Ty::NONE];
            return query;
        }
        for (position, slot) in inst.opcode.slots().enumerate() {
            if let Some(index) = slot.type_index()
                && !query.types[index].is_some()
            {
                query.types[index] = function.ty(inst.reg(position));
            }
        }
        match inst.memory.first() {
            Some(memory) => query.with_memory(memory.ty, memory.ordering),
            None => query,
        }
    }
}

/// `G_LOAD s32, p0 (memory: acquire s8)`
impl fmt::Display for Query {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.opcode)?;
        for (index, ty) in self.types.iter().filter(|ty| ty.is_some()).enumerate() {
            write!(f, "{} {ty}", if index == 0 { "" } else { "," })?;
        }
        match self.memory {
            MemoryAccess { ty, .. } if !ty.is_some() => Ok(()),
            MemoryAccess { ty, ordering: None } => write!(f, " (memory: {ty})"),
            MemoryAccess { ty, ordering: Some(it) } => write!(f, " (memory: {} {ty})", it.name()),
        }
    }
}
