//! Rewrites that let the patterns for whole words serve pointers and narrow values too.

use gisel_mir::mir::ty::I32;
use gisel_mir::mir::{Inst, Opcode::*, Reg};
use gisel_mir::reg_class;
use gisel_passes::select::Selecting;

use super::cases;
use crate::select::emit::{Emit, Side, home, is_on};

cases! {
    pointer_sum: Preparation [PtrAdd]
        "A pointer is an integer here, so an offset is added or subtracted like any other.";
    stored_value: Preparation [Store]
        "A store takes its value from the bank where it was made, and a pointer as an integer.";
    pointer_lane: Preparation [Dup InsertVectorElt]
        "A pointer goes into a lane as an integer.";
    narrow_lane: Preparation [InsertVectorElt]
        "A narrow value goes into a lane from its whole W register.";
}

fn pointer_sum(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (id, [sum, base, offset]) = (s.root, root.regs());
    let (ty, class) = (s.ty(sum), home(s, base)?.class()?);
    (ty.address_space() == 0).then_some(())?;
    let integer = as_integer(s, base)?;
    if !ty.is_vector() {
        s.constrain(base, class);
    }
    let negation = s.def_inst(offset).filter(|def| def.opcode == Sub);
    let negation =
        negation.filter(|sub| s.direct_constant(sub.reg(1)).is_some_and(|it| it.is_zero()));
    let (opcode, offset) = negation.map_or((Add, offset), |sub| (Sub, sub.reg(2)));
    let integers = s.ty(integer);
    s.change_reg(sum, |data| data.ty = integers);
    s.change(id, |inst| {
        inst.opcode = opcode;
        inst.set_reg(1, integer);
        inst.set_reg(2, offset);
    });
    Some(())
}

fn stored_value(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (id, given) = (s.root, root.reg(0));
    let origin = s.origin(given);
    let [from, to] = [origin, given].map(|reg| home(s, reg));
    let crosses =
        from.zip(to).is_some_and(|(from, to)| from.bits == to.bits && from.side != to.side);
    let mut value = if crosses { origin } else { given };
    if s.ty(value).is_pointer() {
        value = as_integer(s, value)?;
    }
    (value != given).then(|| s.set_reg(id, 0, value))
}

fn pointer_lane(s: &mut Selecting, root: &Inst) -> Option<()> {
    let (id, position) = (s.root, if root.opcode == Dup { 1 } else { 2 });
    let pointer = Some(root.reg(position)).filter(|&reg| s.ty(reg).is_pointer())?;
    let integer = as_integer(s, pointer)?;
    s.set_reg(id, position, integer);
    Some(())
}

fn narrow_lane(s: &mut Selecting, root: &Inst) -> Option<()> {
    let id = s.root;
    let narrow =
        Some(root.reg(2)).filter(|&reg| s.ty(reg).bits() < 32 && is_on(s, reg, Side::Gpr))?;
    let word = s.new_reg(I32);
    s.constrain(word, reg_class!(gpr32));
    s.plain_copy(word, narrow);
    s.set_reg(id, 2, word);
    Some(())
}

fn as_integer(s: &mut Selecting, pointer: Reg) -> Option<Reg> {
    let ty = s.ty(pointer);
    let is_general = !ty.is_vector() || is_on(s, pointer, Side::Gpr);
    let integer = s.new_reg(ty.as_integers());
    s.constrain(integer, if is_general { reg_class!(gpr64) } else { reg_class!(fpr128) });
    s.plain_copy(integer, pointer);
    Some(integer)
}
