//! Selects that are arithmetic, logic, a minimum or a maximum.

use std::cmp::Ordering;

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("selects.td"),
    guards: hooks![condition_is_mask],
    rewrites: hooks![
        select_same_val,
        select_constant_cmp,
        match_selects,
        select_to_iminmax,
        select_to_minmax,
        fold_binop_into_select,
    ],
};

fn select_same_val(cx: &Matcher) -> Option<Rewrite> {
    let [_, _, x, y] = cx.regs();
    cx.equal_values(x, y)?;
    cx.replace_with(x)
}

fn select_constant_cmp(cx: &Matcher) -> Option<Rewrite> {
    let [r, condition, x, y] = cx.regs();
    let picked = if cx.constant_or_splat(condition)?.is_zero() { y } else { x };
    cx.replace(move |b| b.replace_reg(r, picked))
}

fn condition_is_mask(cx: &Matcher) -> Option<()> {
    let [r, condition] = cx.regs();
    let bits = cx.same_type(condition, r)?.element_bits();
    cx.needs(cx.values().sign_bits(condition) == bits, "a condition whose bits are all alike")
}

fn match_selects(cx: &Matcher) -> Option<Rewrite> {
    cx.needs(cx.ty(cx.inst().reg(1)).element_bits() == 1, "a condition of one bit")?;
    cx.attempt(|| between_constants(cx)).or_else(|| between_booleans(cx))
}

/// The condition, or its opposite, extended to `dst`.
fn as_number(b: &mut Editor, dst: Reg, extend: Opcode, condition: Reg, opposite: bool) -> Reg {
    let mut condition = condition;
    if opposite {
        let inverted = b.new_reg(b.ty(condition));
        condition = b.not(inverted, condition);
    }
    b.resize(extend, dst, condition)
}

fn between_constants(cx: &Matcher) -> Option<Rewrite> {
    /// What follows the extension of the condition.
    enum Then {
        Nothing,
        Add(Reg),
        Shift(u32),
        Or(Reg),
    }
    let ([r, condition, x, y], flags) = (cx.regs(), cx.inst().flags);
    let (ty, t, f) = (cx.scalar(r)?, cx.constant(x)?, cx.constant(y)?);
    let power = |power: &Int, zero: &Int| power.exact_log2().filter(|_| zero.is_zero());
    let (extend, opposite, then) = match (power(&t, &f), power(&f, &t)) {
        (Some(0), _) => (Zext, false, Then::Nothing),
        _ if t.is_all_ones() && f.is_zero() => (Sext, false, Then::Nothing),
        (_, Some(0)) => (Zext, true, Then::Nothing),
        _ if t.is_zero() && f.is_all_ones() => (Sext, true, Then::Nothing),
        _ if (&t - &f).is_one() => (Zext, false, Then::Add(y)),
        _ if (&f - &t).is_one() => (Sext, false, Then::Add(y)),
        (Some(n), _) => (Zext, false, Then::Shift(n)),
        (_, Some(n)) => (Zext, true, Then::Shift(n)),
        _ if t.is_all_ones() => (Sext, false, Then::Or(y)),
        _ if f.is_all_ones() => (Sext, true, Then::Or(x)),
        _ => return cx.finds(None, "constants that one operation tells apart"),
    };
    cx.replace(move |b| {
        let dst = if let Then::Nothing = then { r } else { b.new_reg(ty) };
        let number = as_number(b, dst, extend, condition, opposite);
        match then {
            Then::Nothing => r,
            Then::Add(c) => b.add(r, number, c),
            Then::Or(c) => b.op_with(Or, r, &[number, c], flags),
            Then::Shift(n) => {
                let n = b.iconst(ty, n.into());
                b.op_with(Shl, r, &[number, n], flags)
            }
        }
    })
}

fn between_booleans(cx: &Matcher) -> Option<Rewrite> {
    let [r, condition, x, y] = cx.regs();
    let ty = cx.same_type(condition, r).filter(|ty| !ty.is_scalable())?;
    let may_be = |reg, truth: bool| {
        let fits = |lane| {
            cx.is_undef_or_poison(lane)
                || cx.f.constant(lane).is_some_and(|it| it.is_one() == truth)
        };
        match cx.origin_with(BuildVector, reg) {
            Some(vector) => cx[vector].sources().all(fits),
            None => ty.is_scalar() && fits(reg),
        }
    };
    let (logic, opposite, other) = match () {
        () if condition == x || may_be(x, true) => (Or, false, y),
        () if condition == y || may_be(y, false) => (And, false, x),
        () if may_be(y, true) => (Or, true, x),
        () if may_be(x, false) => (And, true, y),
        () => return cx.finds(None, "an arm that is true, false or the condition"),
    };
    let flags = if logic == Or { cx.inst().flags } else { Flags::NONE };
    cx.replace(move |b| {
        let first = b.new_reg(ty);
        as_number(b, first, Zext, condition, opposite);
        // The select hid poison in the arm that it did not pick, and logic would not.
        let frozen = b.freeze(ty, other);
        b.op_with(logic, r, &[first, frozen], flags)
    })
}

