//! All that a legality table may know of an instruction.

use std::hash::{Hash, Hasher};

use gisel_mir::config::Release;
use gisel_mir::mir::{AtomicOrdering, Function, Inst, MemOperand, Opcode, Ty};

use super::Action;

#[derive(Clone, Copy, Debug)]
pub struct Query {
    pub opcode: Opcode,
    /// By type index, with [`Ty::NONE`] for those that the opcode lacks.
    pub types: [Ty; 3],
    pub memory: MemoryAccess,
}

/// Its type is [`Ty::NONE`] for an instruction that touches no memory.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MemoryAccess {
    pub ty: Ty,
    /// In bytes.
    pub align: u64,
    pub ordering: Option<AtomicOrdering>,
    pub failure_ordering: Option<AtomicOrdering>,
}

impl Query {
    pub fn new(opcode: Opcode, types: &[Ty]) -> Self {
        let types = std::array::from_fn(|index| types.get(index).copied().unwrap_or_default());
        Self { opcode, types, memory: MemoryAccess::default() }
    }

    /// The access is taken to have its natural alignment.
    pub fn with_memory(self, ty: Ty, ordering: Option<AtomicOrdering>) -> Self {
        let align = u64::from(ty.bytes()).next_power_of_two();
        Self { memory: MemoryAccess { ty, align, ordering, failure_ordering: None }, ..self }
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
            MemoryAccess { ty, ordering: None, .. } => format!(" (memory: {ty})"),
            MemoryAccess { ty, ordering: Some(it), .. } => format!(" (memory: {} {ty})", it.name()),
        };
        format!("{} {}", self.opcode.name_in(release), types.join(", ")).trim_end().to_owned()
            + &memory
    }

    /// Why `action` cannot make the change that it names. LLVM asserts that it can.
    pub fn misfit(&self, action: Action) -> Option<&'static str> {
        let (index, new) = action.change()?;
        let Some(&old) = self.types.get(index).filter(|it| it.is_some()) else {
            return Some("the opcode has no such type index");
        };
        let is_resized = new.is_some() && new.same_shape(old) && !new.holds_pointers();
        let (holds, rule) = match action {
            Action::Widen(..) => (
                is_resized && new.element_bits() > old.element_bits(),
                "widening must give wider scalars, and as many",
            ),
            Action::Narrow(..) => (
                is_resized && new.element_bits() < old.element_bits(),
                "narrowing must give narrower scalars, and as many",
            ),
            Action::MoreElements(..) => (
                new.element() == old.element() && new.lanes() > old.lanes(),
                "there must be more elements, of the same type",
            ),
            Action::FewerElements(..) => (
                new.element() == old.element() && new.lanes() < old.lanes(),
                "there must be fewer elements, of the same type",
            ),
            _ => (
                new != old && new.bits() == old.bits(),
                "a bitcast must give another type of the same size",
            ),
        };
        (!holds).then_some(rule)
    }

    #[inline]
    pub fn about(function: &Function, inst: &Inst) -> Self {
        let mut query = Self::new(inst.opcode, &[]);
        if inst.opcode == Opcode::UnmergeValues {
            let source = inst.reg(inst.operands.len().saturating_sub(1));
            query.types = [function.ty(inst.result()), function.ty(source), Ty::NONE];
            return query;
        }
        for (slot, operand) in inst.opcode.slots().zip(&inst.operands) {
            if let (Some(index), Some(reg)) = (slot.type_index(), operand.as_reg())
                && !query.types[index].is_some()
            {
                query.types[index] = function.ty(reg);
            }
        }
        if let Some(memory) = inst.memory.first() {
            let &MemOperand { ty, ordering, failure_ordering, .. } = memory;
            query.memory = MemoryAccess { ty, align: memory.align(), ordering, failure_ordering };
        }
        query
    }
}

/// Unlike types, queries are equal only if they are written alike.
impl PartialEq for Query {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        let rest = |it: &Self| (it.memory.align, it.memory.ordering, it.memory.failure_ordering);
        let is_given_alike = |index: usize| self.types[index].is_exactly(other.types[index]);
        self.opcode == other.opcode
            && (0..self.types.len()).all(is_given_alike)
            && self.memory.ty.is_exactly(other.memory.ty)
            && rest(self) == rest(other)
    }
}

impl Eq for Query {}

impl Hash for Query {
    fn hash<H: Hasher>(&self, state: &mut H) {
        let [first, second, _] = self.types;
        (self.opcode, first, second, self.memory.align).hash(state);
    }
}
