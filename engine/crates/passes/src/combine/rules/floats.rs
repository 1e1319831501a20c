//! Float arithmetic.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("floats.td"),
    guards: &[],
    rewrites: hooks![
        fsub_to_fneg,
        redundant_neg_operands,
        combine_minmax_nan,
        commute_fp_constant_to_rhs,
        expand_const_fpowi,
        fdiv_repeated_divison,
    ],
};

fn fsub_to_fneg(cx: &Matcher) -> Option<Rewrite> {
    let [r, c, x] = cx.regs();
    let c = cx.float_or_splat(c)?;
    cx.needs(c.is_zero(), "a subtraction from zero")?;
    if !c.is_negative() {
        cx.has_flags(cx.inst(), Flags::NSZ)?;
    }
    cx.replace(move |b| {
        let canonical = b.op(Fcanonicalize, b.ty(r), &[x]);
        b.op(Fneg, r, &[canonical])
    })
}

fn redundant_neg_operands(cx: &Matcher) -> Option<Rewrite> {
    let [_, x, y] = cx.regs();
    let negated = |reg| cx.operands_of(Fneg, reg).map(|[inner]| inner);
    let (opcode, x, y) = match cx.inst().opcode {
        Fadd => cx.either_order(x, y, |x, y| Some((Fsub, x, negated(y)?)))?,
        Fsub => (Fadd, x, negated(y)?),
        opcode => (opcode, negated(x)?, negated(y)?),
    };
    cx.mutate(move |inst| {
        inst.opcode = opcode;
        inst.set_reg(1, x);
        inst.set_reg(2, y);
    })
}

fn combine_minmax_nan(cx: &Matcher) -> Option<Rewrite> {
    let [_, x, y] = cx.regs();
    let keeps_nan = matches!(cx.inst().opcode, Fminimum | Fmaximum);
    cx.either_order(x, y, |nan, other| {
        cx.needs(cx.direct_float(nan)?.is_nan(), "a NaN")?;
        cx.replace_with(if keeps_nan { nan } else { other })
    })
}

fn commute_fp_constant_to_rhs(cx: &Matcher) -> Option<Rewrite> {
    let [_, left, right] = cx.regs();
    cx.float_or_splat(left)?;
    cx.needs(cx.quietly().float_or_splat(right).is_none(), "no constant on the right")?;
    cx.mutate(|inst| inst.operands.swap(1, 2))
}

fn expand_const_fpowi(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x], exponent) =
        (cx.regs(), cx.finds(cx.named_int("k")?.to_i64(), "a 64-bit exponent")?);
    let (ty, flags, power) = (cx.ty(r), cx.inst().flags, exponent.unsigned_abs());
    cx.finds(cx.float_format(r), "a float's width")?;
    if power == 0 {
        return cx.replace(move |b| b.fconst(r, 1.0));
    }
    let is_short = power.count_ones() + power.ilog2() < 7;
    cx.needs(is_short || !cx.attributes.optimize_for_size(), "few multiplications, under optsize")?;
    cx.replace(move |b| {
        let (mut product, mut square) = (None, x);
        for bit in 0..=power.ilog2() {
            if power >> bit & 1 == 1 {
                product = Some(product.map_or(square, |it| b.op(Fmul, ty, &[it, square])));
            }
            square = b.op(Fmul, ty, &[square, square]);
        }
        let mut result = product.unwrap_or(x);
        if exponent < 0 {
            let one = b.fconst(ty, 1.0);
            result = b.op_with(Fdiv, ty, &[one, result], flags);
        }
        b.copy(r, result)
    })
}

fn fdiv_repeated_divison(cx: &Matcher) -> Option<Rewrite> {
    let [r, _, divisor] = cx.regs();
    cx.has_flags(cx.inst(), Flags::ARCP)?;
    cx.finds(cx.float_format(r), "a float's width")?;
    let is_reciprocal = |division: InstId| {
        let dividend = cx[division].reg(1);
        let value = cx.float(dividend).or_else(|| cx.float_splat(dividend, false));
        value.is_some_and(|value| value.abs().is_exactly(1.0))
    };
    cx.needs(!is_reciprocal(cx.root), "a dividend other than 1.0 and -1.0")?;
    let mut divisions = vec![cx.root];
    for user in cx.users(divisor).take(limits::SEARCHED_USERS) {
        let fits = cx[user].opcode == Fdiv && cx[user].flags.contains(Flags::ARCP);
        let is_beside = user != cx.root && cx.block_of(user) == cx.block_of(cx.root);
        if fits && is_beside && cx[user].reg(1) != divisor {
            cx.rely_on(user);
            divisions.push(user);
            if cx.precedes(user, divisions[0]) {
                let last = divisions.len() - 1;
                divisions.swap(0, last);
            }
        }
    }
    cx.needs(divisions.len() >= 3, "three divisions by one value in the block, all with arcp")?;
    cx.edit(move |b, _| {
        let (ty, first) = (b.ty(r), divisions[0]);
        let (position, flags) = (b.before(first), b[first].flags);
        let one = b.move_to(position).fconst(ty, 1.0);
        let reciprocal = b.op_with(Fdiv, ty, &[one, divisor], flags);
        // CSE may have found the reciprocal among the divisions, and then it has to stay.
        for division in divisions {
            let ([quotient, dividend], flags) = (b[division].regs(), b[division].flags);
            if quotient != reciprocal {
                let position = b.before(division);
                b.move_to(position).op_with(Fmul, quotient, &[dividend, reciprocal], flags);
                b.erase(division);
            }
        }
    })
}
