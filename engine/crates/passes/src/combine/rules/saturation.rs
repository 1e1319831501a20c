//! Clamps that are followed by a truncate.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("saturation.td"),
    guards: hooks![caps_at_narrow_maximum],
    rewrites: hooks![trunc_ssats, trunc_ssatu],
};

/// The narrow width, if the target has this saturating truncate for the root's types.
fn narrow_bits(cx: &Matcher, opcode: Opcode) -> Option<u32> {
    let types = cx.regs::<2>().map(|reg| cx.ty(reg));
    cx.legal(opcode, &types).and(Some(types[0].element_bits())).filter(|&bits| bits < 64)
}

/// `x`, where `reg` is `opcode(x, bound)`.
fn bounded(cx: &Matcher, reg: Reg, (opcode, bound): (Opcode, i64)) -> Option<Reg> {
    let [a, b] = cx.operands_of(opcode, reg)?;
    cx.either_order(a, b, |x, c| cx.is_number(c, bound).and(Some(x)))
}

/// Each clamp is an outer and an inner bound.
fn saturate(cx: &Matcher, opcode: Opcode, clamps: &[[(Opcode, i64); 2]]) -> Option<Rewrite> {
    let [r, clamped] = cx.regs();
    let inside =
        |&[outer, inner]: &[_; 2]| cx.attempt(|| bounded(cx, bounded(cx, clamped, outer)?, inner));
    let x = clamps.iter().find_map(inside)?;
    cx.replace(move |b| b.op(opcode, r, &[x]))
}

fn trunc_ssats(cx: &Matcher) -> Option<Rewrite> {
    cx.def_among(&[Smin, Smax], cx.inst().reg(1))?;
    let half = 1 << (narrow_bits(cx, TruncSsatS)? - 1);
    let (floor, ceiling) = ((Smax, -half), (Smin, half - 1));
    saturate(cx, TruncSsatS, &[[ceiling, floor], [floor, ceiling]])
}

fn trunc_ssatu(cx: &Matcher) -> Option<Rewrite> {
    cx.def_among(&[Smin, Smax, Umin], cx.inst().reg(1))?;
    let most = i64::MAX >> (63 - narrow_bits(cx, TruncSsatU)?);
    let (floor, ceiling) = ((Smax, 0), (Smin, most));
    saturate(cx, TruncSsatU, &[[ceiling, floor], [floor, ceiling], [(Umin, most), floor]])
}

fn caps_at_narrow_maximum(cx: &Matcher) -> Option<()> {
    let [x, cap] = cx.named(["x", "cap"]);
    cx.is_number(cap, i64::MAX >> (63 - narrow_bits(cx, TruncUsatU)?))?;
    cx.needs(cx.def_inst(x).is_none_or(|def| def.opcode != Smax), "no G_SMAX under the cap")
}
