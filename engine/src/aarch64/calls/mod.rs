//! Call sequences, for the legalizer's libcalls and for calls in IR.

mod assign;

pub use assign::{Argument, Assignment, Location, Part, assign};

use crate::config::Os;
use crate::edit::Editor;
use crate::legalize::{Libcall, Passed};
use crate::mir::ty::{P0, S64};
use crate::mir::{
    Access, Inst, MemOperand, Opcode, Operand, Pointee, Reg, RegState, SymbolKind, Ty,
};

pub struct Call<'a> {
    /// A symbol, or the register that holds the address.
    pub callee: Operand,
    pub arguments: &'a [Argument],
    /// They must fit in registers.
    pub results: &'a [Argument],
    /// The first argument is marked `returned`, so that its register survives.
    pub returns_first: bool,
    /// It takes the place of the block's return. No argument may be on the stack.
    pub is_tail: bool,
}

pub(super) fn libcall(e: &mut Editor, libcall: &Libcall) {
    let convert = |passed: &Passed| Argument::new(passed.reg, passed.is_float);
    let arguments: Vec<Argument> = libcall.arguments.iter().map(convert).collect();
    let result = libcall.result.as_ref().map(convert);
    let callee = Operand::symbol(SymbolKind::External, libcall.name);
    let Libcall { returns_first, is_tail, .. } = *libcall;
    call(
        e,
        &Call { callee, arguments: &arguments, results: result.as_slice(), returns_first, is_tail },
    );
}

pub fn call(e: &mut Editor, call: &Call) {
    let target = e.config.target;
    let (sp, is_direct) = (e.physical("sp"), call.callee.as_reg().is_none());
    let assignment = assign(e, &target, call.arguments, false);
    let adjust_stack = |e: &mut Editor, mnemonic| {
        let sizes = [assignment.stack_bytes.into(), 0].map(Operand::Imm);
        let effects =
            [RegState::IMPLICIT_DEF, RegState::IMPLICIT_USE].map(|it| Operand::Reg(sp, it));
        e.insert(Inst::target(mnemonic, sizes.into_iter().chain(effects)));
    };
    if !call.is_tail {
        adjust_stack(e, "ADJCALLSTACKDOWN");
    }
    let read = [vec![sp], send(e, call.arguments, &assignment)].concat();
    let read = read.into_iter().map(|reg| Operand::Reg(reg, RegState::IMPLICIT_USE));
    let system = if target.os == Os::Darwin { "darwin_" } else { "" };
    let variant = if call.returns_first && !call.is_tail { "_thisreturn" } else { "" };
    let preserved = Operand::Verbatim(format!("csr_{system}aarch64_aapcs{variant}").into());
    if call.is_tail {
        let operands = [call.callee.clone(), Operand::Imm(0), preserved].into_iter().chain(read);
        e.insert(Inst::target(if is_direct { "TCRETURNdi" } else { "TCRETURNri" }, operands));
        return;
    }

    let results = assign(e, &target, call.results, true).parts;
    let written: Vec<Vec<Reg>> = results.iter().map(|parts| registers(e, parts)).collect();
    let link = Operand::Reg(e.physical("lr"), RegState::IMPLICIT_DEF);
    let defs = written.iter().flatten().map(|&reg| Operand::Reg(reg, RegState::IMPLICIT_DEF));
    let operands = [call.callee.clone(), preserved, link].into_iter().chain(read).chain(defs);
    e.insert(Inst::target(if is_direct { "BL" } else { "BLR" }, operands));
    adjust_stack(e, "ADJCALLSTACKUP");
    for ((result, parts), written) in call.results.iter().zip(&results).zip(&written) {
        receive(e, result, parts[0].ty, written);
    }
}

fn registers(e: &mut Editor, parts: &[Part]) -> Vec<Reg> {
    let register = |part: &Part| match &part.location {
        Location::Register(name) => Some(e.physical(name)),
        Location::Stack(_) => None,
    };
    parts.iter().filter_map(register).collect()
}

