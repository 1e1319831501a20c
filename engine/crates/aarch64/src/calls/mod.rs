//! Calls, arguments and returns, under AAPCS64 and under Apple's variant of it.

mod assign;
mod incoming;
mod outgoing;
mod pieces;

use assign::assign;
use gisel_mir::config::Os;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Operand, Reg, RegClass, RegState};
use gisel_mir::target_opcode;
use gisel_passes::target::{Abi, Argument, Call};

use crate::AArch64;
use crate::subtarget::feature::{FP, NEON};

const STACK_ALIGN: u64 = 16;

impl Abi for AArch64 {
    fn untranslated(&self) -> Option<&'static str> {
        let has_neon = self.0.has(FP) && self.0.has(NEON);
        let is_unusual = self.0.big_endian || self.0.ilp32 || !has_neon;
        is_unusual.then_some("big-endian, ILP32 or NEON-less targets")
    }

    /// These pass arguments and preserve registers as C's does.
    fn has_convention(&self, name: &str) -> bool {
        matches!(name, "" | "ccc" | "fastcc" | "coldcc" | "swiftcc")
    }

    fn receive_arguments(&self, e: &mut Editor, arguments: &[Argument], is_variadic: bool) -> u64 {
        incoming::receive_arguments(e, arguments, is_variadic)
    }

    fn return_values(&self, e: &mut Editor, results: &[Argument]) {
        outgoing::return_values(e, results);
    }

    fn call(&self, e: &mut Editor, described: &Call) {
        call(e, described);
    }

    fn fits_in_registers(&self, function: &Function, results: &[Argument]) -> bool {
        assign(function, &self.0, results, true).stack_bytes == 0
    }

    fn stack_bytes(&self, function: &Function, arguments: &[Argument]) -> u64 {
        assign(function, &self.0, arguments, false).stack_bytes
    }

    fn stack_pointer(&self) -> &'static str {
        "sp"
    }

    fn stack_align(&self) -> u64 {
        STACK_ALIGN
    }

    fn preferred_int_align(&self, bits: u32) -> Option<u64> {
        let is_elf = matches!(self.0.os, Os::Linux | Os::Unknown);
        (is_elf && (2..=16).contains(&bits)).then_some(4)
    }

    /// AAPCS64 has three pointers and two offsets, where the others have one pointer.
    fn va_list_bits(&self) -> u32 {
        if matches!(self.0.os, Os::Darwin | Os::Windows) { 64 } else { 256 }
    }

    fn outlined_atomics(&self) -> Option<&'static str> {
        Some("__aarch64_")
    }
}

fn call(e: &mut Editor, call: &Call) {
    let subtarget = e.config.subtarget;
    let assignment = assign(e, &subtarget, call.arguments, false);
    let adjust_stack = |e: &mut Editor, opcode| {
        let adjust = e.target_inst(opcode, [assignment.stack_bytes as i64, 0].map(Operand::Imm));
        e.insert(adjust);
    };
    if !call.is_tail {
        adjust_stack(e, target_opcode!(ADJCALLSTACKDOWN));
    }
    let read = outgoing::send(e, call.arguments, &assignment, call.is_tail);
    let mut branch = branch_to_callee(e, call);
    branch.operands.extend(read.into_iter().map(|reg| Operand::Reg(reg, RegState::IMPLICIT_USE)));
    if call.is_tail {
        e.insert(branch);
        return;
    }

    let results = assign(e, &subtarget, call.results, true);
    let written = results.registers().filter(|_| !call.returns_first);
    branch
        .operands
        .extend(written.map(|name| Operand::Reg(e.physical(name), RegState::IMPLICIT_DEF)));
    e.insert(branch);
    adjust_stack(e, target_opcode!(ADJCALLSTACKUP));
    match (call.results, call.arguments) {
        ([result], [first, ..]) if call.returns_first && e.ty(result.reg).bits() == 64 => {
            e.cast(result.reg, first.reg);
        }
        _ => incoming::receive(e, call.results, &results),
    }
}

/// The call itself, without the registers of its arguments and results.
fn branch_to_callee(e: &mut Editor, call: &Call) -> Inst {
    let opcode = match (call.is_tail, call.callee.as_reg()) {
        (false, None) => target_opcode!(BL),
        (false, Some(_)) => target_opcode!(BLR),
        (true, None) => target_opcode!(TCRETURNdi),
        (true, Some(_)) => target_opcode!(TCRETURNri),
    };
    let callee = match call.callee.as_reg().zip(opcode.operands()[0].class) {
        Some((address, class)) => in_class(e, address, class).into(),
        None => call.callee.clone(),
    };
    let stack_change = call.is_tail.then_some(Operand::Imm(0));
    let system = if e.config.subtarget.os == Os::Darwin { "darwin_" } else { "" };
    let variant = if call.returns_first && !call.is_tail { "_thisreturn" } else { "" };
    let preserved = Operand::Verbatim(format!("csr_{system}aarch64_aapcs{variant}").into());
    e.target_inst(opcode, [callee].into_iter().chain(stack_change).chain([preserved]))
}

/// `reg`, or a copy of it if it cannot be in `class`.
fn in_class(e: &mut Editor, reg: Reg, class: RegClass) -> Reg {
    if e.constrain(reg, class).is_some() {
        return reg;
    }
    let copy = e.copy(e.ty(reg), reg);
    e.constrain(copy, class);
    copy
}
