//! Whether two instructions may touch the same memory.
//!
//! LLVM also asks its analysis of the IR. Without that, more pairs are taken to overlap.

use gisel_mir::mir::{self, Function, InstId, Opcode, Operand};

use super::Access;

/// `store` is neither volatile nor atomic.
pub fn may_overlap(function: &Function, store: InstId, other: InstId) -> bool {
    let (Some(a), Some(b)) = (Access::of(function, store), Access::of(function, other)) else {
        return true;
    };
    let has_size = |it: Access| it.memory.ty.is_some() && !it.memory.ty.is_scalable();
    let is_invariant = b.memory.access.contains(mir::Access::INVARIANT);
    match (a.offset, b.offset) {
        (Some(first), Some(second)) if a.base == b.base && has_size(a) && has_size(b) => {
            let end = |it: Access, start: i64| start.saturating_add(it.memory.ty.bytes().into());
            first == second || !is_invariant && first < end(b, second) && second < end(a, first)
        }
        _ => !is_invariant && !are_distinct_objects(function, a, b),
    }
}

fn are_distinct_objects(function: &Function, a: Access, b: Access) -> bool {
    let object = |it: Access| {
        let def = &function[function.origin_def(it.base)?];
        def.operands
            .get(1)
            .filter(|_| matches!(def.opcode, Opcode::FrameIndex | Opcode::GlobalValue))
    };
    match (object(a), object(b)) {
        (Some(Operand::Stack(a)), Some(Operand::Stack(b))) => a != b && !(a.is_fixed && b.is_fixed),
        (Some(Operand::Symbol(a)), Some(Operand::Symbol(b))) => a.name != b.name,
        _ => false,
    }
}