/// Puts each argument in its place, the registers last. Returns those registers.
pub fn send(e: &mut Editor, arguments: &[Argument], assignment: &Assignment) -> Vec<Reg> {
    let mut sp = None;
    let mut copies = Vec::new();
    for (argument, parts) in arguments.iter().zip(&assignment.parts) {
        let values = into_parts(e, argument, parts[0].ty, parts.len() as u32);
        for (part, value) in parts.iter().zip(values) {
            let offset = match &part.location {
                Location::Stack(offset) => i64::from(*offset),
                Location::Register(name) => {
                    copies.push((e.physical(name), value, argument.extend, part.ty));
                    continue;
                }
            };
            let physical = e.physical("sp");
            let base = *sp.get_or_insert_with(|| e.copy(P0, physical));
            let distance = e.iconst(S64, offset);
            let address = e.ptr_add(P0, base, distance);
            let value = extended(e, value, argument.extend, part.ty);
            let slot = MemOperand::new(Access::STORE, part.ty, Pointee::Pseudo("stack".into()), 1);
            e.store(value, address, MemOperand { offset, ..slot });
        }
    }
    let copy = |(register, value, extend, ty)| {
        let value = extended(e, value, extend, ty);
        e.copy(register, value)
    };
    copies.into_iter().map(copy).collect()
}

fn extended(e: &mut Editor, value: Reg, extend: Opcode, ty: Ty) -> Reg {
    if e.ty(value).bits() < ty.bits() { e.op(extend, ty, &[value]) } else { value }
}

/// Cuts an argument into `count` values. A lone scalar is left for its copy or store to extend.
fn into_parts(e: &mut Editor, argument: &Argument, part: Ty, count: u32) -> Vec<Reg> {
    let (mut value, ty) = (argument.reg, e.ty(argument.reg));
    if ty.is_vector() && !part.is_vector() {
        let lanes = e.unmerge(ty.element(), value);
        let each = count / ty.lanes();
        return lanes
            .into_iter()
            .flat_map(|reg| into_parts(e, &Argument { reg, ..*argument }, part, each))
            .collect();
    }
    if ty.is_vector() && ty.lanes() < part.lanes() {
        let mut lanes = e.unmerge(ty.element(), value);
        lanes.resize(part.lanes() as usize, e.undef(ty.element()));
        value = e.merge(ty.with_lanes(part.lanes()), &lanes);
    }
    if count == 1 {
        return vec![value];
    }
    let whole =
        if ty.is_vector() { part.with_lanes(ty.lanes()) } else { Ty::scalar(count * part.bits()) };
    let value = extended(e, value, argument.extend, whole);
    let parts: Vec<Reg> = (0..count).map(|_| e.new_reg(part)).collect();
    e.unmerge_into(&parts, value);
    parts
}

/// Defines `argument` from the physical `registers` that hold its parts.
pub fn receive(e: &mut Editor, argument: &Argument, part: Ty, registers: &[Reg]) {
    if let [register] = *registers
        && e.ty(argument.reg) == part
    {
        e.copy(argument.reg, register);
        return;
    }
    let values: Vec<Reg> = registers.iter().map(|&register| e.copy(part, register)).collect();
    from_parts(e, argument, &values);
}

/// Defines `argument` from the values of its parts, which are not just of its own type.
pub fn from_parts(e: &mut Editor, argument: &Argument, values: &[Reg]) {
    let (result, ty, part) = (argument.reg, e.ty(argument.reg), e.ty(values[0]));
    let count = values.len() as u32;
    let joined = match (ty.is_vector(), part.is_vector()) {
        (true, true) => part.with_lanes(part.lanes() * count),
        (true, false) if count == ty.lanes() => part.with_lanes(count),
        _ => Ty::scalar(part.bits() * count),
    };
    if joined == ty {
        e.merge(result, values);
        return;
    }
    let mut value = if count == 1 { values[0] } else { e.merge(joined, values) };
    if joined.lanes() > ty.lanes() {
        let lanes = e.unmerge(joined.element(), value);
        let kept = &lanes[..ty.lanes() as usize];
        if joined.element() == ty.element() {
            e.merge(result, kept);
            return;
        }
        value = e.merge(joined.with_lanes(ty.lanes()), kept);
    }
    if count == 1 && argument.extend != Opcode::Anyext {
        let hint =
            if argument.extend == Opcode::Sext { Opcode::AssertSext } else { Opcode::AssertZext };
        value = e.op_imm(hint, e.ty(value), value, ty.element_bits().into());
    }
    e.op(
        if joined.bits() == ty.bits() { Opcode::Bitcast } else { Opcode::Trunc },
        result,
        &[value],
    );
}
