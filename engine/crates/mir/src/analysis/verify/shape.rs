//! What the opcode table alone demands: how many operands, of which kinds, sharing which types.

use super::Checked;
use crate::diag::Diagnostic;
use crate::mir::{Flags, Function, Inst, Opcode, Operand, Reg, Slot, Traits};

pub fn check(function: &Function, inst: &Inst) -> Checked {
    let (opcode, info) = (inst.opcode, inst.opcode.info());
    let (results, operands) = explicit(inst).split_at(inst.result_count());
    count(opcode, "has", "result", info.results, results.len())?;
    count(opcode, "takes", "operand", info.operands, operands.len())?;

    let mut first_of_type = [None::<Reg>; 3];
    let mut has_physical = false;
    for (position, slot, operand) in slots(inst.opcode, results, operands) {
        let reg = operand.as_reg();
        has_physical |= reg.is_some_and(|reg| !function.is_virtual(reg));
        let is_usual =
            slot.type_index().is_some() && reg.is_some_and(|it| function.ty(it).is_some());
        if !is_usual && is_kind_enforced(opcode, slot, operand) {
            kind(function, inst, position, slot)?;
        }
        if let (Some(index), Some(reg)) = (slot.type_index(), reg) {
            let first = *first_of_type[index].get_or_insert(reg);
            if function.ty(first) != function.ty(reg) && !opcode.has(Traits::AARCH64) {
                return Err(mismatch(function, opcode, first, reg));
            }
        }
    }
    require!(inst, !operands.iter().any(Operand::is_def), "a result goes before the '='");
    let trailing = &inst.operands[results.len() + operands.len()..];
    require!(inst, trailing.iter().all(is_attachment), "implicit operands go last");
    let is_meant = !inst.flags.contains(Flags::NOCONVERGENT) || inst.has(Traits::CONVERGENT);
    require!(inst, is_meant, "only a convergent instruction can be marked noconvergent");
    let may_have_physical = has_physical || !trailing.is_empty();
    if may_have_physical && opcode != Opcode::Copy && !opcode.has(Traits::AARCH64) {
        let mut regs = inst.operands.iter().filter_map(Operand::as_reg);
        if let Some(reg) = regs.find(|&reg| reg != Reg::NONE && !function.is_virtual(reg)) {
            return Err(physical(function, opcode, reg));
        }
    }
    Ok(())
}

fn explicit(inst: &Inst) -> &[Operand] {
    let info = inst.opcode.info();
    let count = inst.operands.iter().take_while(|it| !it.is_implicit()).count();
    let mut explicit = &inst.operands[..count];
    while let [rest @ .., last] = explicit
        && is_attachment(last)
        && rest.len() >= info.results.len() + info.operands.len()
        && !inst.opcode.is_variadic()
    {
        explicit = rest;
    }
    explicit
}

/// What may follow the operands of any instruction.
fn is_attachment(operand: &Operand) -> bool {
    operand.is_implicit() || matches!(operand, Operand::Verbatim(text) if text.starts_with('!'))
}

/// Each explicit operand with its position, and what the table wants there.
fn slots<'a>(
    opcode: Opcode,
    results: &'a [Operand],
    operands: &'a [Operand],
) -> impl Iterator<Item = (usize, Slot, &'a Operand)> {
    let info = opcode.info();
    let (result_slots, operand_slots) = (fixed(info.results), fixed(info.operands));
    (0..results.len() + operands.len()).map(move |position| {
        match position.checked_sub(results.len()) {
            None => (position, slot_at(result_slots, position), &results[position]),
            Some(index) => (position, slot_at(operand_slots, index), &operands[index]),
        }
    })
}

/// The kinds of those operands that [`check`] passes over.
pub fn kinds_that_llc_ignores(function: &Function, inst: &Inst) -> Checked {
    let is_lax = |slot: &Slot| matches!(slot, Slot::Pred | Slot::Imm);
    if !inst.has(Traits::AARCH64) && !inst.opcode.info().operands.iter().any(is_lax) {
        return Ok(());
    }
    let (results, operands) = explicit(inst).split_at(inst.result_count());
    slots(inst.opcode, results, operands)
        .try_for_each(|(position, slot, _)| kind(function, inst, position, slot))
}

/// llc looks at the kind of an operand that is not a typed register only for some opcodes.
fn is_kind_enforced(opcode: Opcode, slot: Slot, operand: &Operand) -> bool {
    use Opcode::*;
    match (slot, opcode) {
        (Slot::Pred, _) => false,
        (Slot::T0 | Slot::T1 | Slot::T2, _) => !opcode.has(Traits::AARCH64),
        (Slot::Imm, Fence | IntrinsicFptruncRound | PtrauthGlobalValue) => {
            operand.as_reg().is_some()
        }
        (Slot::Imm, Vaarg | IndexedLoad | IndexedSextload | IndexedZextload | IndexedStore)
        | (Slot::Imm, Smulfix | Umulfix | Smulfixsat | Umulfixsat)
        | (Slot::Imm, Sdivfix | Udivfix | Sdivfixsat | Udivfixsat) => false,
        _ => true,
    }
}

