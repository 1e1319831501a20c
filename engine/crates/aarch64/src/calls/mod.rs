//! Calls, arguments and returns, under AAPCS64 and under Apple's variant of it.

mod assign;
mod branch;
mod convention;
mod incoming;
mod outgoing;
mod pieces;

use assign::{Rules, assign};
use convention::Convention;
use gisel_mir::config::{Feature, Os};
use gisel_mir::edit::Editor;
use gisel_mir::mir::{Attributes, Function, Operand, Reg, RegState};
use gisel_mir::target_opcode;
use gisel_passes::target::{Abi, Argument, Call, Entry, Received, Site};

use crate::AArch64;
use crate::subtarget::feature::{FP, NEON};

const STACK_ALIGN: u64 = 16;
const SWIFT_ERROR: &str = "x21";

/// Whether a function runs in SME's streaming mode, or shares the state of its matrix.
fn uses_sme(attributes: &Attributes) -> bool {
    let mut own = attributes.0.iter().filter_map(|(key, _)| key.strip_prefix("aarch64_"));
    own.any(|key| key.starts_with("pstate_sm") || key.ends_with("_za") || key.ends_with("_zt0"))
}

impl Abi for AArch64 {
    fn untranslated(&self, function: &Function) -> Option<&'static str> {
        match () {
            () if self.0.big_endian => Some("big-endian targets, as GlobalISel does not"),
            () if self.0.ilp32 => Some("ILP32 targets"),
            () if !self.0.has(FP) || !self.0.has(NEON) => {
                Some("targets without NEON, as GlobalISel does not")
            }
            () => uses_sme(&function.attributes)
                .then_some("functions with SME's streaming mode or state, as GlobalISel does not"),
        }
    }

    fn untranslated_call(&self, caller: &Function, callee: &[&Attributes]) -> Option<&'static str> {
        let changes_state = caller.attributes.has("aarch64_za_state_agnostic")
            || callee.iter().any(|it| it.has("aarch64_pstate_sm_enabled"));
        let saved = Feature::names().filter(|name| name.starts_with("call-saved-"));
        match () {
            () if self.0.is_arm64ec => Some("calls on Arm64EC, as GlobalISel does not"),
            () if changes_state => Some("calls that change SME's state, as GlobalISel does not"),
            () => (saved.filter_map(Feature::named).any(|it| self.0.has(it)))
                .then_some("calls under the call-saved features"),
        }
    }

    fn has_convention(&self, name: &str) -> bool {
        Convention::named(name).is_some()
    }

    fn receive_arguments(&self, e: &mut Editor, entry: &Entry) -> Received {
        incoming::receive_arguments(e, entry)
    }

    fn return_values(&self, e: &mut Editor, results: &[Argument], swift_error: Option<Reg>) {
        outgoing::return_values(e, results, swift_error);
    }

    fn call_at(&self, e: &mut Editor, call: &Call, site: &Site) {
        if call.is_tail { tail_call(e, call, site) } else { call_and_return(e, call, site) }
    }

    fn can_reuse_frame(&self, function: &Function, arguments: &[Argument], site: &Site) -> bool {
        let [own, other] = [&site.caller.convention, site.convention].map(Convention::of);
        if other.callee_pops() {
            return own == other;
        }
        let rules = Rules::for_arguments(&self.0, other, site.is_variadic);
        let room = if site.is_variadic { 0 } else { site.caller.stack_bytes };
        other.allows_tail_calls()
            && own.preserves_no_more_than(other)
            && !(other == Convention::PreserveNone && own != other)
            && assign(function, rules, arguments).stack_bytes <= room
    }

    fn fits_in_registers(&self, function: &Function, results: &[Argument]) -> bool {
        assign(function, Rules::for_results(&self.0), results).stack_bytes == 0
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

fn adjust_stack(e: &mut Editor, is_down: bool, bytes: [u64; 2]) {
    let opcode =
        if is_down { target_opcode!(ADJCALLSTACKDOWN) } else { target_opcode!(ADJCALLSTACKUP) };
    let adjust = e.target_inst(opcode, bytes.map(|it| Operand::Imm(it as i64)));
    e.insert(adjust);
}

fn implicit_uses(regs: Vec<Reg>) -> impl Iterator<Item = Operand> {
    regs.into_iter().map(|reg| Operand::Reg(reg, RegState::IMPLICIT_USE))
}

fn call_and_return(e: &mut Editor, call: &Call, site: &Site) {
    let (subtarget, convention) = (e.config.subtarget, Convention::of(site.convention));
    let rules = Rules::for_arguments(&subtarget, convention, site.is_variadic);
    let assignment = assign(e, rules, call.arguments);
    let bytes = assignment.stack_bytes;
    adjust_stack(e, true, [bytes, 0]);
    let call = &Call { callee: branch::through_table(e, &call.callee), ..*call };
    let read = outgoing::send(e, call.arguments, &assignment, None);
    let mut branch = branch::to_callee(e, call, site, 0);
    branch.operands.extend(implicit_uses(read));

    let results = assign(e, Rules::for_results(&subtarget), call.results);
    let written = results.registers().filter(|_| !call.returns_first).map(|name| &**name);
    for name in written.chain(site.swift_error.map(|_| SWIFT_ERROR)) {
        branch.operands.push(Operand::Reg(e.physical(name), RegState::IMPLICIT_DEF));
    }
    e.insert(branch);
    let popped = if convention.callee_pops() { bytes.next_multiple_of(STACK_ALIGN) } else { 0 };
    adjust_stack(e, false, [bytes, popped]);
    match (call.results, call.arguments) {
        ([result], [first, ..]) if call.returns_first && e.ty(result.reg).bits() == 64 => {
            e.cast(result.reg, first.reg);
        }
        _ => incoming::receive(e, call.results, &results),
    }
    if let Some(error) = site.swift_error {
        let register = e.physical(SWIFT_ERROR);
        e.copy(error, register);
    }
}

fn tail_call(e: &mut Editor, call: &Call, site: &Site) {
    let convention = Convention::of(site.convention);
    let rules = Rules::for_arguments(&e.config.subtarget, convention, site.is_variadic);
    let assignment = assign(e, rules, call.arguments);
    // A callee that pops its arguments may take more stack than its caller did, or less.
    let mut stack_change = 0;
    if convention.callee_pops() {
        let needed = assignment.stack_bytes.next_multiple_of(STACK_ALIGN);
        stack_change = site.caller.stack_bytes as i64 - needed as i64;
        adjust_stack(e, true, [0, 0]);
    }
    let mut read = outgoing::send(e, call.arguments, &assignment, Some(stack_change));
    for (name, copy) in site.caller.forwarded.iter().filter(|_| site.forwards) {
        if !assignment.registers().any(|taken| assign::overlap(taken, name)) {
            let register = e.physical(name);
            read.push(e.copy(register, *copy));
        }
    }
    if convention.callee_pops() {
        adjust_stack(e, false, [0, 0]);
    }
    let mut branch = branch::to_callee(e, call, site, stack_change);
    branch.operands.extend(implicit_uses(read));
    e.insert(branch);
}
