//! Rotations, funnel shifts and shifts that saturate.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Function, Opcode, Opcode::*, Predicate, Reg};
use gisel_mir::num::Int;

use crate::legality::{Action, Table};
use crate::legalize::{Root, with_constant};

pub fn sign_extend_in_place(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    let ty = e.ty(result);
    // LLVM names this result itself, so that CSE leaves a copy.
    let raised = e.new_reg(ty);
    let spare = e.iconst(ty, i64::from(ty.element_bits()) - root.imm(2)?);
    e.shl(raised, value, spare);
    e.ashr(result, raised, spare);
    Some(())
}

/// It saturates if shifting back does not give the value again.
pub fn saturating_shift(e: &mut Editor, root: &Root) {
    let [result, value, amount] = root.regs();
    let (ty, is_signed) = (e.ty(result), root.opcode == Sshlsat);
    let flag = ty.with_element_bits(1);
    let shifted = e.shl(ty, value, amount);
    let restored = e.op(if is_signed { Ashr } else { Lshr }, ty, &[shifted, amount]);
    let limit = if is_signed {
        let [least, most] =
            [Int::signed_min, Int::signed_max].map(|limit| e.int(ty, limit(ty.element_bits())));
        let zero = e.iconst(ty, 0);
        let is_negative = e.compare(Predicate::Slt, flag, value, zero);
        e.select(ty, is_negative, least, most)
    } else {
        e.iconst(ty, -1)
    };
    let lost_bits = e.compare(Predicate::Ne, flag, value, restored);
    e.select(result, lost_bits, limit, shifted);
}

/// Goes the other way by the negated amount, unless that funnel shift is lowered too.
pub fn funnel(e: &mut Editor, root: &Root, table: &Table) {
    let [result, mut high, mut low, amount] = root.regs();
    let (ty, amount_ty) = (e.ty(result), e.ty(amount));
    let opposite = if root.opcode == Fshl { Fshr } else { Fshl };
    if table.action_for(opposite, &[ty, amount_ty]) == Action::Lower
        || !ty.element_bits().is_power_of_two()
    {
        return funnel_as_shifts(e, root);
    }
    let rest = if always_moves(e, amount, ty.element_bits()) {
        e.neg(amount_ty, amount)
    } else {
        // A shift by zero has no opposite, so one bit of the way is gone first.
        let one = e.iconst(amount_ty, 1);
        let nudged = e.op(opposite, ty, &[high, low, one]);
        (high, low) = match root.opcode {
            Fshl => (e.lshr(ty, high, one), nudged),
            _ => (nudged, e.shl(ty, low, one)),
        };
        e.not(amount_ty, amount)
    };
    e.op(opposite, result, &[high, low, rest]);
}

/// With n = amount mod w, `fshl` is `high << n | low >> (w - n)`, and `fshr` is its mirror image.
pub fn funnel_as_shifts(e: &mut Editor, root: &Root) {
    let [result, high, low, amount] = root.regs();
    let bits = e.ty(result).element_bits();
    let (n, w_less_n) = if always_moves(e, amount, bits) {
        complement_in_one_shift(e, amount, bits)
    } else {
        complement_in_two_shifts(e, amount, bits)
    };
    let (up, down) =
        if root.opcode == Fshl { (&[n][..], &*w_less_n) } else { (&*w_less_n, &[n][..]) };
    let halves = [shifted_by_each(e, Shl, high, up), shifted_by_each(e, Lshr, low, down)];
    e.op_with(Or, result, &halves, Flags::DISJOINT);
}

/// n, and w - n. That is a valid amount only if n is not 0.
fn complement_in_one_shift(e: &mut Editor, amount: Reg, bits: u32) -> (Reg, Vec<Reg>) {
    let ty = e.ty(amount);
    let w = e.iconst(ty, bits.into());
    let n = e.op(Urem, ty, &[amount, w]);
    (n, vec![e.sub(ty, w, n)])
}

/// n, and w - n as 1 and w - 1 - n, each of which is less than w.
fn complement_in_two_shifts(e: &mut Editor, amount: Reg, bits: u32) -> (Reg, Vec<Reg>) {
    let ty = e.ty(amount);
    let top = e.iconst(ty, i64::from(bits) - 1);
    let (n, rest) = if bits.is_power_of_two() {
        // The remainder is a mask, and within the mask subtracting from w - 1 inverts.
        let n = e.and(ty, amount, top);
        let inverted = e.not(ty, amount);
        (n, e.and(ty, inverted, top))
    } else {
        let n = with_constant(e, Urem, amount, bits.into());
        (n, e.sub(ty, top, n))
    };
    (n, vec![e.iconst(ty, 1), rest])
}

fn shifted_by_each(e: &mut Editor, shift: Opcode, value: Reg, amounts: &[Reg]) -> Reg {
    amounts.iter().fold(value, |value, &amount| e.op(shift, e.ty(value), &[value, amount]))
}

/// Whether each lane of `amount` is undefined, or a constant that is no multiple of `bits`.
fn always_moves(function: &Function, amount: Reg, bits: u32) -> bool {
    let moves = |reg| {
        function.origin_def(reg).map(|def| &function[def]).is_some_and(|def| match def.int() {
            Some(value) if def.opcode == Constant => {
                let width = value.width().max(32);
                value
                    .zext(width)
                    .urem(&Int::new(width, bits.into()))
                    .is_some_and(|it| !it.is_zero())
            }
            _ => def.opcode.is_undef_or_poison(),
        })
    };
    match function.origin_with(BuildVector, amount) {
        Some(lanes) => function[lanes].sources().all(moves),
        None => moves(amount),
    }
}

pub fn rotate(e: &mut Editor, root: &Root, table: &Table) {
    let [result, value, amount] = root.regs();
    let (ty, amount_ty) = (e.ty(result), e.ty(amount));
    let bits = ty.element_bits();
    let (opposite, [funnel, opposite_funnel], forth, back) = match root.opcode {
        Rotl => (Rotr, [Fshl, Fshr], Shl, Lshr),
        _ => (Rotl, [Fshr, Fshl], Lshr, Shl),
    };
    if bits.is_power_of_two() && table.is_legal_or_custom(opposite, &[ty, ty]) {
        let negated = e.neg(amount_ty, amount);
        e.op(opposite, result, &[value, negated]);
        return;
    }
    if table.is_legal_or_custom(funnel, &[ty, amount_ty]) {
        e.op(funnel, result, &[value, value, amount]);
        return;
    }
    if bits.is_power_of_two() && table.is_legal_or_custom(opposite_funnel, &[ty, amount_ty]) {
        let negated = e.neg(amount_ty, amount);
        e.op(opposite_funnel, result, &[value, value, negated]);
        return;
    }
    let zero = e.iconst(amount_ty, 0);
    let last = e.iconst(amount_ty, i64::from(bits) - 1);
    let parts = if bits.is_power_of_two() {
        let negated = e.sub(amount_ty, zero, amount);
        [(forth, amount), (back, negated)].map(|(shift, amount)| {
            let amount = e.and(amount_ty, amount, last);
            e.op(shift, ty, &[value, amount])
        })
    } else {
        let amount = with_constant(e, Urem, amount, bits.into());
        let moved = e.op(forth, ty, &[value, amount]);
        let (rest, one) = (e.sub(amount_ty, last, amount), e.iconst(amount_ty, 1));
        let nudged = e.op(back, ty, &[value, one]);
        [moved, e.op(back, ty, &[nudged, rest])]
    };
    e.op_with(Or, result, &parts, Flags::DISJOINT);
}
