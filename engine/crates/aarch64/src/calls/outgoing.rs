//! Putting arguments where a callee finds them, and results where a caller does.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{P0, S8, S64};
use gisel_mir::mir::{
    Access, Function, Inst, MemOperand, Opcode, Operand, Pointee, Reg, RegState, Ty,
};
use gisel_mir::target_opcode;

use super::assign::{Assignment, Location, Part};
use super::incoming::fixed_object;
use super::pieces::split;
use super::{Argument, assign};

pub fn return_values(e: &mut Editor, results: &[Argument]) {
    let mut results = results.to_vec();
    let target = e.config.subtarget;
    // Each result that takes one register is widened before any is copied.
    for (parts, result) in assign(e, &target, &results, true).parts.iter().zip(&mut results) {
        result.is_lone_lane &= e.ty(result.reg).bits() == 64;
        if e.ty(result.reg).bits() == 1 && result.extend == Opcode::Anyext {
            result.reg = e.zext(S8, result.reg);
        } else if let [part] = &parts[..] {
            result.reg = split(e, result.reg, result.extend, part.piece, 1)[0];
        }
    }
    let assignment = assign(e, &target, &results, true);
    let read = send(e, &results, &assignment, false);
    e.insert(Inst::target(
        target_opcode!(RET_ReallyLR),
        read.into_iter().map(|it| Operand::Reg(it, RegState::IMPLICIT_USE)),
    ));
}

/// Puts each argument in its place, the registers last. Returns those registers.
pub fn send(
    e: &mut Editor,
    arguments: &[Argument],
    assignment: &Assignment,
    is_tail: bool,
) -> Vec<Reg> {
    let mut stack = Stack { pointer: None, is_callers: is_tail };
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
    is_callers: bool,
}

impl Stack {
    fn put(&mut self, e: &mut Editor, argument: &Argument, part: &Part, piece: Reg, offset: u64) {
        let is_narrow = part.piece.bits() < part.held.bits() && !argument.is_variadic;
        let stored = if is_narrow { part.piece } else { part.held };
        let size = argument.copied.as_ref().map_or(stored.bytes().into(), |(size, _)| *size);
        let (address, slot) = self.slot(e, offset, size);
        let Some((_, source)) = &argument.copied else {
            if self.is_callers && is_there_already(e, piece, offset, size) {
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
            [address.into(), piece.into(), e.iconst(S64, size as i64).into(), Operand::Imm(0)];
        let copy = Inst::new(Opcode::Memcpy, operands)
            .with_memory(MemOperand { access: access(Access::STORE), ty, base_align, ..slot })
            .with_memory(MemOperand::new(access(Access::LOAD), ty, source.clone(), argument.align));
        e.insert(copy);
    }

    fn slot(&mut self, e: &mut Editor, offset: u64, size: u64) -> (Reg, MemOperand) {
        if self.is_callers {
            let (slot, align) = fixed_object(e, size, offset, true);
            return (
                e.frame_index(P0, slot),
                MemOperand::new(Access::STORE, Ty::NONE, Pointee::Stack(slot), align),
            );
        }
        let physical = e.physical("sp");
        let base = *self.pointer.get_or_insert_with(|| e.copy(P0, physical));
        let distance = e.iconst(S64, offset as i64);
        let slot = MemOperand::new(Access::STORE, Ty::NONE, Pointee::Pseudo("stack".into()), 1);
        (e.ptr_add(P0, base, distance), MemOperand { offset: offset as i64, ..slot })
    }
}
