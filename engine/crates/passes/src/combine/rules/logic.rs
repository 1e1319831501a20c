//! And, or and xor.

use gisel_mir::analysis::KnownBits;

use super::prelude::*;
use crate::legality::Action;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("logic.td"),
    guards: &[],
    rewrites: hooks![
        hoist_logic_op,
        overlapping_and,
        redundant_and,
        redundant_or,
        and_or_disjoint_mask,
        xor_of_and_with_same_reg,
        narrow_binop_feeding_and,
        binop_with_neg,
        count_sign_bits,
    ],
};

fn hoist_logic_op(cx: &Matcher) -> Option<Rewrite> {
    let ([r, left, right], logic) = (cx.regs(), cx.inst().opcode);
    let first = &cx[cx.origin_among(&[Anyext, Sext, Zext, Trunc, And, Shl, Lshr, Ashr], left)?];
    let (hand, second) = (first.opcode, &cx[cx.origin_among(&[first.opcode], right)?]);
    cx.one_use(left)?;
    cx.one_use(right)?;
    let (x, y) = (first.reg(1), second.reg(1));
    let ty = cx.same_type(x, y)?;
    let shared = first.sources().nth(1);
    if let Some(shared) = shared {
        cx.equal_values(shared, second.reg(2))?;
    }
    let is_free = hand == Trunc && cx.quietly().cast_is_free(cx.ty(r), ty).is_some();
    cx.needs(!is_free, "hands that cost something")?;
    cx.may_build(logic, &[ty, ty])?;
    cx.replace(move |b| {
        b.unshared(|b| {
            let hoisted = b.op(logic, ty, &[x, y]);
            let sources: Vec<Reg> = [hoisted].into_iter().chain(shared).collect();
            b.op(hand, r, &sources)
        })
    })
}

/// `(x inner c1) & c2`, with the operands of each in either order: x, c1, c2 and c2's register.
fn under_mask(cx: &Matcher, inner: Opcode) -> Option<(Reg, i64, i64, Reg)> {
    let [_, left, right] = cx.regs();
    cx.either_order(left, right, |masked, mask| {
        let [a, b] = cx.operands_of(inner, masked)?;
        let (x, c1) = cx.either_order(a, b, |x, c1| Some((x, cx.small_constant(c1)?)))?;
        Some((x, c1, cx.small_constant(mask)?, mask))
    })
}

fn overlapping_and(cx: &Matcher) -> Option<Rewrite> {
    let (r, (x, c1, c2, _)) = (cx.inst().result(), under_mask(cx, And)?);
    cx.replace(move |b| {
        let mask = b.iconst(b.ty(r), c1 & c2);
        if c1 & c2 == 0 {
            b.replace_reg(r, mask);
        } else {
            b.and(r, x, mask);
        }
    })
}

fn and_or_disjoint_mask(cx: &Matcher) -> Option<Rewrite> {
    let (x, set, kept, mask) = under_mask(cx, Or)?;
    cx.needs(set & kept == 0, "a mask that clears every bit that was set")?;
    cx.mutate(move |and| {
        and.set_reg(2, mask);
        and.set_reg(1, x);
    })
}

fn redundant_and(cx: &Matcher) -> Option<Rewrite> {
    let right = cx.values().known_bits(cx.inst().reg(2));
    cx.needs(!right.is_unknown(), "a known bit on the right")?;
    operand_that_stays(cx, &right, |kept, other| &kept.zero | &other.one)
}

fn redundant_or(cx: &Matcher) -> Option<Rewrite> {
    let right = cx.values().known_bits(cx.inst().reg(2));
    operand_that_stays(cx, &right, |kept, other| &kept.one | &other.zero)
}

/// `unchanged` gives the bits of one operand that the other cannot change.
fn operand_that_stays(
    cx: &Matcher,
    right: &KnownBits,
    unchanged: fn(&KnownBits, &KnownBits) -> Int,
) -> Option<Rewrite> {
    let [_, x, y] = cx.regs();
    let left = &cx.values().known_bits(x);
    [(x, left, right), (y, right, left)].into_iter().find_map(|(reg, kept, other)| {
        cx.needs(
            unchanged(kept, other).is_all_ones(),
            "known bits that leave one operand as it is",
        )?;
        cx.replace_with(reg)
    })
}

