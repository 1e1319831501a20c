//! Taking a function's arguments, and a call's results, from where they were put.

use gisel_mir::config::Os;
use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{I8, I64, P0, S128};
use gisel_mir::mir::{
    Access, MemOperand, Name, Opcode, Pointee, Reg, RegClass, StackObject, StackSlot, Ty, VarArgs,
};
use gisel_mir::reg_class;
use gisel_passes::target::{Entry, Purpose, Received};

use super::assign::{Assignment, Location, Part, REGISTERS, Rules};
use super::convention::Convention;
use super::pieces::join;
use super::{Argument, STACK_ALIGN, assign};

pub fn receive_arguments(e: &mut Editor, entry: &Entry) -> Received {
    let mut bytes = entry.arguments.to_vec();
    for argument in &mut bytes {
        if argument.is_plain_flag(e) {
            argument.reg = e.new_reg(I8);
        }
    }
    let (subtarget, convention) = (e.config.subtarget, Convention::of(entry.convention));
    let rules = Rules::for_arguments(&subtarget, convention, entry.is_variadic);
    let assignment = assign(e, rules, &bytes);
    receive(e, &bytes, &assignment);
    let widened = entry.arguments.iter().zip(&bytes).filter(|(flag, byte)| flag.reg != byte.reg);
    for (flag, byte) in widened {
        let known = e.op_imm(Opcode::AssertZext, I8, byte.reg, 1);
        e.trunc(flag.reg, known);
    }

    let mut live_ins: Vec<Name> = assignment.registers().cloned().collect();
    let mut stack_bytes = assignment.stack_bytes;
    if entry.is_variadic {
        let is_windows = convention.is_windows(&subtarget);
        let mut save = |e: &mut Editor, bank, ty, first| {
            let names: Vec<Name> = (first..REGISTERS).map(|it| register(bank, it)).collect();
            let area = (!names.is_empty()).then(|| save_registers(e, &names, ty, is_windows));
            live_ins.extend(names);
            area
        };
        let (mut general, mut vector) = (None, None);
        if is_windows || subtarget.os != Os::Darwin {
            general = save(e, 'x', I64, assignment.used[0]);
        }
        if !is_windows && subtarget.os != Os::Darwin {
            vector = save(e, 'q', S128, assignment.used[1]);
        }
        stack_bytes = stack_bytes.next_multiple_of(8);
        let (stack, _) = fixed_object(e, 4, stack_bytes as i64, true);
        let none = (StackSlot { is_fixed: false, index: 0 }, 0);
        let [(gpr, gpr_size), (fpr, fpr_size)] = [general, vector].map(|it| it.unwrap_or(none));
        e.set_var_args(VarArgs { stack, gpr, fpr, gpr_size, fpr_size });
    }
    if convention.callee_pops() {
        stack_bytes = stack_bytes.next_multiple_of(STACK_ALIGN);
    }
    let forwarded = if entry.forwards { copy_registers(e) } else { Vec::new() };
    live_ins.extend(forwarded.iter().map(|it| it.0.clone()));

    live_ins.sort_by_key(|name| (name.chars().next(), name.len(), name.clone()));
    live_ins.dedup();
    let live_ins = live_ins.iter().map(|name| (e.physical(name), Name::default())).collect();
    e.change_block(e.position().block, |block| block.live_ins = live_ins);
    let has_swift_error = bytes.iter().any(|it| it.purpose == Some(Purpose::SwiftError));
    Received { convention: entry.convention.into(), stack_bytes, has_swift_error, forwarded }
}

fn register(bank: char, number: u32) -> Name {
    format!("{bank}{number}").into()
}

/// Stores the registers that no named argument took, for `va_arg` to find. Returns where they are,
/// and their size.
fn save_registers(e: &mut Editor, names: &[Name], ty: Ty, is_windows: bool) -> (StackSlot, u32) {
    let (each, count) = (u64::from(ty.bytes()), names.len() as u64);
    let size = each * count;
    // Windows puts them just below the arguments on the stack, so that the two make one list.
    let (area, align) = match is_windows {
        true => fixed_object(e, size, -(size as i64), false),
        false => (e.new_stack_object(StackObject::new(size, each), false), each),
    };
    if is_windows && !size.is_multiple_of(STACK_ALIGN) {
        fixed_object(e, each, -((size + each) as i64), false);
    }
    let mut address = e.frame_index(P0, area);
    let step = e.iconst(I64, each as i64);
    for (name, position) in names.iter().zip(0..) {
        let register = e.physical(name);
        let value = e.copy(ty, register);
        let (base, align, index) = match is_windows {
            true => {
                (Pointee::Stack(area), 1 << (align | (position * each)).trailing_zeros(), position)
            }
            false => (Pointee::Pseudo("stack".into()), 1, u64::from(REGISTERS) - count + position),
        };
        let slot = MemOperand::new(Access::STORE, ty, base, align);
        e.store(value, address, MemOperand { offset: (index * each) as i64, ..slot });
        address = e.ptr_add(P0, address, step);
    }
    (area, size as u32)
}

/// Copies every register that may hold an argument, for a `musttail` call to put back.
fn copy_registers(e: &mut Editor) -> Vec<(Name, Reg)> {
    let all = |bank, class: RegClass| (0..REGISTERS).map(move |it| (register(bank, it), class));
    let registers = all('x', reg_class!(gpr64all)).chain(all('q', reg_class!(fpr128)));
    let copy = |(name, class): (Name, RegClass)| {
        let (physical, copy) = (e.physical(&name), e.new_reg(Ty::NONE));
        e.constrain(copy, class);
        (name, e.copy(copy, physical))
    };
    registers.chain([("x8".into(), reg_class!(gpr64))]).map(copy).collect()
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
        Location::Stack(offset) => *offset as i64,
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
    let stored = argument.stored_type(e, if is_narrow { part.piece } else { part.held });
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
    offset: i64,
    is_immutable: bool,
) -> (StackSlot, u64) {
    let align = 1 << (offset as u64 | STACK_ALIGN).trailing_zeros();
    let carried = Vec::from_iter(is_immutable.then(|| ("isImmutable".into(), "true".into())));
    let object = StackObject { offset, carried, ..StackObject::new(size, align) };
    (e.new_stack_object(object, true), align)
}
