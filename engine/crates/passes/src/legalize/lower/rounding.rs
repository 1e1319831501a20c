//! Ways to round a float, from rounding towards zero.

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Flags, Opcode::*, Predicate::*};
use gisel_mir::num::Float;

use super::condition;
use crate::legalize::Root;

/// Goes one further from zero if a half or more was cut off.
pub fn nearest(e: &mut Editor, root: &Root) {
    let ([result, value], flags) = (root.regs(), root.flags);
    let ty = e.ty(result);
    let whole = e.op_with(IntrinsicTrunc, ty, &[value], flags);
    let cut_off = e.op_with(Fsub, ty, &[value, whole], flags);
    let cut_off = e.op_with(Fabs, ty, &[cut_off], flags);
    let half = e.fconst(ty, 0.5);
    let goes_on = e.compare_with(FOge, condition(ty).into(), [cut_off, half], flags);
    let [one, zero] = [1.0, 0.0].map(|it| e.fconst(ty, it));
    let step = e.select(ty, goes_on, one, zero);
    let step = e.op(Fcopysign, ty, &[step, value]);
    e.op_with(Fadd, result, &[whole, step], flags);
}

/// Goes one lower if anything was cut off a negative value. A true `s1` converts to -1.
pub fn down(e: &mut Editor, root: &Root) {
    let ([result, value], flags) = (root.regs(), root.flags);
    let (ty, flag) = (e.ty(result), condition(e.ty(result)));
    let whole = e.op_with(IntrinsicTrunc, ty, &[value], flags);
    let zero = e.fconst(ty, 0.0);
    let is_negative = e.compare_with(FOlt, flag.into(), [value, zero], flags);
    let is_inexact = e.compare_with(FOne, flag.into(), [value, whole], flags);
    let goes_down = e.and(flag, is_negative, is_inexact);
    let step = e.op(Sitofp, ty, &[goes_down]);
    e.op_with(Fadd, result, &[whole, step], flags);
}

/// The fraction is what truncation cuts off. That of an infinity is zero.
pub fn fraction_and_whole(e: &mut Editor, root: &Root) -> Option<()> {
    let ([fraction, whole, value], flags) = (root.regs(), root.flags);
    let (ty, format) = (e.ty(value), e.float_format(value)?);
    let truncated = e.op_with(IntrinsicTrunc, ty, &[value], flags);
    let mut cut_off = e.op_with(Fsub, ty, &[value, truncated], flags);
    if !flags.contains(Flags::NINF) {
        let magnitude = e.op_with(Fabs, ty, &[value], flags);
        let infinity = e.float_constant(ty, Float::infinity(format));
        let is_infinite = e.compare(FOeq, condition(ty), magnitude, infinity);
        let zero = e.fconst(ty, 0.0);
        cut_off = e.select(ty, is_infinite, zero, cut_off);
    }
    e.op_with(Fcopysign, fraction, &[cut_off, value], flags);
    e.copy(whole, truncated);
    Some(())
}

pub fn to_integer(e: &mut Editor, root: &Root) {
    let [result, value] = root.regs();
    let round = if matches!(root.opcode, Lround | Llround) { IntrinsicRound } else { Frint };
    let rounded = e.op(round, e.ty(value), &[value]);
    e.op(Fptosi, result, &[rounded]);
}
