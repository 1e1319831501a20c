//! Floating-point operations in terms of integer ones, or of other float ones.

use std::cmp::Ordering;

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::{Flags, Opcode::*, Predicate, Reg, Ty};
use gisel_mir::num::{Float, FloatFormat, Int};

use super::condition;
use crate::legalize::{Root, as_integers, define_from_bits, require, with_constant};

/// `G_FNEG` flips the top bit, and `G_FABS` clears it.
pub fn change_sign(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let (ty, value) = (e.ty(result).as_integers(), as_integers(e, value));
    let sign = Int::signed_min(ty.element_bits());
    let (opcode, mask) = if root.opcode == Fneg { (Xor, sign) } else { (And, !sign) };
    let mask = e.int(ty, mask);
    define_from_bits(e, opcode, result, &[value, mask], Flags::NONE);
}

/// copysign(x, y) is the top bit of y, and the other bits of x.
pub fn copy_sign(e: &mut Editor, root: &Root) {
    let [result, x, y] = root.regs();
    let (ty, [x, y]) = (e.ty(x).as_integers(), [x, y].map(|it| as_integers(e, it)));
    let top_bit = e.int(ty, Int::signed_min(ty.element_bits()));
    let other_bits = e.int(ty, Int::signed_max(ty.element_bits()));
    let magnitude = e.and(ty, x, other_bits);
    // After a narrower y LLVM takes the float's type here, and then fails to legalize that.
    let sign_ty = if e.ty(y).element_bits() < ty.element_bits() { e.ty(result) } else { ty };
    let y = resized_at_the_bottom(e, y, ty);
    let sign = e.and(sign_ty, y, top_bit);
    define_from_bits(e, Or, result, &[magnitude, sign], root.flags | Flags::DISJOINT);
}

/// `value` as a `ty` with the same top bits: low bits are dropped, or zeros are put below.
fn resized_at_the_bottom(e: &mut Editor, value: Reg, ty: Ty) -> Reg {
    let (from, to) = (e.ty(value).element_bits(), ty.element_bits());
    let difference = i64::from(from.abs_diff(to));
    match from.cmp(&to) {
        Ordering::Equal => value,
        Ordering::Less => {
            let added = e.iconst(ty, difference);
            let extended = e.zext(ty, value);
            e.shl(ty, extended, added)
        }
        Ordering::Greater => {
            let kept = with_constant(e, Lshr, value, difference);
            e.trunc(ty, kept)
        }
    }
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
    let ty = e.ty(value).as_floats();
    let double = e.op(root.opcode, ty, &[value]);
    let float = e.op(Fptrunc, ty.with_element_bits(32), &[double]);
    e.op(Fptrunc, result, &[float]);
}

/// A bfloat is the top half of a float, rounded to nearest with ties to even.
pub fn float_to_bfloat(e: &mut Editor, root: &Root) -> Option<()> {
    const QUIET_BIT: i64 = 1 << 22;
    let [result, value] = root.regs();
    require(e.ty(result).holds_bfloats())?;
    let (float, ty) = (e.ty(value), e.ty(value).as_integers());
    let bits = e.bitcast(ty, value);
    let quiet_nan = with_constant(e, Or, bits, QUIET_BIT);

    let kept = with_constant(e, Lshr, bits, 16);
    let is_odd = with_constant(e, And, kept, 1);
    let bias = with_constant(e, Add, is_odd, 0x7fff);
    let mut rounded = e.add(ty, bits, bias);
    // Rounding could carry a NaN over into another value.
    if !root.flags.contains(Flags::NNAN) {
        let zero = e.fconst(float, 0.0);
        let is_nan = e.compare(Predicate::FUno, condition(ty), value, zero);
        rounded = e.select(ty, is_nan, quiet_nan, rounded);
    }
    let top = with_constant(e, Lshr, rounded, 16);
    let top = e.trunc(ty.with_element_bits(16), top);
    e.bitcast(result, top);
    Some(())
}

/// One end of an integer type's range.
struct Limit {
    int: Int,
    /// The nearest float that is no further from zero.
    float: Float,
    is_exact: bool,
}

impl Limit {
    fn new(int: Int, is_signed: bool, format: FloatFormat) -> Self {
        let nearest = Float::from_int(format, &int, is_signed);
        let is_exact = nearest.to_int(int.width(), is_signed).as_ref() == Some(&int);
        // A limit is a power of two or one short of it, so an inexact one was rounded outwards.
        let float = if is_exact { nearest } else { Float::from_bits(format, nearest.bits() - 1) };
        Self { int, float, is_exact }
    }
}

/// Clamps before converting if the limits are exact as floats, and otherwise afterwards.
pub fn saturating_conversion(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    let (ty, format) = (e.ty(result), e.float_format(value)?);
    let (bits, is_signed) = (ty.element_bits(), root.opcode == FptosiSat);
    let (convert, range) = match is_signed {
        true => (Fptosi, [Int::signed_min(bits), Int::signed_max(bits)]),
        false => (Fptoui, [Int::zero(bits), Int::all_ones(bits)]),
    };
    let limits = range.map(|int| Limit::new(int, is_signed, format));

    // Either way NaN becomes the least value, which is right only for the unsigned.
    let clamped = if is_signed { ty.into() } else { Dst::Reg(result) };
    let clamped = if limits.iter().all(|limit| limit.is_exact) {
        let within = clamp_float(e, value, limits);
        e.op(convert, clamped, &[within])
    } else {
        let converted = e.op(convert, ty, &[value]);
        clamp_converted(e, clamped, value, converted, limits)
    };
    if is_signed {
        let is_nan = e.compare(Predicate::FUno, condition(ty), value, value);
        let zero = e.iconst(ty, 0);
        e.select(result, is_nan, zero, clamped);
    }
    Some(())
}

fn clamp_float(e: &mut Editor, value: Reg, [least, most]: [Limit; 2]) -> Reg {
    let ty = e.ty(value);
    let least = e.float_constant(ty, least.float);
    let is_above = e.compare(Predicate::FOgt, condition(ty), value, least);
    let raised = e.select(ty, is_above, value, least);

    let most = e.float_constant(ty, most.float);
    let is_below =
        e.compare_with(Predicate::FOlt, condition(ty).into(), [raised, most], Flags::NNAN);
    e.op_with(Select, ty, &[is_below, raised, most], Flags::NNAN)
}

/// `converted`, or the limit that `value` lies beyond.
fn clamp_converted(
    e: &mut Editor,
    result: Dst,
    value: Reg,
    converted: Reg,
    [least, most]: [Limit; 2],
) -> Reg {
    let (float, ty) = (e.ty(value), e.ty(converted));
    let mut clamp = |result: Dst, so_far, beyond, limit: Limit| {
        let bound = e.float_constant(float, limit.float);
        let is_beyond = e.compare(beyond, condition(float), value, bound);
        let end = e.int(ty, limit.int);
        e.select(result, is_beyond, end, so_far)
    };
    let raised = clamp(ty.into(), converted, Predicate::FUlt, least);
    clamp(result, raised, Predicate::FOgt, most)
}
