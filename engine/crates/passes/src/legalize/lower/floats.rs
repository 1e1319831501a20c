//! Floating-point operations in terms of integer ones, or of other float ones.

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Flags, Opcode::*, Predicate, Reg};
use gisel_mir::num::{Float, FloatFormat, Int};

use super::condition;
use crate::legalize::{Root, with_constant};

/// `G_FNEG` flips the top bit, and `G_FABS` clears it.
pub fn change_sign(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let ty = e.ty(result);
    let sign = Int::signed_min(ty.element_bits());
    let (opcode, mask) = if root.opcode == Fneg { (Xor, sign) } else { (And, !sign) };
    let mask = e.int(ty, mask);
    e.op(opcode, result, &[value, mask]);
}

pub fn copy_sign(e: &mut Editor, root: &Root) {
    let [result, value, signed] = root.regs();
    let (ty, signed_ty) = (e.ty(value), e.ty(signed));
    let [sign_mask, rest_mask] =
        [Int::signed_min, Int::signed_max].map(|it| e.int(ty, it(ty.element_bits())));
    let magnitude = e.and(ty, value, rest_mask);
    let aligned = match i64::from(ty.element_bits()) - i64::from(signed_ty.element_bits()) {
        0 => signed,
        wider @ 1.. => {
            let amount = e.iconst(ty, wider);
            let extended = e.zext(ty, signed);
            e.shl(ty, extended, amount)
        }
        narrower => {
            let lowered = with_constant(e, Lshr, signed, -narrower);
            e.trunc(ty, lowered)
        }
    };
    let sign = e.and(ty, aligned, sign_mask);
    e.op_with(Or, result, &[magnitude, sign], root.flags | Flags::DISJOINT);
}

pub fn multiply_then_add(e: &mut Editor, root: &Root) {
    let [result, a, b, c] = root.regs();
    let product = e.op_with(Fmul, e.ty(result), &[a, b], root.flags);
    e.op_with(Fadd, result, &[product, c], root.flags);
}

pub fn round_to_integer(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let round = if matches!(root.opcode, Lround | Llround) { IntrinsicRound } else { Frint };
    let rounded = e.op(round, e.ty(value), &[value]);
    e.op(Fptosi, result, &[rounded]);
}

/// Any integer that a half can hold passes through a double and a float exactly.
pub fn long_to_half(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let ty = e.ty(value);
    let double = e.op(root.opcode, ty, &[value]);
    let float = e.op(Fptrunc, ty.with_element_bits(32), &[double]);
    e.op(Fptrunc, result, &[float]);
}

/// Clamps before converting if the limits are exact as floats, and otherwise afterwards.
pub fn saturating_conversion(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    let (ty, float) = (e.ty(result), e.ty(value));
    let (bits, is_signed, format) =
        (ty.element_bits(), root.opcode == FptosiSat, e.float_format(value)?);
    let (convert, least, most) = match is_signed {
        true => (Fptosi, Int::signed_min(bits), Int::signed_max(bits)),
        false => (Fptoui, Int::zero(bits), Int::all_ones(bits)),
    };
    let [(low, low_is_exact), (high, high_is_exact)] =
        [&least, &most].map(|it| towards_zero(format, it, is_signed));
    let test = |e: &mut Editor, predicate, value, limit, flags| -> (Reg, Reg) {
        let limit = e.float_constant(float, limit);
        (e.compare_with(predicate, condition(float).into(), [value, limit], flags), limit)
    };
    // Either way NaN becomes the least value, which is right only for the unsigned.
    let clamped = if is_signed { ty.into() } else { Dst::Reg(result) };
    let clamped = if low_is_exact && high_is_exact {
        let (is_above, low) = test(e, Predicate::FOgt, value, low, Flags::NONE);
        let raised = e.select(float, is_above, value, low);
        let (is_below, high) = test(e, Predicate::FOlt, raised, high, Flags::NNAN);
        let capped = e.op_with(Select, float, &[is_below, raised, high], Flags::NNAN);
        e.op(convert, clamped, &[capped])
    } else {
        let converted = e.op(convert, ty, &[value]);
        let (is_below, least) =
            (test(e, Predicate::FUlt, value, low, Flags::NONE).0, e.int(ty, least));
        let raised = e.select(ty, is_below, least, converted);
        let (is_above, most) =
            (test(e, Predicate::FOgt, value, high, Flags::NONE).0, e.int(ty, most));
        e.select(clamped, is_above, most, raised)
    };
    if is_signed {
        let is_nan = e.compare(Predicate::FUno, condition(ty), value, value);
        let zero = e.iconst(ty, 0);
        e.select(result, is_nan, zero, clamped);
    }
    Some(())
}

/// The nearest float that is no further from zero, and whether it is equal.
fn towards_zero(format: FloatFormat, value: &Int, is_signed: bool) -> (Float, bool) {
    let nearest = Float::from_int(format, value, is_signed);
    let is_exact = nearest.to_int(value.width(), is_signed).as_ref() == Some(value);
    // The limits are powers of two or one short of them, so an inexact one was rounded outwards.
    (if is_exact { nearest } else { Float::from_bits(format, nearest.bits() - 1) }, is_exact)
}
