//! Calls, arguments and returns, under AAPCS64 and under Apple's variant of it.

mod assign;
mod incoming;
mod outgoing;
mod pieces;

use assign::assign;
use gisel_mir::config::Os;
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Function, Inst, Operand, Reg, RegState};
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
    let (target, sp) = (e.config.subtarget, e.physical("sp"));
    let assignment = assign(e, &target, call.arguments, false);
    let adjust_stack = |e: &mut Editor, mnemonic| {
        let sizes = [assignment.stack_bytes as i64, 0].map(Operand::Imm);
        let effects =
            [RegState::IMPLICIT_DEF, RegState::IMPLICIT_USE].map(|it| Operand::Reg(sp, it));
        e.insert(Inst::target(mnemonic, sizes.into_iter().chain(effects)));
    };
    if !call.is_tail {
        adjust_stack(e, "ADJCALLSTACKDOWN");
    }
    let read = [vec![sp], outgoing::send(e, call.arguments, &assignment, call.is_tail)].concat();
    let read = read.into_iter().map(|reg| Operand::Reg(reg, RegState::IMPLICIT_USE));
    let system = if target.os == Os::Darwin { "darwin_" } else { "" };
    let variant = if call.returns_first && !call.is_tail { "_thisreturn" } else { "" };
    let preserved = Operand::Verbatim(format!("csr_{system}aarch64_aapcs{variant}").into());
    let (mnemonic, callee) = branch_to(e, call);
    if call.is_tail {
        e.insert(Inst::target(
            mnemonic,
            [callee, Operand::Imm(0), preserved].into_iter().chain(read),
        ));
        return;
    }

    let results = assign(e, &target, call.results, true);
    let written = results.registers().filter(|_| !call.returns_first);
    let written: Vec<Reg> = written.map(|name| e.physical(name)).collect();
    let link = Operand::Reg(e.physical("lr"), RegState::IMPLICIT_DEF);
    let defs = written.into_iter().map(|reg| Operand::Reg(reg, RegState::IMPLICIT_DEF));
    e.insert(Inst::target(mnemonic, [callee, preserved, link].into_iter().chain(read).chain(defs)));
    adjust_stack(e, "ADJCALLSTACKUP");
    match (call.results, call.arguments) {
        ([result], [first, ..]) if call.returns_first && e.ty(result.reg).bits() == 64 => {
            e.cast(result.reg, first.reg);
        }
        _ => incoming::receive(e, call.results, &results),
    }
}

/// The mnemonic and the callee, which if it is a register must be in the class that it reads.
fn branch_to(e: &mut Editor, call: &Call) -> (&'static str, Operand) {
    let Some(mut address) = call.callee.as_reg() else {
        return (if call.is_tail { "TCRETURNdi" } else { "BL" }, call.callee.clone());
    };
    let (mnemonic, class) = if call.is_tail { ("TCRETURNri", "tcgpr64") } else { ("BLR", "gpr64") };
    match e.reg(address).class.as_deref() {
        Some("tcgpr64") => return (mnemonic, address.into()),
        None | Some("gpr64") => {}
        Some(_) => address = e.copy(e.ty(address), address),
    }
    e.change_reg(address, |reg| reg.class = Some(class.into()));
    (mnemonic, address.into())
}
