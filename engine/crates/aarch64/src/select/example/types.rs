//! The types that a pattern leaves out, since they follow from its others.

use gisel_mir::mir::ty::{I32, I64, P0};
use gisel_mir::mir::{Opcode, Opcode::*, Slot, Ty};
use gisel_passes::select::pattern::{Condition, Node, Operation, Shape};

pub fn slot(opcode: Opcode, operand: usize) -> Slot {
    let slots = opcode.info().operands.iter().filter(|&&slot| slot != Slot::Pred);
    slots.copied().nth(operand).unwrap_or(Slot::Rest)
}

/// AArch64's opcodes that say nothing true about their types.
fn widens(opcode: Opcode) -> bool {
    matches!(opcode, Smull | Umull | Pmull | Saddlp | Uaddlp | Saddlv | Uaddlv)
}

/// What a node says of its type, itself or through an operand that must have the same.
pub fn stated_type(node: &Node) -> Option<Ty> {
    let shared = || {
        let Operation { opcode, operands, .. } =
            node.operation().filter(|it| !widens(it.opcode))?;
        let is_duplane = matches!(opcode, Duplane8 | Duplane16 | Duplane32 | Duplane64);
        let alike = operands
            .iter()
            .enumerate()
            .filter(|&(at, _)| slot(*opcode, at) == Slot::T0 && !is_duplane);
        alike.into_iter().find_map(|(_, operand)| stated_type(operand))
    };
    node.ty.or_else(shared)
}

/// The type that such a node has where nothing says otherwise.
pub fn usual_type(node: &Node) -> Option<Ty> {
    let Some(Operation { opcode, operands, condition, .. }) = node.operation() else {
        let bits = node.class.map_or(64, |class| class.bits());
        let is_vector =
            bits >= 64 && node.class.and_then(|it| it.bank()).is_some_and(|it| it.holds_vectors());
        return Some(if is_vector { Ty::vector(bits / 32, I32) } else { Ty::integer(bits) });
    };
    let first = operands
        .iter()
        .find_map(|it| stated_type(it).or_else(|| it.operation().and_then(|_| usual_type(it))));
    let Some(first) = first else {
        return usual_type(&Node { class: node.class, ..Node::default() });
    };
    let (lane, bits) = (first.element_bits(), node.class.map(|class| class.bits()));
    let is_integer = bits.is_some() && !node.class?.bank()?.holds_vectors();
    Some(match (opcode, bits) {
        (_, Some(bits)) if is_integer => Ty::integer(bits),
        (ExtractVectorElt, _) => first.element(),
        (Intrinsic, None) if is_reduction(condition) => first.element(),
        (Saddlp | Uaddlp, _) => first.with_element_bits(lane * 2).with_lanes(first.lanes() / 2),
        (Saddlv | Uaddlv, _) => {
            Ty::vector(if lane == 32 { 2 } else { 4 }, Ty::integer(lane.max(16) * 2))
        }
        (ConcatVectors, _) => first.with_lanes(first.lanes() * 2),
        (Sext | Zext | Anyext | Fpext | Smull | Umull | Pmull, _) => {
            first.with_element_bits(lane * 2)
        }
        (Trunc | TruncSsatS | TruncSsatU | TruncUsatU | Fptrunc | FptruncOdd, _) => {
            first.with_element_bits(lane / 2)
        }
        (_, Some(bits)) if bits <= lane || bits < 64 => first.element().with_element_bits(bits),
        (_, Some(bits)) => first.with_element_bits(bits / first.lanes()),
        (_, None) => first,
    })
}

/// NEON's end in a `v`, for "across the vector".
fn is_reduction(condition: &Condition) -> bool {
    matches!(condition, Condition::Intrinsic(name, _) if name.ends_with('v'))
}

/// A pattern has no word for a pointer.
pub fn pointer_type(node: &Node) -> Option<Ty> {
    matches!(node.operation()?.opcode, FrameIndex | Ptrmask).then_some(P0)
}

/// What follows for an operand from the result's type, and from the operands beside it.
pub fn operand_type(operation: &Operation, at: usize, result: Ty) -> Option<Ty> {
    let Operation { opcode, operands, condition, .. } = operation;
    let is_address = match (opcode, condition) {
        (Store | Aarch64Prefetch, _) => at == 1,
        (Intrinsic, _) => operands[at].class.is_some_and(|class| class.name() == "gpr64sp"),
        (Brindirect | Ptrmask, _) | (_, Condition::Accesses { .. }) => at == 0,
        _ => false,
    };
    let is_constant = matches!(operands[at].shape, Shape::Literal(_) | Shape::Immediate(_));
    let beside = || {
        let alike = operands.iter().enumerate().filter(|&(other, _)| {
            *opcode == Intrinsic || slot(*opcode, other) == slot(*opcode, at)
        });
        alike.rev().find_map(|(_, operand)| stated_type(operand))
    };
    match opcode {
        _ if is_address => Some(P0),
        Dup | Ext if is_constant => Some(if result.element_bits() == 64 { I64 } else { I32 }),
        Intrinsic if is_constant => Some(I32),
        Dup => Some(result.element()),
        InsertVectorElt if at == 1 => Some(result.element()),
        ConcatVectors => Some(result.with_lanes(result.lanes() / 2)),
        Shl | Lshr | Ashr if result.is_vector() => Some(result),
        _ if slot(*opcode, at) == Slot::T0 && !widens(*opcode) && result.is_some() => Some(result),
        _ if is_constant => Some(I64),
        _ => beside(),
    }
}
