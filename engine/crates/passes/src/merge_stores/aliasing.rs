//! Whether two instructions may touch the same memory.
//!
//! Of LLVM's analysis of the IR, this has distinct objects and constant offsets. So a few pairs are
//! taken to overlap that LLVM can tell apart.

use gisel_mir::mir::{self, Function, InstId, Name, ObjectKind, Opcode, Operand, Pointee, Reg};

use super::Access;

/// How many sums an address is followed through.
const SUMS: usize = 6;

/// `store` is neither volatile nor atomic.
pub fn may_overlap(function: &Function, store: InstId, other: InstId) -> bool {
    let (Some(a), Some(b)) = (Access::of(function, store), Access::of(function, other)) else {
        return true;
    };
    let distance = || b.offset?.checked_sub(a.offset?).filter(|_| a.base == b.base);
    match distance() {
        Some(0) => true,
        _ if b.memory.access.contains(mir::Access::INVARIANT) => false,
        Some(distance) => !are_apart(a, b, distance),
        None => !are_distinct_symbols(function, a, b) && !are_apart_in_ir(function, a, b),
    }
}

/// `b` starts `distance` bytes after `a`.
fn are_apart(a: Access, b: Access, distance: i64) -> bool {
    let lower = if distance < 0 { b } else { a }.memory.ty;
    lower.is_some() && !lower.is_scalable() && distance.unsigned_abs() >= lower.bytes().into()
}

/// The stack object or the global whose address `reg` is.
fn symbol(function: &Function, reg: Reg) -> Option<&Operand> {
    let def = &function[function.origin_def(reg)?];
    def.operands.get(1).filter(|_| matches!(def.opcode, Opcode::FrameIndex | Opcode::GlobalValue))
}

fn are_distinct_symbols(function: &Function, a: Access, b: Access) -> bool {
    match (symbol(function, a.base), symbol(function, b.base)) {
        (Some(Operand::Stack(a)), Some(Operand::Stack(b))) => a != b && !(a.is_fixed && b.is_fixed),
        (Some(Operand::Symbol(a)), Some(Operand::Symbol(b))) => a.name != b.name,
        _ => false,
    }
}

fn are_apart_in_ir(function: &Function, a: Access, b: Access) -> bool {
    let (Pointee::Ir(first), Pointee::Ir(second)) = (&a.memory.base, &b.memory.base) else {
        return false;
    };
    let distance = || {
        let [(root, from), (other_root, to)] = [from_root(function, a)?, from_root(function, b)?];
        to.checked_sub(from).filter(|_| root == other_root)
    };
    match function.ir_object(first).zip(function.ir_object(second)) {
        Some(((a, a_kind), (b, b_kind))) if a != b => {
            let kinds = [a_kind, b_kind];
            kinds.contains(&ObjectKind::Own) || kinds == [ObjectKind::Global; 2]
        }
        _ => distance().is_some_and(|distance| are_apart(a, b, distance)),
    }
}

#[derive(PartialEq)]
enum Root {
    Reg(Reg),
    Global(Name),
}

/// What an address is a constant distance from, and that distance.
fn from_root(function: &Function, access: Access) -> Option<(Root, i64)> {
    let (mut base, mut offset) = (access.base, access.offset?);
    for _ in 0..SUMS {
        let sum = function.def_inst(base).filter(|def| def.opcode == Opcode::PtrAdd);
        let Some((sum, step)) = sum.and_then(|it| Some((it, function.constant(it.reg(2))?))) else {
            break;
        };
        (base, offset) = (sum.reg(1), offset.checked_add(step.to_i64()?)?);
    }
    Some(match symbol(function, base) {
        Some(Operand::Symbol(global)) => {
            (Root::Global(global.name.clone()), offset.checked_add(global.offset)?)
        }
        _ => (Root::Reg(base), offset),
    })
}