/// The predicate with which `compare` tests the select's first arm against its second, and
/// whether that picks the greater.
fn ordering_of_arms(cx: &Matcher, compare: &Inst) -> Option<(Predicate, bool)> {
    let ([_, _, x, y], [_, _, a, b]) = (cx.regs(), compare.regs());
    cx.one_use(compare.result())?;
    cx.needs(!cx.ty(x).is_pointer(), "arms that are not pointers")?;
    let predicate = compare.predicate()?;
    let predicate = if (x, y) == (b, a) {
        Some(predicate.swapped())
    } else {
        ((x, y) == (a, b)).then_some(predicate)
    };
    let predicate = cx.finds(predicate, "the compared values as its arms")?;
    let [less, greater] = [Ordering::Less, Ordering::Greater].map(|it| predicate.accepts(Some(it)));
    cx.needs(less != greater, "a test for less or greater").and(Some((predicate, greater)))
}

fn select_to_iminmax(cx: &Matcher) -> Option<Rewrite> {
    let [r, condition, x, y] = cx.regs();
    cx.needs(!cx.ty(r).holds_pointers(), "arms that are not pointers")?;
    let (predicate, greater) = ordering_of_arms(cx, &cx[cx.origin_def(condition)?])?;
    let opcode = match (predicate.is_signed(), greater) {
        (true, true) => Smax,
        (true, false) => Smin,
        (false, true) => Umax,
        (false, false) => Umin,
    };
    cx.may_build(opcode, &[cx.ty(r)])?;
    cx.replace(move |b| b.op(opcode, r, &[x, y]))
}

fn select_to_minmax(cx: &Matcher) -> Option<Rewrite> {
    let [r, condition, x, y] = cx.regs();
    let narrowed = cx.operands_of(Trunc, condition).filter(|_| cx.use_count(condition) == 1);
    let [condition] = narrowed.unwrap_or([condition]);
    let (predicate, greater) = ordering_of_arms(cx, cx.def_among(&[Fcmp], condition)?)?;
    let [number, nan] = if greater { [Fmaxnum, Fmaximum] } else { [Fminnum, Fminimum] };
    // With a NaN, an unordered test picks the first arm and an ordered one the second.
    let [picked, dropped] = if predicate.accepts(None) { [x, y] } else { [y, x] };
    let (ty, values) = (cx.ty(r), cx.values());
    let opcode = match (values.is_never_nan(picked), values.is_never_nan(dropped)) {
        (false, false) => return cx.finds(None, "an arm that is never NaN"),
        (true, true) if !cx.context.legality.is_legal(number, &[ty]) => nan,
        (true, _) => number,
        (false, true) => nan,
    };
    cx.legal(opcode, &[ty])?;
    if opcode == number {
        let is_nonzero = |arm| cx.float(arm).is_some_and(|value| !value.is_zero());
        cx.needs(is_nonzero(x) || is_nonzero(y), "a constant arm that is not zero")?;
    }
    cx.replace(move |b| b.op(opcode, r, &[x, y]))
}

fn fold_binop_into_select(cx: &Matcher) -> Option<Rewrite> {
    let ([r, left, right], opcode, flags) = (cx.regs(), cx.inst().opcode, cx.inst().flags);
    let (select, other) = cx.either_order(left, right, |select, other| {
        Some((cx.def_among(&[Select], select)?, other)).filter(|_| cx.one_use(select).is_some())
    })?;
    let [chosen, condition, x, y] = select.regs();
    let is_constant = |reg| {
        let is_scalar = |reg| cx.def_among(&[Constant, Fconstant, ImplicitDef], reg).is_some();
        let vector = || cx.def_among(&[BuildVector, BuildVectorTrunc], reg);
        is_scalar(reg) || vector().is_some_and(|vector| vector.sources().all(is_scalar))
    };
    cx.needs(is_constant(x) && is_constant(y), "a choice between constants")?;
    let is_mask = |reg| match cx.f.direct_constant(reg) {
        Some(value) => value.is_zero() || value.is_all_ones(),
        None => cx.f.direct_float(reg).is_some_and(|value| value.bits() == 0),
    };
    let absorbs = matches!(opcode, And | Or) && is_mask(x) && is_mask(y);
    cx.needs(absorbs || is_constant(other), "a constant as the other operand")?;
    cx.replace(move |b| {
        let operands = |arm| if chosen == left { [arm, other] } else { [other, arm] };
        let [x, y] = [x, y].map(|arm| b.op(opcode, b.ty(r), &operands(arm)));
        b.op_with(Select, r, &[condition, x, y], flags)
    })
}
