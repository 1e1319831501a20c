//! All that a legality table may know of an instruction.

use std::hash::{Hash, Hasher};

use gisel_mir::config::Release;
use gisel_mir::mir::{AtomicOrdering, Function, Inst, Opcode, Ty};

#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub opcode: Opcode,
    /// By type index, with [`Ty::NONE`] for those that the opcode lacks.
    pub types: [Ty; 3],
    pub memory: MemoryAccess,
}

/// Its type is [`Ty::NONE`] for an instruction that touches no memory.
#[derive(Clone, Copy, Debug, Default)]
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

    pub(super) fn in_release(mut self, release: Release) -> Self {
        self.types = self.types.map(|ty| ty.in_release(release));
        self.memory.ty = self.memory.ty.in_release(release);
        self
    }

    /// The opcode as `release` names it, and its types: `G_LOAD s32, p0 (memory: acquire s8)`.
    pub fn text(&self, release: Release) -> String {
        let types: Vec<_> =
            self.types.iter().filter(|ty| ty.is_some()).map(Ty::to_string).collect();
        let memory = match self.memory {
            MemoryAccess { ty, .. } if !ty.is_some() => String::new(),
            MemoryAccess { ty, ordering: None } => format!(" (memory: {ty})"),
            MemoryAccess { ty, ordering: Some(it) } => format!(" (memory: {} {ty})", it.name()),
        };
        format!("{} {}", self.opcode.name_in(release), types.join(", ")).trim_end().to_owned()
            + &memory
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

/// Unlike types, queries are equal only if they are written alike.
impl PartialEq for Query {
    fn eq(&self, other: &Self) -> bool {
        (self.opcode, self.memory.ordering) == (other.opcode, other.memory.ordering)
            && self.memory.ty.is_exactly(other.memory.ty)
            && self.types.iter().zip(other.types).all(|(ours, theirs)| ours.is_exactly(theirs))
    }
}

impl Eq for Query {}

impl Hash for Query {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.opcode, self.types).hash(state);
    }
}