fn xor_of_and_with_same_reg(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    let (and, [a, b], y) =
        cx.either_order(left, right, |and, y| Some((and, cx.operands_of(And, and)?, y)))?;
    cx.one_use(and)?;
    let x = cx.either_order(a, b, |x, shared| cx.same(shared, y).and(Some(x)))?;
    cx.edit(move |b, root| {
        let inverted = b.not(b.ty(r), x);
        b.change(root, |xor| {
            xor.opcode = And;
            xor.set_reg(1, inverted);
            xor.set_reg(2, y);
        });
    })
}

fn narrow_binop_feeding_and(cx: &Matcher) -> Option<Rewrite> {
    let [r, value, mask] = cx.regs();
    let operation = &cx[cx.origin_among(&[Add, Sub, Mul, And, Or, Xor], value)?];
    let (wide, mask) = (cx.scalar(r)?, cx.constant(mask)?);
    cx.one_use(value)?;
    cx.needs(mask.is_mask() && !mask.is_all_ones(), "a mask of the low bits")?;
    let (narrow, opcode, [_, x, y]) =
        (Ty::integer(mask.trailing_ones()), operation.opcode, operation.regs());
    cx.cast_is_free(narrow, wide)?;
    cx.edit(move |b, root| {
        let halves = [x, y].map(|it| b.trunc(narrow, it));
        let result = b.op(opcode, narrow, &halves);
        let widened = b.zext(wide, result);
        b.set_reg(root, 1, widened);
    })
}

/// `x`, where `reg` is `opcode(x, number)` or the reverse, and has no other use.
fn beside_number(cx: &Matcher, opcode: Opcode, reg: Reg, number: i64) -> Option<Reg> {
    let [a, b] = cx.operands_of(opcode, reg)?;
    cx.one_use(reg)?;
    cx.either_order(a, b, |x, c| cx.scalar(c).and(cx.is_number(c, number)).and(Some(x)))
}

/// ~b is -b - 1, so ~b + c = ~(b - c) and ~b - c = ~(b + c).
fn binop_with_neg(cx: &Matcher) -> Option<Rewrite> {
    let ([r, left, right], logic) = (cx.regs(), cx.inst().opcode);
    let (a, opposite, (x, c)) = cx.either_order(left, right, |sum, a| {
        let arithmetic = cx.def_among(&[Add, Sub], sum)?;
        cx.one_use(sum)?;
        let [_, first, second] = arithmetic.regs();
        let inverted = |inverse, c| Some((beside_number(cx, Xor, inverse, -1)?, c));
        Some(match arithmetic.opcode {
            Add => (a, Sub, cx.either_order(first, second, inverted)?),
            _ => (a, Add, inverted(first, second)?),
        })
    })?;
    cx.replace(move |b| {
        let ty = b.ty(r);
        let inner = b.op(opposite, ty, &[x, c]);
        let inverted = b.not(ty, inner);
        b.op(logic, r, &[a, inverted])
    })
}

fn count_sign_bits(cx: &Matcher) -> Option<Rewrite> {
    let [r, counted] = cx.regs();
    let ty = cx.scalar(r)?;
    // (d << 1) | 1 has one leading zero fewer than d.
    let unshifted = cx.attempt(|| {
        let shifted = beside_number(cx, Or, counted, 1)?;
        let [difference, amount] = cx.operands_of(Shl, shifted)?;
        cx.one_use(shifted).and(cx.is_number(amount, 1)).and(Some(difference))
    });
    let difference = unshifted.unwrap_or(counted);
    let [left, right] = cx.operands_of(Xor, difference)?;
    cx.one_use(difference)?;
    let x = cx.either_order(left, right, |x, sign| {
        let [spread, amount] = cx.operands_of(Ashr, sign)?;
        cx.one_use(sign).and(cx.same(spread, x))?;
        cx.is_number(amount, i64::from(ty.bits()) - 1).and(Some(x))
    })?;
    let action = cx.context.legality.action_for(Ctls, &[ty, cx.ty(counted)]);
    let can = matches!(action, Action::Legal | Action::Custom | Action::Widen(..));
    cx.needs(can, "a target that counts sign bits at this width")?;
    if unshifted.is_some() {
        return cx.replace(move |b| b.op(Ctls, r, &[x]));
    }
    cx.replace(move |b| {
        let (count, one) = (b.op(Ctls, ty, &[x]), b.iconst(ty, 1));
        b.add(r, count, one)
    })
}
