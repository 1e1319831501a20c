//! Arithmetic that reports its overflow.

use gisel_mir::analysis::KnownBits;

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("overflow.td"),
    guards: &[],
    rewrites: hooks![mulo_by_2, mulo_by_0, adde_to_addo, match_addos, overflow_is_known],
};

fn mulo_by_2(cx: &Matcher) -> Option<Rewrite> {
    let [_, _, x, c] = cx.regs();
    cx.is_number(c, 2)?;
    cx.mutate(move |mul| {
        mul.opcode = if mul.opcode == Umulo { Uaddo } else { Saddo };
        mul.set_reg(3, x);
    })
}

fn mulo_by_0(cx: &Matcher) -> Option<Rewrite> {
    let [r, overflow, _, c] = cx.regs();
    cx.is_number(c, 0)?;
    cx.replace(move |b| [r, overflow].map(|result| b.iconst(result, 0)))
}

fn adde_to_addo(cx: &Matcher) -> Option<Rewrite> {
    cx.is_number(cx.inst().reg(4), 0)?;
    cx.mutate(|inst| {
        inst.operands.truncate(4);
        inst.opcode = match inst.opcode {
            Uadde => Uaddo,
            Sadde => Saddo,
            Usube => Usubo,
            _ => Ssubo,
        };
    })
}

fn match_addos(cx: &Matcher) -> Option<Rewrite> {
    let ([r, overflow, x, y], opcode) = (cx.regs(), cx.inst().opcode);
    if cx.use_count(overflow) == 0 && cx.may_build(Add, &[cx.ty(r)]).is_some() {
        return cx.replace(move |b| (b.add(r, x, y), b.undef(overflow)));
    }
    if lanes(cx, x).is_some() && lanes(cx, y).is_none() {
        return cx.replace(move |b| b.op2(opcode, [r.into(), overflow.into()], &[y, x]));
    }
    cx.attempt(|| with_constant(cx, splat(cx, y)?)).or_else(|| overflow_is_known(cx))
}

/// A scalar constant, or the lanes of a vector built from them.
fn lanes(cx: &Matcher, reg: Reg) -> Option<Vec<Int>> {
    match cx.origin_with(BuildVector, reg) {
        Some(vector) => cx[vector].sources().map(|lane| cx.f.constant(lane)).collect(),
        None => Some(vec![cx.f.constant(reg)?]),
    }
}

fn splat(cx: &Matcher, reg: Reg) -> Option<Int> {
    lanes(cx, reg).filter(|lanes| lanes.iter().all(|lane| *lane == lanes[0]))?.pop()
}

fn with_constant(cx: &Matcher, c: Int) -> Option<Rewrite> {
    let ([r, overflow, x], opcode) = (cx.regs(), cx.inst().opcode);
    let may_build = |reg| cx.may_build_constant(cx.ty(reg)).is_some();
    let plus_c = |other: Int| {
        let [a, b] = [&other, &c].map(|it| KnownBits::exactly(it.clone()));
        (&other + &c, overflows(opcode, &a, &b) == Some(true))
    };
    if let Some((sum, overflows)) =
        splat(cx, x).filter(|_| may_build(r) && may_build(overflow)).map(plus_c)
    {
        return cx.replace(move |b| (b.int(r, sum), b.iconst(overflow, overflows.into())));
    }
    if c.is_zero() && may_build(overflow) {
        return cx.replace(move |b| (b.copy(r, x), b.iconst(overflow, 0)));
    }
    let inner = &cx[cx.origin_among(&[Add], x)?];
    cx.one_use(r)?;
    cx.has_flags(inner, no_wrap(opcode))?;
    let (x, (sum, overflows)) = (inner.reg(1), plus_c(splat(cx, inner.reg(2))?));
    cx.needs(!overflows && may_build(r), "constants whose sum fits")?;
    cx.replace(move |b| {
        let sum = b.int(b.ty(r), sum);
        b.op2(opcode, [r.into(), overflow.into()], &[x, sum])
    })
}

fn no_wrap(opcode: Opcode) -> Flags {
    if matches!(opcode, Saddo | Ssubo) { Flags::NSW } else { Flags::NUW }
}

fn overflow_is_known(cx: &Matcher) -> Option<Rewrite> {
    let ([r, overflow, x, y], opcode) = (cx.regs(), cx.inst().opcode);
    let (plain, values) = (if matches!(opcode, Saddo | Uaddo) { Add } else { Sub }, cx.values());
    cx.may_build(plain, &[cx.ty(r)])?;
    cx.may_build_constant(cx.ty(overflow))?;
    let has_room = opcode == Saddo && values.sign_bits(y) > 1 && values.sign_bits(x) > 1;
    let answer = if has_room {
        Some(false)
    } else {
        overflows(opcode, &values.known_bits(x), &values.known_bits(y))
    };
    let (flags, reported) = match cx.finds(answer, "known bits that decide the overflow")? {
        false => (no_wrap(opcode), 0),
        true if plain == Add => (Flags::NONE, 1),
        true => (Flags::NONE, cx.boolean(cx.ty(overflow), true)),
    };
    cx.replace(move |b| (b.op_with(plain, r, &[x, y], flags), b.iconst(overflow, reported)))
}

/// Whether it always overflows or never does. `None` if that depends on the unknown bits.
fn overflows(opcode: Opcode, x: &KnownBits, y: &KnownBits) -> Option<bool> {
    let (signed, width) = (no_wrap(opcode) == Flags::NSW, x.width());
    let bounds = |known: &KnownBits| {
        let widen = |it: Int| if signed { it.sext(width + 2) } else { it.zext(width + 2) };
        let (least, most) = known.bounds(signed);
        (widen(least), widen(most))
    };
    let ((x_least, x_most), (y_least, y_most)) = (bounds(x), bounds(y));
    let (least, most) = match opcode {
        Saddo | Uaddo => (x_least + y_least, x_most + y_most),
        _ => (x_least - y_most, x_most - y_least),
    };
    let (floor, ceiling) = bounds(&KnownBits::unknown(width));
    let below = |a: &Int, b: &Int| a.signed_cmp(b).is_lt();
    let always = below(&most, &floor) || below(&ceiling, &least);
    (always || !(below(&least, &floor) || below(&ceiling, &most))).then_some(always)
}