fn fixed(listed: &[Slot]) -> &[Slot] {
    listed.strip_suffix(&[Slot::Rest]).unwrap_or(listed)
}

/// [`Slot::Rest`] repeats the register before it.
fn slot_at(fixed: &[Slot], position: usize) -> Slot {
    fixed.get(position).or(fixed.last()).copied().unwrap_or(Slot::Other)
}

fn count(opcode: Opcode, verb: &str, noun: &str, slots: &[Slot], found: usize) -> Checked {
    let is_open = slots.last() == Some(&Slot::Rest);
    let wanted = slots.len() - usize::from(is_open);
    if found == wanted || is_open && found > wanted {
        return Ok(());
    }
    let (least, plural) =
        (if is_open { "at least " } else { "" }, if wanted == 1 { "" } else { "s" });
    Err(Diagnostic::error(format!("{opcode} {verb} {least}{wanted} {noun}{plural}, not {found}")))
}

/// Whether the operand at `position` is of the kind that its slot wants.
fn kind(function: &Function, inst: &Inst, position: usize, slot: Slot) -> Checked {
    let opcode = inst.opcode;
    let (wanted, help) = match (slot, &inst.operands[position]) {
        (Slot::T0 | Slot::T1 | Slot::T2, &Operand::Reg(reg, _)) => {
            if function.ty(reg).is_some() || opcode.has(Traits::AARCH64) {
                return Ok(());
            }
            if !function.is_virtual(reg) {
                return Err(physical(function, opcode, reg));
            }
            let name = &function.reg(reg).name;
            return Err(Diagnostic::error(format!("{name} has no type"))
                .with_help(format!("define it first, as in {name}:_(s32) = COPY $w0")));
        }
        (Slot::Other, Operand::Reg(..)) if opcode == Opcode::Copy => return Ok(()),
        (Slot::Other, _) if opcode == Opcode::Copy => {
            ("a register", "build a constant with G_CONSTANT")
        }
        (Slot::Imm, Operand::Imm(_))
        | (Slot::Int, Operand::Int(_))
        | (Slot::Float, Operand::Float(_) | Operand::Verbatim(_))
        | (Slot::Pred, Operand::Pred(_))
        | (Slot::Block, Operand::Block(_))
        | (Slot::Mask, Operand::Mask(_))
        | (Slot::Other | Slot::Rest, _) => return Ok(()),
        (Slot::T0 | Slot::T1 | Slot::T2, _) => ("a register", "build a constant with G_CONSTANT"),
        (Slot::Imm, _) => ("a plain number", "write it as in 8"),
        (Slot::Int, _) => ("an integer with its type", "write it as in i32 8"),
        (Slot::Float, _) => ("a float with its type", "write it as in float 1.0"),
        (Slot::Pred, _) => ("a predicate", "write it as in intpred(eq) or floatpred(oeq)"),
        (Slot::Block, _) => ("a block", "write it as in %bb.1"),
        (Slot::Mask, _) => ("a mask", "write it as in shufflemask(0, 1)"),
    };
    let number = position + 1 - inst.result_count().min(position);
    Err(Diagnostic::error(format!("operand {number} of {opcode} must be {wanted}")).with_help(help))
}

fn physical(function: &Function, opcode: Opcode, reg: Reg) -> Diagnostic {
    let name = &function.reg(reg).name;
    Diagnostic::error(format!("{opcode} cannot use the physical register {name}"))
        .with_help("COPY it to or from a virtual register")
}

pub fn mismatch(function: &Function, opcode: Opcode, first: Reg, second: Reg) -> Diagnostic {
    let [a, b] = [first, second].map(|reg| function.reg(reg));
    let conversion = match b.ty.bits().cmp(&a.ty.bits()) {
        _ if a.ty.holds_pointers() != b.ty.holds_pointers() => "G_PTRTOINT or G_INTTOPTR",
        std::cmp::Ordering::Less => "G_ZEXT, G_SEXT or G_ANYEXT",
        std::cmp::Ordering::Equal => "G_BITCAST",
        std::cmp::Ordering::Greater => "G_TRUNC",
    };
    let found = format!("{} is {} and {} is {}", a.name, a.ty, b.name, b.ty);
    Diagnostic::error(format!("{opcode} needs one type here, but {found}"))
        .with_help(format!("change a type, or convert {} with {conversion}", b.name))
}
