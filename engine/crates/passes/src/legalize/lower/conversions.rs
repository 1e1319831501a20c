//! Conversions between integers and floats, from the signed ones or from the bits.

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::ty::{I1, I32, I64, S1, S32, S64};
use gisel_mir::mir::{Flags, Opcode::*, Predicate, Reg};
use gisel_mir::num::{Float, FloatFormat, Int};

use super::condition;
use crate::legalize::{Root, require, with_constant};

pub fn to_float(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    let (to, from, is_signed) = (e.ty(result), e.ty(value), root.opcode == Sitofp);
    match (to.element_bits(), from.element_bits()) {
        (16, 64) => long_to_half(e, root),
        _ if from.is_vector() => return None,
        (_, 1) => {
            let [set, clear] = [if is_signed { -1.0 } else { 1.0 }, 0.0].map(|it| e.fconst(to, it));
            e.select(result, value, set, clear);
        }
        (32, 64) if is_signed => magnitude_to_float(e, result, value),
        (32, 64) => unsigned_to_float(e, result, value),
        (64, 64) if !is_signed => unsigned_to_double(e, result, value),
        _ => return None,
    }
    Some(())
}

/// Any integer that a half can hold passes through a double and a float exactly.
fn long_to_half(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let ty = e.ty(value).as_floats();
    let double = e.op(root.opcode, ty, &[value]);
    let float = e.op(Fptrunc, ty.with_element_bits(32), &[double]);
    e.op(Fptrunc, result, &[float]);
}

fn magnitude_to_float(e: &mut Editor, result: Reg, value: Reg) {
    let top = e.iconst(I64, 63);
    let sign = e.ashr(I64, value, top);
    let sum = e.add(I64, value, sign);
    let magnitude = e.xor(I64, sum, sign);
    let positive = e.op(Uitofp, I32, &[magnitude]);
    let negative = e.op(Fneg, I32, &[positive]);
    let zero = e.iconst(I64, 0);
    let is_negative = e.compare(Predicate::Ne, I1, sign, zero);
    e.select(result, is_negative, negative, positive);
}

/// A value too large to be signed is halved and doubled again. Its last bit stays, for the rounding.
fn unsigned_to_float(e: &mut Editor, result: Reg, value: Reg) {
    let [one, zero] = [1, 0].map(|it| e.iconst(S64, it));
    let direct = e.op(Sitofp, S32, &[value]);
    let (half, last_bit) = (e.lshr(S64, value, one), e.and(S64, value, one));
    let half = e.or(S64, half, last_bit);
    let half = e.op(Sitofp, S32, &[half]);
    let doubled = e.op(Fadd, S32, &[half, half]);
    let is_large = e.compare(Predicate::Slt, S1, value, zero);
    e.select(result, is_large, doubled, direct);
}

/// Each word is written into the fraction of a power of two, and both powers are then taken away.
fn unsigned_to_double(e: &mut Editor, result: Reg, value: Reg) {
    let powers = [52, 84].map(|it| 2_f64.powi(it));
    let [low_power, high_power] = powers.map(|it| e.iconst(S64, it.to_bits() as i64));
    let (both_powers, word) = (e.fconst(S64, powers[0] + powers[1]), e.iconst(S64, 32));
    let low = e.trunc(S32, value);
    let low = e.zext(S64, low);
    let low = e.or(S64, low_power, low);
    let high = e.lshr(S64, value, word);
    let high = e.or(S64, high_power, high);
    let high = e.op(Fsub, S64, &[high, both_powers]);
    e.op(Fadd, result, &[high, low]);
}

/// What is too large for the signed conversion loses its top bit first, and gets it back after.
pub fn to_unsigned(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    let (ty, float) = (e.ty(result), e.ty(value));
    require([ty, float].iter().all(|it| [S32, S64].contains(it)))?;
    let direct = e.op(Fptosi, ty, &[value]);
    let limit = e.fconst(float, 2_f64.powi(ty.bits() as i32 - 1));
    let excess = e.op(Fsub, float, &[value, limit]);
    let excess = e.op(Fptosi, ty, &[excess]);
    let top_bit = e.int(ty, Int::signed_min(ty.bits()));
    let large = e.xor(ty, excess, top_bit);
    let is_small = e.compare(Predicate::FUlt, S1, value, limit);
    e.select(result, is_small, direct, large);
    Some(())
}

/// From a float to 64 bits: shifts the significand as the exponent says, and applies the sign.
pub fn to_signed(e: &mut Editor, root: &Root) -> Option<()> {
    const FRACTION_BITS: i64 = 23;
    const BIAS: i64 = 127;
    let [result, value] = root.regs();
    let (ty, word) = (e.ty(result), e.ty(value));
    require(ty.element() == S64 && word.element() == S32)?;
    let (mask, point) = (e.iconst(word, 0xff << FRACTION_BITS), e.iconst(word, FRACTION_BITS));
    let biased = e.and(word, value, mask);
    let biased = e.lshr(word, biased, point);

    let sign = with_constant(e, And, value, 1 << 31);
    let sign = with_constant(e, Ashr, sign, 31);
    let sign = e.sext(ty, sign);

    let fraction = with_constant(e, And, value, (1 << FRACTION_BITS) - 1);
    let significand = with_constant(e, Or, fraction, 1 << FRACTION_BITS);
    let significand = e.zext(ty, significand);

    let exponent = with_constant(e, Sub, biased, BIAS);
    let (up, down) = (e.sub(word, exponent, point), e.sub(word, point, exponent));
    let (raised, lowered) = (e.shl(ty, significand, up), e.lshr(ty, significand, down));
    let is_raised = e.compare(Predicate::Sgt, S1, exponent, point);
    let magnitude = e.select(ty, is_raised, raised, lowered);

    let flipped = e.xor(ty, magnitude, sign);
    let signed = e.sub(ty, flipped, sign);
    let zero = e.iconst(word, 0);
    let is_below_one = e.compare(Predicate::Slt, S1, exponent, zero);
    let zero = e.iconst(ty, 0);
    e.select(result, is_below_one, zero, signed);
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
