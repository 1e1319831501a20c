//! Multiples of the run-time vector length.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("vscale.td"),
    guards: &[],
    rewrites: hooks![add_of_vscale, mul_of_vscale, shl_of_vscale, sub_of_vscale],
};

fn one_multiple(cx: &Matcher, fold: fn(Int, Int) -> Int) -> Option<Rewrite> {
    let [r, x] = cx.regs();
    cx.one_use(x)?;
    let factor = fold(cx.named_int("a")?, cx.named_int("b")?);
    cx.replace(move |b| b.value(Vscale, r.into(), &[Operand::int(factor)], Flags::NONE))
}

fn add_of_vscale(cx: &Matcher) -> Option<Rewrite> {
    cx.one_use(cx.inst().reg(2))?;
    one_multiple(cx, |a, b| a + b)
}

fn mul_of_vscale(cx: &Matcher) -> Option<Rewrite> {
    cx.direct_constant(cx.inst().reg(2))?;
    one_multiple(cx, |a, b| a * b)
}

fn shl_of_vscale(cx: &Matcher) -> Option<Rewrite> {
    cx.direct_constant(cx.inst().reg(2))?;
    one_multiple(cx, |a, b| a.shl(b.at_most(a.width())))
}

fn sub_of_vscale(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x, y], flags) = (cx.regs(), cx.inst().flags);
    cx.one_use(y)?;
    let factor = -cx.named_int("b")?;
    cx.replace(move |b| {
        let negated = b.value(Vscale, b.ty(r).into(), &[Operand::int(factor)], Flags::NONE);
        b.op_with(Add, r, &[x, negated], flags)
    })
}
