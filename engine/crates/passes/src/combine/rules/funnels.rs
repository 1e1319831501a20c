//! Funnel shifts and rotates.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("funnels.td"),
    guards: &[],
    rewrites: hooks![
        funnel_shift_from_or_shift,
        funnel_shift_by_constant,
        funnel_shift_to_rotate,
        funnel_shift_overshift,
        rotate_out_of_range,
    ],
};

fn funnel_shift_from_or_shift(cx: &Matcher) -> Option<Rewrite> {
    from_opposite_shifts(cx, false)
}

fn funnel_shift_by_constant(cx: &Matcher) -> Option<Rewrite> {
    from_opposite_shifts(cx, true)
}

fn from_opposite_shifts(cx: &Matcher, constants_are_legal: bool) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    let (ty, width) = (cx.ty(r), i64::from(cx.ty(r).element_bits()));
    let ([high, up], [low, down]) =
        cx.either_order(left, right, |a, b| cx.operands_of(Shl, a).zip(cx.operands_of(Lshr, b)))?;
    let is_rest = |rest, amount| {
        let [whole, part] = cx.operands_of(Sub, rest)?;
        cx.is_number(whole, width).and_then(|()| cx.same(part, amount))
    };
    let constant = cx.small_constant_or_splat(up);
    let sum = constant.and_then(|up| up.checked_add(cx.small_constant_or_splat(down)?));
    let (opcode, amount) = match () {
        () if sum == Some(width) => (Fshr, down),
        () if is_rest(down, up).is_some() => (Fshl, up),
        () if is_rest(up, down).is_some() => (Fshr, down),
        () => return cx.finds(None, "amounts that add up to the width"),
    };
    if !(constants_are_legal && ty.is_scalar() && constant.is_some_and(|up| up != 0)) {
        cx.may_build(opcode, &[ty, cx.ty(amount)])?;
    }
    cx.replace(move |b| b.op(opcode, r, &[high, low, amount]))
}

fn funnel_shift_to_rotate(cx: &Matcher) -> Option<Rewrite> {
    let [_, high, low] = cx.regs();
    cx.same(high, low)?;
    cx.mutate(|funnel| {
        funnel.opcode = if funnel.opcode == Fshl { Rotl } else { Rotr };
        funnel.operands.remove(2);
    })
}

fn funnel_shift_overshift(cx: &Matcher) -> Option<Rewrite> {
    let ([r, high, low, amount], opcode) = (cx.regs(), cx.inst().opcode);
    let (ty, value) = (cx.ty(r), cx.constant(amount)?);
    cx.needs(value.at_most(ty.bits()) == ty.bits(), "an amount of at least the width")?;
    let reduced = value.urem(&Int::new(value.width(), ty.element_bits().into()))?;
    cx.replace(move |b| {
        let amount = b.int(b.ty(amount), reduced);
        b.op(opcode, r, &[high, low, amount])
    })
}

fn rotate_out_of_range(cx: &Matcher) -> Option<Rewrite> {
    let [r, _, amount] = cx.regs();
    let (ty, width) = (cx.ty(amount), cx.ty(r).element_bits());
    let too_far = cx.constant_lanes(amount)?.iter().any(|lane| lane.at_most(width) == width);
    cx.needs(too_far, "an amount of at least the width")?;
    cx.edit(move |b, root| {
        let width = b.iconst(ty, width.into());
        let reduced = b.op(Urem, ty, &[amount, width]);
        b.set_reg(root, 2, reduced);
    })
}
