//! Sums, differences and products.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("arithmetic.td"),
    guards: &[],
    rewrites: hooks![
        sub_add_reg,
        sum_minus_constant,
        constant_minus_sum,
        minus_two_constants,
        complement_minus_constant,
        difference_plus_constant,
        reassoc_comm_binops,
        sub_to_add,
        mul_to_shl,
        simplify_neg_minmax,
        commute_int_constant_to_rhs,
    ],
};

fn sub_add_reg(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    let equal = |a, b| {
        a == b
            || cx.quietly().small_constant_or_splat(a).is_some_and(|a| cx.is_number(b, a).is_some())
    };
    // What is left of `sum` without `term`.
    let without = |sum, term| {
        let [x, y] = cx.operands_of(Add, sum)?;
        let rest = if equal(y, term) { Some(x) } else { equal(x, term).then_some(y) };
        cx.finds(rest, "a term that cancels")
    };
    if let Some(rest) = cx.attempt(|| without(left, right)) {
        return cx.replace(move |b| b.copy(r, rest));
    }
    let rest = without(right, left)?;
    cx.replace(move |b| b.neg(r, rest))
}

fn sum_minus_constant(cx: &Matcher) -> Option<Rewrite> {
    with_one_constant(cx, |c1, c2| c1 - c2, |b, r, a, c| b.add(r, a, c))
}

fn constant_minus_sum(cx: &Matcher) -> Option<Rewrite> {
    with_one_constant(cx, |c1, c2| c2 - c1, |b, r, a, c| b.sub(r, c, a))
}

fn minus_two_constants(cx: &Matcher) -> Option<Rewrite> {
    with_one_constant(cx, |c1, c2| c1 + c2, |b, r, a, c| b.sub(r, a, c))
}

fn complement_minus_constant(cx: &Matcher) -> Option<Rewrite> {
    with_one_constant(cx, |c1, c2| c1 - c2, |b, r, a, c| b.sub(r, c, a))
}

fn difference_plus_constant(cx: &Matcher) -> Option<Rewrite> {
    with_one_constant(cx, |c1, c2| c2 - c1, |b, r, a, c| b.add(r, a, c))
}

fn with_one_constant(
    cx: &Matcher,
    fold: fn(Int, Int) -> Int,
    build: fn(&mut Editor, Reg, Reg, Reg) -> Reg,
) -> Option<Rewrite> {
    let [r, inner, a] = cx.named(["r", "inner", "a"]);
    cx.one_use(inner)?;
    let folded = fold(cx.named_int("k1")?, cx.named_int("k2")?);
    cx.replace(move |b| {
        let c = b.int(b.ty(r), folded);
        build(b, r, a, c)
    })
}

fn reassoc_comm_binops(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    let (ty, is_constant) = (cx.ty(r), |reg| cx.f.constant_or_splat(reg).is_some());
    cx.either_order(left, right, |sum, y| {
        let [x, c] = cx.operands_of(Add, sum)?;
        cx.constant_or_splat(c)?;
        cx.needs(!is_constant(x), "an inner sum that is not of two constants")?;
        if is_constant(y) {
            return cx.replace(move |b| {
                let constants = b.add(ty, c, y);
                b.add(r, x, constants)
            });
        }
        cx.one_use(sum)?;
        cx.replace(move |b| {
            let variables = b.add(ty, x, y);
            b.add(r, variables, c)
        })
    })
}

fn sub_to_add(cx: &Matcher) -> Option<Rewrite> {
    let (ty, c) = (cx.ty(cx.inst().result()), cx.named_int("k")?);
    // The least number is its own negation, so it overflows on the other side.
    let lost = if c.is_signed_min() { Flags::WRAP } else { Flags::NUW };
    cx.edit(move |b, root| {
        let negated = b.int(ty, -c);
        b.change(root, |sub| {
            (sub.opcode, sub.flags) = (Add, sub.flags - lost);
            sub.set_reg(2, negated);
        });
    })
}

fn mul_to_shl(cx: &Matcher) -> Option<Rewrite> {
    let [r, _, c] = cx.regs();
    let n = cx.finds(cx.constant(c)?.exact_log2(), "a power of two")?;
    let ty = cx.ty(r);
    let lost = if n == ty.element_bits() - 1 { Flags::NSW } else { Flags::NONE };
    cx.edit(move |b, root| {
        let amount = b.unshared(|b| b.iconst(ty, n.into()));
        b.change(root, |mul| {
            (mul.opcode, mul.flags) = (Shl, mul.flags - lost);
            mul.set_reg(2, amount);
        });
    })
}

fn simplify_neg_minmax(cx: &Matcher) -> Option<Rewrite> {
    let [r, zero, chosen] = cx.regs();
    let is_zero = |reg| cx.needs(cx.small_constant(reg)? == 0, "a subtraction from zero");
    is_zero(zero)?;
    let choice = cx.def_among(&[Smin, Smax, Umin, Umax], chosen)?;
    cx.one_use(chosen)?;
    let (x, negated) = cx.either_order(choice.reg(1), choice.reg(2), |x, negated| {
        let [zero, y] = cx.operands_of(Sub, negated)?;
        is_zero(zero).and(cx.same(x, y)).and(Some((x, negated)))
    })?;
    let opposite = match choice.opcode {
        Smin => Smax,
        Smax => Smin,
        Umin => Umax,
        _ => Umin,
    };
    cx.legal(opposite, &[cx.ty(r)])?;
    cx.replace(move |b| b.op(opposite, r, &[x, negated]))
}

fn commute_int_constant_to_rhs(cx: &Matcher) -> Option<Rewrite> {
    let first = cx.inst().result_count();
    let (left, right) = (cx.inst().reg(first), cx.inst().reg(first + 1));
    let constants = [Constant, ConstantFoldBarrier];
    cx.def_among(&constants, left)?;
    cx.needs(cx.quietly().def_among(&constants, right).is_none(), "no constant on the right")?;
    cx.mutate(move |inst| inst.operands.swap(first, first + 1))
}
