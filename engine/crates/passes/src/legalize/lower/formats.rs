//! Conversions between formats of floats, on their bits or through memory.

use gisel_mir::edit::Editor;
use gisel_mir::mir::ty::{F16, F32, F64, S1, S32};
use gisel_mir::mir::{Flags, Inst, Opcode::*, Predicate, Predicate::*, Reg, Ty};

use super::condition;
use crate::legalize::memory::Temporary;
use crate::legalize::{Root, require, with_constant};

pub fn extend(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    require(e.release.converts_floats_in_memory())?;
    let temporary = Temporary::new(e, e.ty(value));
    temporary.store(e, value);
    e.load(Fpextload, result, temporary.address, temporary.reading(e.ty(value)));
    Some(())
}

pub fn truncate(e: &mut Editor, root: &Root) -> Option<()> {
    let [result, value] = root.regs();
    let (to, from) = (e.ty(result), e.ty(value));
    let holds = |ty: Ty, float: Ty| ty.element().is_exactly(float.in_release(e.release));
    if to.holds_bfloats() && holds(from, F32) {
        float_to_bfloat(e, root);
    } else if holds(to, F16) && holds(from, F64) {
        require(!to.is_vector())?;
        double_to_half(e, root);
    } else {
        require(e.release.converts_floats_in_memory())?;
        let temporary = Temporary::new(e, to);
        let store = Inst::new(Fptruncstore, [value.into(), temporary.address.into()]);
        e.insert(store.with_memory(temporary.writing(to)));
        temporary.load(e, result);
    }
    Some(())
}

/// A bfloat is the top half of a float, rounded to nearest with ties to even.
fn float_to_bfloat(e: &mut Editor, root: &Root) {
    const QUIET_BIT: i64 = 1 << 22;
    let [result, value] = root.regs();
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
}

const HALF_INFINITY: i64 = 0x7c00;
/// What is added to a double's exponent field to give a half's.
const REBIAS: i64 = 15 - 1023;

/// Works on a half with two more bits below it: the first that is cut off, and whether any other is set.
fn double_to_half(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    if root.flags.contains(Flags::AFN) {
        let float = e.op_with(Fptrunc, S32, &[value], root.flags);
        e.op_with(Fptrunc, result, &[float], root.flags);
        return;
    }
    let words = e.unmerge(S32, value);
    let (low, high) = (words[0], words[1]);
    let exponent = field(e, high, 20, 0x7ff);
    let exponent = with_constant(e, Add, exponent, REBIAS);
    let fraction = field(e, high, 8, 0xffe);
    let lost = with_constant(e, And, high, 0x1ff);
    let lost = e.or(S32, lost, low);
    let zero = e.iconst(S32, 0);
    let fraction = with_sticky_bit(e, fraction, [lost, zero]);

    let quiet_bit = e.iconst(S32, 0x200);
    let is_nan = e.compare(Ne, S1, fraction, zero);
    let payload = e.select(S32, is_nan, quiet_bit, zero);
    let not_finite = with_constant(e, Or, payload, HALF_INFINITY);

    let unrounded = unrounded_half(e, exponent, fraction, zero);
    let rounded = without_two_bits(e, unrounded);
    let is_too_large = holds(e, exponent, Sgt, 30);
    let infinity = e.iconst(S32, HALF_INFINITY);
    let finite = e.select(S32, is_too_large, infinity, rounded);
    let is_not_finite = holds(e, exponent, Eq, 0x7ff + REBIAS);
    let magnitude = e.select(S32, is_not_finite, not_finite, finite);

    let sign = field(e, high, 16, 0x8000);
    let bits = e.or(S32, sign, magnitude);
    e.trunc(result, bits);
}

/// A value too small to be normal gets its leading one, and is shifted down.
fn unrounded_half(e: &mut Editor, exponent: Reg, fraction: Reg, zero: Reg) -> Reg {
    let placed = with_constant(e, Shl, exponent, 12);
    let normal = e.or(S32, fraction, placed);
    let one = e.iconst(S32, 1);
    let lack = e.sub(S32, one, exponent);
    let lack = e.op(Smax, S32, &[lack, zero]);
    let lack = with_constant(e, Smin, lack, 13);
    let significand = with_constant(e, Or, fraction, 1 << 12);
    let lowered = e.lshr(S32, significand, lack);
    let restored = e.shl(S32, lowered, lack);
    let subnormal = with_sticky_bit(e, lowered, [restored, significand]);
    let is_subnormal = e.compare(Slt, S1, exponent, one);
    e.select(S32, is_subnormal, subnormal, normal)
}

/// Rounds to nearest, with ties to even.
fn without_two_bits(e: &mut Editor, value: Reg) -> Reg {
    let last_three = with_constant(e, And, value, 7);
    let kept = with_constant(e, Lshr, value, 2);
    let reasons = [(Eq, 0b011), (Sgt, 0b101)].map(|(predicate, bound)| {
        let goes_up = holds(e, last_three, predicate, bound);
        e.zext(S32, goes_up)
    });
    let step = e.op(Or, S32, &reasons);
    e.add(S32, kept, step)
}

/// Sets the last bit of `value` if `a` and `b` differ.
fn with_sticky_bit(e: &mut Editor, value: Reg, [a, b]: [Reg; 2]) -> Reg {
    let differ = e.compare(Ne, S1, a, b);
    let bit = e.zext(S32, differ);
    e.or(S32, value, bit)
}

fn field(e: &mut Editor, word: Reg, shift: i64, mask: i64) -> Reg {
    let lowered = with_constant(e, Lshr, word, shift);
    with_constant(e, And, lowered, mask)
}

fn holds(e: &mut Editor, value: Reg, predicate: Predicate, bound: i64) -> Reg {
    let bound = e.iconst(S32, bound);
    e.compare(predicate, S1, value, bound)
}
