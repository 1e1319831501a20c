//! Putting arguments where a callee finds them, and results where a caller does.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{I8, I64, P0};
use gisel_mir::mir::{Access, Function, Inst, MemOperand, Opcode, Operand, Pointee, Reg, Ty};
use gisel_mir::target_opcode;

use super::assign::{Assignment, Location, Part, Rules};
use super::incoming::fixed_object;
use super::pieces::{fill, split};
use super::{Argument, SWIFT_ERROR, assign, implicit_uses};

pub fn return_values(e: &mut Editor, results: &[Argument], swift_error: Option<Reg>) {
    let mut results = results.to_vec();
    let rules = Rules::for_results(&e.config.subtarget);
    // Each result that takes one register is widened before any is copied.
    for (parts, result) in assign(e, rules, &results).parts.iter().zip(&mut results) {
        result.is_lone_lane &= e.ty(result.reg).bits() == 64;
        if e.ty(result.reg).bits() == 1 && result.extend == Opcode::Anyext {
            result.reg = e.zext(I8, result.reg);
        } else if let [part] = &parts[..] {
            result.reg = fill(e, result.reg, result.extend, part.piece, |_| part.piece.into());
        }
    }
    let assignment = assign(e, rules, &results);
    let mut read = send(e, &results, &assignment, None);
    if let Some(error) = swift_error {
        let register = e.physical(SWIFT_ERROR);
        read.push(e.copy(register, error));
    }
    e.insert(Inst::target(target_opcode!(RET_ReallyLR), implicit_uses(read)));
}

/// Puts each argument in its place, the registers last. Returns those registers. A tail call's go
/// where the caller's own were, moved by `tail_shift` bytes.
pub fn send(
    e: &mut Editor,
    arguments: &[Argument],
    assignment: &Assignment,
    tail_shift: Option<i64>,
) -> Vec<Reg> {
    let mut stack = Stack { pointer: None, tail_shift };
    let mut copies = Vec::new();
    for (argument, parts) in arguments.iter().zip(&assignment.parts) {
        let pieces = split(e, argument.reg, argument.extend, parts[0].piece, parts.len() as u32);
        for (part, piece) in parts.iter().zip(pieces) {
            match &part.location {
                Location::Register(name) => copies.push((e.physical(name), piece, argument, part)),
                Location::Stack(offset) => stack.put(e, argument, part, piece, *offset),
            }
        }
    }
    let copy = |(register, piece, argument, part)| {
        let value = widened(e, piece, argument, part);
        e.copy(register, value)
    };
    copies.into_iter().map(copy).collect()
}

fn widened(e: &mut Editor, piece: Reg, argument: &Argument, part: &Part) -> Reg {
    if part.piece.bits() < part.held.bits() {
        e.op(argument.extend, part.held, &[piece])
    } else {
        piece
    }
}

/// Whether `value` is the function's own argument at this place on the stack.
fn is_there_already(function: &Function, value: Reg, offset: u64, size: u64) -> bool {
    use Opcode::*;
    let defs = std::iter::successors(function.def_inst(value), |def| {
        matches!(def.opcode, Trunc | Bitcast | AssertZext).then(|| function.def_inst(def.reg(1)))?
    });
    let load = defs.take(4).last().filter(|def| def.opcode == Load);
    let Some(Pointee::Stack(slot)) = load.and_then(|load| load.memory.first()).map(|it| &it.base)
    else {
        return false;
    };
    function
        .frame
        .get(*slot)
        .is_some_and(|it| slot.is_fixed && (it.offset, it.size) == (offset as i64, Some(size)))
}

struct Stack {
    pointer: Option<Reg>,
    /// A tail call writes over the arguments that its caller was given.
    tail_shift: Option<i64>,
}

impl Stack {
    fn put(&mut self, e: &mut Editor, argument: &Argument, part: &Part, piece: Reg, offset: u64) {
        let is_narrow = part.piece.bits() < part.held.bits() && !argument.is_variadic;
        let stored = argument.stored_type(e, if is_narrow { part.piece } else { part.held });
        let size = argument.copied.as_ref().map_or(stored.bytes().into(), |(size, _)| *size);
        let (address, slot) = self.slot(e, offset, size);
        let Some((_, source)) = &argument.copied else {
            if self.tail_shift == Some(0) && is_there_already(e, piece, offset, size) {
                return;
            }
            let value = if is_narrow { piece } else { widened(e, piece, argument, part) };
            e.store(value, address, MemOperand { ty: stored, ..slot });
            return;
        };
        let ty = Ty::scalar(u32::try_from(size.saturating_mul(8)).unwrap_or(u32::MAX));
        let access = |access| access | Access::DEREFERENCEABLE;
        let base_align = argument.align.max(slot.base_align);
        let operands =
            [address.into(), piece.into(), e.iconst(I64, size as i64).into(), Operand::Imm(0)];
        let copy = Inst::new(Opcode::Memcpy, operands)
            .with_memory(MemOperand { access: access(Access::STORE), ty, base_align, ..slot })
            .with_memory(MemOperand::new(access(Access::LOAD), ty, source.clone(), argument.align));
        e.insert(copy);
    }

    fn slot(&mut self, e: &mut Editor, offset: u64, size: u64) -> (Reg, MemOperand) {
        if let Some(shift) = self.tail_shift {
            let (slot, align) = fixed_object(e, size, offset as i64 + shift, true);
            return (
                e.frame_index(P0, slot),
                MemOperand::new(Access::STORE, Ty::NONE, Pointee::Stack(slot), align),
            );
        }
        let physical = e.physical("sp");
        let base = *self.pointer.get_or_insert_with(|| e.copy(P0, physical));
        let distance = e.iconst(I64, offset as i64);
        let slot = MemOperand::new(Access::STORE, Ty::NONE, Pointee::Pseudo("stack".into()), 1);
        (e.ptr_add(P0, base, distance), MemOperand { offset: offset as i64, ..slot })
    }
}
