//! Fusing a multiplication into the addition or subtraction that uses it.

use super::prelude::*;
use crate::config::{Features, FpContract};

pub const THEME: Theme = Theme {
    text: include_str!("fma.td"),
    guards: &[],
    rewrites: hooks![
        add_of_product,
        add_of_fused_product,
        difference_with_product,
        difference_with_negated_product,
        difference_with_widened_product,
        widening_is_free,
    ],
};

fn may_contract(cx: &Matcher, inst: &Inst) -> Option<()> {
    match cx.context.config.target.fp_contract {
        FpContract::Fast => Some(()),
        _ => cx.has_flags(inst, Flags::CONTRACT),
    }
}

/// The root's registers, if it may be fused and that is faster.
fn fusible(cx: &Matcher) -> Option<[Reg; 3]> {
    may_contract(cx, cx.inst())?;
    let is_fast = match cx.ty(cx.inst().result()).element_bits() {
        16 => cx.context.config.target.has(Features::FULLFP16),
        bits => bits == 32 || bits == 64,
    };
    cx.needs(is_fast, "a format with a fast G_FMA").and(Some(cx.regs()))
}

fn factors(cx: &Matcher, product: Reg) -> Option<[Reg; 2]> {
    may_contract(cx, cx.def_among(&[Fmul], product)?)?;
    cx.operands_of(Fmul, product)
}

/// The factors of a product that nothing else needs.
fn sole_factors(cx: &Matcher, product: Reg) -> Option<[Reg; 2]> {
    factors(cx, product).filter(|_| cx.one_use(product).is_some())
}

fn negate(b: &mut Editor, x: Reg) -> Reg {
    b.op(Fneg, b.ty(x), &[x])
}

fn add_of_product(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = fusible(cx)?;
    cx.either_order(left, right, |product, z| {
        let [x, y] = sole_factors(cx, product)?;
        cx.replace(move |b| b.op(Fma, r, &[x, y, z]))
    })
}

fn add_of_fused_product(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = fusible(cx)?;
    cx.has_flags(cx.inst(), Flags::REASSOC)?;
    cx.either_order(left, right, |fused, z| {
        let [x, y, product] = cx.operands_of(Fma, fused)?;
        let [u, v] = cx.operands_of(Fmul, product)?;
        cx.one_use(fused)?;
        cx.one_use(product)?;
        cx.replace(move |b| {
            let inner = b.op(Fma, b.ty(r), &[u, v, z]);
            b.op(Fma, r, &[x, y, inner])
        })
    })
}

fn difference_with_product(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = fusible(cx)?;
    if let Some([x, y]) = cx.attempt(|| sole_factors(cx, left)) {
        return cx.replace(move |b| {
            let z = negate(b, right);
            b.op(Fma, r, &[x, y, z])
        });
    }
    let [x, y] = sole_factors(cx, right)?;
    cx.replace(move |b| {
        let x = negate(b, x);
        b.op(Fma, r, &[x, y, left])
    })
}

fn difference_with_negated_product(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = fusible(cx)?;
    let negated_factors = |negated| {
        let [product] = cx.operands_of(Fneg, negated)?;
        cx.one_use(negated).and_then(|()| sole_factors(cx, product))
    };
    if let Some([x, y]) = cx.attempt(|| negated_factors(left)) {
        return cx.replace(move |b| {
            let [x, z] = [x, right].map(|it| negate(b, it));
            b.op(Fma, r, &[x, y, z])
        });
    }
    let [x, y] = negated_factors(right)?;
    cx.replace(move |b| b.op(Fma, r, &[x, y, left]))
}

fn difference_with_widened_product(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = fusible(cx)?;
    let widen = move |b: &mut Editor, x| b.op(Fpext, b.ty(r), &[x]);
    let narrow_factors = |widened| {
        let [product] = cx.operands_of(Fpext, widened)?;
        cx.one_use(widened).and_then(|()| factors(cx, product))
    };
    if let Some(factors) = cx.attempt(|| narrow_factors(left)) {
        return cx.replace(move |b| {
            let ([x, y], z) = (factors.map(|it| widen(b, it)), negate(b, right));
            b.op(Fma, r, &[x, y, z])
        });
    }
    let [x, y] = narrow_factors(right)?;
    cx.replace(move |b| {
        let x = widen(b, x);
        let (x, y) = (negate(b, x), widen(b, y));
        b.op(Fma, r, &[x, y, left])
    })
}

fn widening_is_free(cx: &Matcher) -> Option<Rewrite> {
    cx.finds(None, "a target on which a G_FMA widens its operands for free")
}
