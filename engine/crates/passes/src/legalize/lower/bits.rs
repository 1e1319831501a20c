//! Rotations, funnel shifts, reversals and counts.

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Flags, Function, Opcode, Opcode::*, Reg, Ty, ty::I8};
use gisel_mir::num::Int;

use crate::legality::Table;
use crate::legalize::Done::Changed;
use crate::legalize::{Applied, Root, require, with_constant};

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
    let (opposite, funnel, forth, back) = match root.opcode {
        Rotl => (Rotr, Fshl, Shl, Lshr),
        _ => (Rotl, Fshr, Lshr, Shl),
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

/// Reverses the bytes, and then the bits of each.
pub fn reverse(e: &mut Editor, root: &Root, table: &Table) -> Option<()> {
    let [result, value] = root.regs();
    let ty = e.ty(result);
    let bytes = Ty::vector(ty.bytes(), I8);
    require(ty.is_vector() && table.is_legal(Bitreverse, &[bytes]))?;
    let swapped = e.op(Bswap, ty, &[value]);
    let swapped = e.bitcast(bytes, swapped);
    let reversed = e.op(Bitreverse, bytes, &[swapped]);
    e.bitcast(result, reversed);
    Some(())
}

/// ~x & (x - 1) has a one for each trailing zero of x.
pub fn trailing_zeros(e: &mut Editor, root: &mut Root) -> Applied {
    let value = root.reg(1);
    let ty = e.ty(value);
    let ones = e.iconst(ty, -1);
    let (inverse, less_one) = (e.xor(ty, value, ones), e.add(ty, value, ones));
    let mask = e.and(ty, inverse, less_one);
    root.draft.opcode = Ctpop;
    root.draft.set_reg(1, mask);
    Some(Changed)
}

/// Sums neighbouring bits, pairs and nibbles, and then all bytes by a multiplication.
pub fn count_ones(e: &mut Editor, result: Dst, value: Reg) {
    let ty = e.ty(value);
    let bytes = |e: &mut Editor, byte| e.int(ty, Int::new(8, byte).repeat(ty.bits()));
    let odd = with_constant(e, Lshr, value, 1);
    let mask = bytes(e, 0x55);
    let odd = e.and(ty, odd, mask);
    let pairs = e.sub(ty, value, odd);

    let high = with_constant(e, Lshr, pairs, 2);
    let mask = bytes(e, 0x33);
    let halves = [high, pairs].map(|it| e.and(ty, it, mask));
    let nibbles = e.op(Add, ty, &halves);

    let high = with_constant(e, Lshr, nibbles, 4);
    let sums = e.add(ty, high, nibbles);
    let mask = bytes(e, 0x0f);
    let sums = e.and(ty, sums, mask);

    let (ones, top_byte) = (bytes(e, 0x01), e.iconst(ty, i64::from(ty.bits()) - 8));
    let total = e.mul(ty, sums, ones);
    e.lshr(result, total, top_byte);
}
