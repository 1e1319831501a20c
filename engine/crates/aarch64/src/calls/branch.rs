//! The instruction that goes to a callee, without the registers of its arguments and results.

use gisel_mir::config::Os;
use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::P0;
use gisel_mir::mir::{
    Flags, Function, Inst, Opcode, Operand, Reg, RegClass, Symbol, SymbolKind, TargetOpcode,
};
use gisel_mir::{feature, target_opcode};
use gisel_passes::target::{Call, Site};

use super::convention::Convention;

/// `stack_change` is how much less stack a tail call's arguments take than the caller's did.
pub fn to_callee(e: &mut Editor, call: &Call, site: &Site, stack_change: i64) -> Inst {
    let opcode = if call.is_tail { tail_opcode(e, call, site) } else { opcode(e, call, site) };
    let mut operands = Vec::new();
    if let Some(function) = site.attached.clone() {
        // Where it is missing, the run time cannot tell that the call was followed so.
        let needs_marker = !is_claim(&function);
        operands.extend([function, Operand::Imm(needs_marker.into())]);
    }
    operands.push(call.callee.clone());
    operands.extend(call.is_tail.then_some(Operand::Imm(stack_change)));
    if let Some((key, discriminator)) = site.signature {
        let (constant, address) = blended(e, discriminator);
        operands.extend([Operand::Imm(key), Operand::Imm(constant), address.into()]);
    }
    for (operand, info) in operands.iter_mut().zip(opcode.operands()) {
        if let Some((reg, class)) = operand.as_reg().filter(|&it| it != Reg::NONE).zip(info.class) {
            *operand = in_class(e, reg, class).into();
        }
    }
    operands.push(Operand::verbatim(mask(e, call, site)));
    let mut inst = e.target_inst(opcode, operands);
    if let Some(hash) = site.type_hash.filter(|_| site.attached.is_none()) {
        inst.annotate(format!("cfi-type {hash}").into());
    }
    inst
}

/// Under `-fno-plt`, a function of the run time is called through the table of addresses.
pub fn through_table(e: &mut Editor, callee: &Operand) -> Operand {
    match callee {
        Operand::Symbol(symbol)
            if symbol.kind == SymbolKind::External
                && e.module.flags.get("RtLibUseGOT").is_some_and(|&it| it != 0) =>
        {
            let entry = Symbol { target_flags: "aarch64-got".into(), ..(**symbol).clone() };
            e.value(Opcode::GlobalValue, P0.into(), &[entry.into()], Flags::NONE).into()
        }
        _ => callee.clone(),
    }
}

fn is_claim(function: &Operand) -> bool {
    matches!(function, Operand::Symbol(it) if it.name == "objc_claimAutoreleasedReturnValue")
}

fn checks_branch_targets(function: &Function) -> bool {
    function.attributes.has("branch-target-enforcement")
}

fn opcode(e: &Editor, call: &Call, site: &Site) -> TargetOpcode {
    let subtarget = &e.config.subtarget;
    let needs_landing = site.returns_twice
        && checks_branch_targets(e)
        && !subtarget.has(feature!("no-bti-at-return-twice"));
    match (&site.attached, site.signature) {
        (Some(_), Some(_)) => target_opcode!(BLRA_RVMARKER),
        (Some(_), None) => target_opcode!(BLR_RVMARKER),
        (None, Some(_)) => target_opcode!(BLRA),
        _ if needs_landing => target_opcode!(BLR_BTI),
        _ if call.callee.as_reg().is_none() => target_opcode!(BL),
        _ if subtarget.has(feature!("harden-sls-blr")) => target_opcode!(BLRNoIP),
        _ => target_opcode!(BLR),
    }
}

/// A checked branch target is reached only from x16 or x17, and signing the return may take x16.
fn tail_opcode(function: &Function, call: &Call, site: &Site) -> TargetOpcode {
    let takes_x16 = function.attributes.has("branch-protection-pauth-lr");
    match (checks_branch_targets(function), takes_x16) {
        _ if call.callee.as_reg().is_none() => target_opcode!(TCRETURNdi),
        (true, _) if site.signature.is_some() => target_opcode!(AUTH_TCRETURN_BTI),
        (false, _) if site.signature.is_some() => target_opcode!(AUTH_TCRETURN),
        (true, true) => target_opcode!(TCRETURNrix17),
        (true, false) => target_opcode!(TCRETURNrix16x17),
        (false, true) => target_opcode!(TCRETURNrinotx16),
        (false, false) => target_opcode!(TCRETURNri),
    }
}

fn mask(e: &Editor, call: &Call, site: &Site) -> String {
    let subtarget = &e.config.subtarget;
    match subtarget.os {
        _ if !call.returns_first || call.is_tail => {
            Convention::of(site.convention).mask(e, subtarget, site.caller)
        }
        Os::Darwin => "csr_darwin_aarch64_aapcs_thisreturn".into(),
        _ => "csr_aarch64_aapcs_thisreturn".into(),
    }
}

/// A discriminator as 16 constant bits and an address, either of which may be absent.
pub fn blended(function: &Function, discriminator: Reg) -> (i64, Reg) {
    let small = |reg| {
        let value = function.direct_constant(reg)?.to_u64()?;
        u16::try_from(value).ok().map(i64::from)
    };
    let blend = function
        .def_inst(discriminator)
        .filter(|def| def.intrinsic().is_some_and(|name| name.ends_with("ptrauth.blend")));
    match blend.and_then(|blend| Some((small(blend.reg(3))?, blend.reg(2)))) {
        Some(parts) => parts,
        None => small(discriminator).map_or((0, discriminator), |constant| (constant, Reg::NONE)),
    }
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
