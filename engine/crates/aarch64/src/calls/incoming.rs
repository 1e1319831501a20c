//! Taking a function's arguments, and a call's results, from where they were put.

use gisel_mir::config::Os;
use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{P0, S8, S64, S128};
use gisel_mir::mir::{Access, MemOperand, Name, Opcode, Pointee, Reg, StackObject, StackSlot, Ty};

use super::assign::{Assignment, Location, Part, REGISTERS};
use super::pieces::join;
use super::{Argument, STACK_ALIGN, assign};

pub fn receive_arguments(e: &mut Editor, arguments: &[Argument], is_variadic: bool) -> u64 {
    let mut bytes = arguments.to_vec();
    for argument in &mut bytes {
        if argument.is_plain_flag(e) {
            argument.reg = e.new_reg(S8);
        }
    }
    let target = e.config.subtarget;
    let assignment = assign(e, &target, &bytes, false);
    receive(e, &bytes, &assignment);
    for (flag, byte) in arguments.iter().zip(&bytes).filter(|(flag, byte)| flag.reg != byte.reg) {
        let known = e.op_imm(Opcode::AssertZext, S8, byte.reg, 1);
        e.trunc(flag.reg, known);
    }

    let mut live_ins: Vec<Name> = assignment.registers().cloned().collect();
    let mut stack_bytes = assignment.stack_bytes;
    if is_variadic {
        if target.os != Os::Darwin {
            live_ins.extend(save_registers(e, 'x', S64, assignment.used[0]));
            live_ins.extend(save_registers(e, 'q', S128, assignment.used[1]));
        }
        stack_bytes = stack_bytes.next_multiple_of(8);
        fixed_object(e, 4, stack_bytes, true);
    }
    live_ins.sort_by_key(|name| (name.chars().next(), name.len(), name.clone()));
    let live_ins = live_ins.iter().map(|name| (e.physical(name), Name::default())).collect();
    e.change_block(e.position().block, |block| block.live_ins = live_ins);
    stack_bytes
}

/// Stores the registers that no named argument took, for `va_arg` to find.
fn save_registers(e: &mut Editor, bank: char, ty: Ty, first: u32) -> Vec<Name> {
    let names: Vec<Name> = (first..REGISTERS).map(|it| format!("{bank}{it}").into()).collect();
    if names.is_empty() {
        return names;
    }
    let size = u64::from(ty.bytes());
    let area = e.new_stack_object(StackObject::new(size * names.len() as u64, size), false);
    let mut address = e.frame_index(P0, area);
    let step = e.iconst(S64, size as i64);
    for (name, number) in names.iter().zip(first..) {
        let register = e.physical(name);
        let value = e.copy(ty, register);
        let slot = MemOperand::new(Access::STORE, ty, Pointee::Pseudo("stack".into()), 1);
        e.store(value, address, MemOperand { offset: (number * ty.bytes()).into(), ..slot });
        address = e.ptr_add(P0, address, step);
    }
    names
}

pub fn receive(e: &mut Editor, arguments: &[Argument], assignment: &Assignment) {
    for (argument, parts) in arguments.iter().zip(&assignment.parts) {
        if let [part] = &parts[..]
            && part.held == e.ty(argument.reg)
        {
            take(e, argument, part, argument.reg);
            continue;
        }
        let pieces: Vec<Reg> = parts.iter().map(|part| e.new_reg(part.held)).collect();
        parts.iter().zip(&pieces).for_each(|(part, &piece)| take(e, argument, part, piece));
        join(e, argument, &pieces);
    }
}

fn take(e: &mut Editor, argument: &Argument, part: &Part, into: Reg) {
    let offset = match &part.location {
        Location::Stack(offset) => *offset,
        Location::Register(name) => {
            let register = e.physical(name);
            e.copy(into, register);
            return;
        }
    };
    if let Some((size, _)) = argument.copied {
        let (slot, _) = fixed_object(e, size, offset, false);
        let address = e.frame_index(P0, slot);
        e.copy(into, address);
        return;
    }
    let is_narrow = part.piece.bits() < part.held.bits();
    let stored = if is_narrow { part.piece } else { part.held };
    let opcode = match argument.extend {
        Opcode::Sext if is_narrow => Opcode::Sextload,
        Opcode::Zext if is_narrow => Opcode::Zextload,
        _ => Opcode::Load,
    };
    let (slot, align) = fixed_object(e, stored.bytes().into(), offset, true);
    let address = e.frame_index(P0, slot);
    let access = Access::LOAD | Access::INVARIANT;
    e.load(opcode, into, address, MemOperand::new(access, stored, Pointee::Stack(slot), align));
}

/// Declares a part of the stack that the caller filled. Returns it with its alignment.
pub fn fixed_object(
    e: &mut Editor,
    size: u64,
    offset: u64,
    is_immutable: bool,
) -> (StackSlot, u64) {
    let align = 1 << (offset | STACK_ALIGN).trailing_zeros();
    let carried = Vec::from_iter(is_immutable.then(|| ("isImmutable".into(), "true".into())));
    let object = StackObject { offset: offset as i64, carried, ..StackObject::new(size, align) };
    (e.new_stack_object(object, true), align)
}
