//! Instructions that only move a value, and so need classes but no code of their own.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Constraint, Inst, InstId, Opcode, Operand, Reg, Traits, Ty};
use gisel_mir::target_opcode as op;
use gisel_mir::trace::StepKind;
use gisel_passes::select::Selecting;

use super::cases;
use crate::select::emit::{Emit, Home, Side, fpr, home};

cases! {
    copy: BeforePatterns [Copy]
        "A copy gets a class, and names a part of a register where the sizes differ.";
    same_bits: AfterPatterns [Freeze Inttoptr Bitcast]
        "The bits stay as they are, so this is a copy. \
        Fault: a copy of undef is still undef, so a frozen one may differ at each read.";
    phi: BeforePatterns [Phi]
        "A phi gets the class of its bank and size.";
    undefined: AfterPatterns [ImplicitDef]
        "Any value will do, so the register is only declared.";
    classes: BeforePatterns [Target]
        "An instruction that is selected already may still have registers with no class.";
}

fn copy(s: &mut Selecting, _: &Inst) -> Option<()> {
    let id = s.root;
    settle(s, id)
}

pub fn same_bits(s: &mut Selecting, root: &Inst) -> Option<()> {
    let id = s.root;
    let [result, source] = root.regs();
    home(s, result)?.class()?;
    home(s, source)?.class()?;
    let (result, source) = (root.operands[0].clone(), root.operands[1].clone());
    s.change(id, |inst| *inst = Inst::new(Opcode::Copy, [result, source]).in_place_of(inst));
    settle(s, id)
}

/// Makes both sides of a copy one size, and gives its result a class.
pub fn settle(e: &mut Editor, copy: InstId) -> Option<()> {
    let [result, source] = e[copy].regs();
    let (Some(mut to), Some(mut from)) = (home(e, result), home(e, source)) else {
        // Such as the flags, or a register that no bank covers.
        return (!e.is_virtual(result) || e.reg(result).class().is_some()).then_some(());
    };
    if to.bits == 1 && from.bits == 1 {
        (to.bits, from.bits) = (32, 32);
    }
    let (Some(class), Some(source_class)) = (to.widest_class(), from.widest_class()) else {
        return e.reg(result).class().map(drop);
    };
    let (to, from) = (to.with_bits(class.bits()), from.with_bits(source_class.bits()));
    let is_part = matches!(e[copy].operands[1], Operand::Reg(_, state) if state.sub_register != 0);
    let fitted = if to.bits == from.bits || is_part {
        source
    } else if to.bits > from.bits {
        e.as_low_part(from.with_bits(to.bits).widest_class()?, source, from.part()?)
    } else if from.side == Side::Gpr && to.bits < 32 {
        // A general register has no part as small, so the value crosses first.
        let crossed = e.copy_in(fpr(from.bits).class()?, source);
        let part = e.part_of(crossed, to.part()?);
        e.copy_in(class, part)
    } else {
        let part = e.part_of(source, from.with_bits(to.bits).part()?);
        e.copy_in(class, part)
    };
    if fitted != source {
        e.set_reg(copy, 1, fitted);
    }
    if e.is_virtual(result) { e.constrain(result, class) } else { Some(()) }
}

/// A copy of `reg` in a register of another size.
pub fn resized(e: &mut Editor, reg: Reg, to: Home) -> Reg {
    let Some(class) = to.class().filter(|_| e.ty(reg).bits() != to.bits) else { return reg };
    let (result, position) = (e.new_reg_of(class), e.position());
    let copy = e.plain_copy(result, reg);
    settle(e.move_to(e.before(copy)), copy);
    e.move_to(position);
    result
}

fn phi(s: &mut Selecting, root: &Inst) -> Option<()> {
    let id = s.root;
    give_class(s, root.result())?;
    s.change(id, |inst| inst.set_target(op!(PHI)));
    Some(())
}

fn undefined(s: &mut Selecting, root: &Inst) -> Option<()> {
    let class = home(s, root.result())?.class()?;
    s.constrain(root.result(), class);
    s.emit(op!(IMPLICIT_DEF), &[root.result()], []);
    Some(())
}

fn classes(s: &mut Selecting, root: &Inst) -> Option<()> {
    if root.is(op!(LOAD_STACK_GUARD)) {
        s.constrain(root.result(), op!(LOAD_STACK_GUARD).operands()[0].class?);
    } else if root.has(Traits::PHI) {
        give_class(s, root.result())?;
    } else if root.has(Traits::DEBUG) {
        root.sources().for_each(|reg| _ = give_class(s, reg));
    }
    Some(())
}

fn give_class(e: &mut Editor, reg: Reg) -> Option<()> {
    if e.reg(reg).class().is_some() || !e.is_virtual(reg) {
        return Some(());
    }
    let class = home(e, reg)?.class()?;
    e.constrain(reg, class)
}

/// A narrow value takes 32 bits in a general register and its own size in a vector register, so
/// a phi cannot mix the two.
pub fn give_phis_one_bank(e: &mut Editor) {
    let side = |e: &Editor, reg| home(e, reg).map(|home| home.side);
    let is_mixed = |inst: &Inst| {
        let has = |wanted| inst.sources().any(|reg| side(e, reg) == Some(wanted));
        let is_narrow = |ty: Ty| ty.is_scalar() && ty.bits() < 32;
        inst.opcode == Opcode::Phi
            && is_narrow(e.ty(inst.result()))
            && has(Side::Gpr)
            && has(Side::Fpr)
    };
    let phis = |&block| e.insts_in(block).take_while(|&id| e[id].has(Traits::PHI));
    for id in e.blocks().iter().flat_map(phis).filter(|&id| is_mixed(&e[id])).collect::<Vec<_>>() {
        e.begin_step(StepKind::Select, Some(id), |_| "phi banks".into());
        e.summarize(|_| "A narrow phi takes all of its values from one bank.".into());
        let result = e[id].result();
        let bank = e.reg(result).constraint.and_then(Constraint::bank).map(Constraint::Bank);
        for position in (1..e[id].operands.len()).step_by(2) {
            let value = e[id].reg(position);
            let Some(def) = e.def(value).filter(|_| side(e, value) != side(e, result)) else {
                continue;
            };
            let after = if e[def].has(Traits::PHI) {
                e.after_phis(e.after(def).block)
            } else {
                e.after(def)
            };
            let copy = e.move_to(after).clone_reg(value);
            e.change_reg(copy, |data| data.constraint = bank);
            e.plain_copy(copy, value);
            e.set_reg(id, position, copy);
        }
    }
}
