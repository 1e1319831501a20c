//! Bit-field extracts, and sign extension in place.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("bitfields.td"),
    guards: &[],
    rewrites: hooks![
        bitfield_extract_from_sext_inreg,
        bitfield_extract_from_and,
        bitfield_extract_from_shr,
        bitfield_extract_from_shr_and,
        redundant_sext_inreg,
        sext_inreg_to_zext_inreg,
        sext_inreg_of_sext_inreg,
    ],
};

/// The width of the root, if the target can extract a field at that width.
fn extractable(cx: &Matcher, extract: Opcode) -> Option<i64> {
    let ty = cx.ty(cx.inst().result());
    cx.legal_or_custom(extract, &[ty, ty]).and(Some(ty.element_bits().into()))
}

fn field(cx: &Matcher, extract: Opcode, x: Reg, position: i64, width: i64) -> Option<Rewrite> {
    let r = cx.inst().result();
    cx.replace(move |b| {
        let width = b.iconst(b.ty(r), width);
        let position = b.iconst(b.ty(r), position);
        b.op(extract, r, &[x, position, width])
    })
}

fn bitfield_extract_from_sext_inreg(cx: &Matcher) -> Option<Rewrite> {
    let ([r, shifted], width) = (cx.regs(), cx.inst().imm(2)?);
    let [_, x, amount] = cx.def_among(&[Ashr, Lshr], shifted)?.regs();
    cx.one_use(shifted)?;
    let (position, size) = (cx.small_constant(amount)?, extractable(cx, Sbfx)?);
    cx.needs((0..=size - width).contains(&position), "a field within the register")?;
    cx.replace(move |b| {
        let position = b.iconst(b.ty(r), position);
        let width = b.iconst(b.ty(r), width);
        b.op(Sbfx, r, &[x, position, width])
    })
}

fn bitfield_extract_from_and(cx: &Matcher) -> Option<Rewrite> {
    let [shifted, x, n, mask] = cx.named(["shifted", "x", "n", "mask"]);
    let size = extractable(cx, Ubfx)?;
    cx.def_among(&[Lshr], shifted)?;
    cx.one_use(shifted)?;
    let (position, mask) = (cx.small_constant(n)?, cx.small_constant(mask)?);
    cx.needs(mask & mask.wrapping_add(1) == 0, "a mask of the lowest bits")?;
    cx.needs((0..size).contains(&position), "a shift below the width")?;
    field(cx, Ubfx, x, position, size.min(mask.trailing_ones().into()))
}

fn bitfield_extract_from_shr(cx: &Matcher) -> Option<Rewrite> {
    let [_, shifted, amount] = cx.regs();
    let extract = if cx.inst().opcode == Ashr { Sbfx } else { Ubfx };
    let [x, inner_amount] = cx.operands_of(Shl, shifted)?;
    cx.one_use(shifted)?;
    let (up, down) = (cx.small_constant(inner_amount)?, cx.small_constant(amount)?);
    let size = extractable(cx, extract)?;
    cx.needs(0 <= up && up <= down && down < size, "a right shift at least as far as the left")?;
    cx.needs(extract == Ubfx || up != down, "more than a sign extension in place")?;
    field(cx, extract, x, down - up, size - down)
}

fn bitfield_extract_from_shr_and(cx: &Matcher) -> Option<Rewrite> {
    let [r, masked, amount] = cx.regs();
    let [left, right] = cx.operands_of(And, masked)?;
    cx.one_use(masked)?;
    let (x, mask) = cx.either_order(left, right, |x, mask| Some((x, cx.small_constant(mask)?)))?;
    let (position, size) = (cx.small_constant(amount)?, extractable(cx, Ubfx)?);
    cx.needs((0..size).contains(&position), "a shift below the width")?;
    if mask >> position == 0 {
        return cx.replace(move |b| b.iconst(r, 0));
    }
    let kept = Int::signed(size as u32, mask.into()) | Int::low_bits(size as u32, position as u32);
    cx.needs(kept.is_mask(), "a mask with no holes")?;
    let end = i64::from(kept.trailing_ones());
    cx.needs(cx.inst().opcode == Lshr || end < size, "a mask that clears the sign bit")?;
    field(cx, Ubfx, x, position, end - position)
}

fn redundant_sext_inreg(cx: &Matcher) -> Option<Rewrite> {
    let ([_, x], bits) = (cx.regs(), cx.inst().imm(2)?);
    let made = i64::from(cx.ty(x).element_bits()) - bits + 1;
    cx.needs(i64::from(cx.values().sign_bits(x)) >= made, "enough known sign bits")?;
    cx.replace_with(x)
}

fn sext_inreg_to_zext_inreg(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x], bits) = (cx.regs(), u32::try_from(cx.inst().imm(2)?).ok()?);
    let sign = bits.checked_sub(1)?;
    cx.needs(cx.values().known_bits(x).zero.bit(sign), "a sign bit that is known to be zero")?;
    cx.replace(move |b| b.zext_in_reg(r, x, bits))
}

fn sext_inreg_of_sext_inreg(cx: &Matcher) -> Option<Rewrite> {
    let ([r, inner], outer_bits) = (cx.regs(), cx.inst().imm(2)?);
    let first = &cx[cx.origin_def(inner)?];
    let [inner, x] = first.regs();
    if outer_bits >= first.imm(2)? {
        return cx.replace_with(inner);
    }
    cx.replace(move |b| b.op_imm(SextInreg, r, x, outer_bits))
}
