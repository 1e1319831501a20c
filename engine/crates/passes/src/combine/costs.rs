//! A rule's questions to the target, with their answers in words.

use gisel_mir::mir::{Inst, Opcode, Reg, Ty};
use gisel_mir::num::Int;

use crate::pattern::Matcher;
use crate::target::Costs;

impl Matcher<'_> {
    pub fn costs(&self) -> &dyn Costs {
        self.context.target.costs()
    }

    /// What a comparison of type `ty` gives.
    pub fn boolean(&self, ty: Ty, holds: bool) -> i64 {
        match self.context.target.boolean_extension(ty) {
            Opcode::Sext => -i64::from(holds),
            _ => i64::from(holds),
        }
    }

    pub fn cast_is_free(&self, from: Ty, to: Ty) -> Option<()> {
        let is_free = self.costs().cast_is_free(from, to);
        self.tell(is_free.then_some(()), |_| {
            format!("going from {from} to {to} is {}free", if is_free { "" } else { "not " })
        })
    }

    pub fn offset_is_free(&self, accessed: Ty, offset: &Int) -> bool {
        offset.to_i64().is_some_and(|offset| self.costs().offset_is_free(accessed, offset))
    }

    pub fn access_is_fast(&self, ty: Ty, align: u64) -> Option<()> {
        let is_aligned = align >= u64::from(ty.bytes().next_power_of_two().min(16));
        let is_fast = is_aligned || self.costs().misaligned_is_fast(ty, align);
        self.needs(is_fast, "a fast access at this alignment")
    }
}

/// The address that a plain load or store uses.
pub fn address_of(inst: &Inst) -> Option<Reg> {
    (inst.opcode.is_load() || inst.opcode == Opcode::Store).then(|| inst.reg(1))
}
