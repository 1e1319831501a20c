//! Shifts.

use super::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("shifts.td"),
    guards: &[],
    rewrites: hooks![
        shifts_too_big,
        shift_immed_chain,
        shift_of_shifted_logic_chain,
        commute_shift,
        reduce_shl_of_extend,
        shl_ashr_to_sext_inreg,
        trunc_shift,
        lshr_of_trunc_of_lshr,
    ],
};

fn shifts_too_big(cx: &Matcher) -> Option<Rewrite> {
    let [r, x, amount] = cx.regs();
    let (width, amounts) = (cx.ty(r).element_bits(), cx.constant_lanes(amount)?);
    let known = cx.values().known_bits(x);
    // The bits that already look like what the shift brings in, and what that is.
    let (settled, filler) = match cx.inst().opcode {
        Shl => (known.zero.trailing_ones(), 0),
        Ashr if known.is_negative() => (known.one.leading_ones(), -1),
        _ => (known.zero.leading_ones(), 0),
    };
    let drops_the_rest = |amount: &Int| amount.at_most(width) >= width - settled;
    cx.needs(amounts.iter().all(drops_the_rest), "a shift past every unknown bit")?;
    // As in LLVM, the last lane speaks for all of them.
    if amounts.last()?.at_most(width) == width {
        return cx.replace(move |b| b.undef(r));
    }
    cx.replace(move |b| b.iconst(r, filler))
}

fn shift_immed_chain(cx: &Matcher) -> Option<Rewrite> {
    let ([r, inner, amount], opcode) = (cx.regs(), cx.inst().opcode);
    let [x, inner_amount] = cx.operands_of(opcode, inner)?;
    let (second, first) = (cx.constant(amount)?, cx.constant(inner_amount)?);
    let width = cx.ty(r).element_bits();
    let total = (&first + second.zext(first.width())).at_most(width);
    cx.needs(opcode != Ushlsat || total < width, "a total below the width")?;
    if total == width && matches!(opcode, Shl | Lshr) {
        return cx.replace(move |b| b.iconst(r, 0));
    }
    cx.edit(move |b, root| {
        let total = b.iconst(b.ty(amount), total.min(width - 1).into());
        b.change(root, |shift| {
            shift.set_reg(1, x);
            shift.set_reg(2, total);
        });
    })
}

fn shift_of_shifted_logic_chain(cx: &Matcher) -> Option<Rewrite> {
    let ([r, joined, amount], shift) = (cx.regs(), cx.inst().opcode);
    let logic = cx.def_among(&[And, Or, Xor], joined)?;
    cx.one_use(joined)?;
    let second = cx.constant(amount)?;
    cx.needs(!second.is_zero(), "an amount other than zero")?;
    let (shifted, x, first, y) = cx.either_order(logic.reg(1), logic.reg(2), |shifted, y| {
        let [x, first] = cx.operands_of(shift, shifted)?;
        cx.one_use(shifted)?;
        Some((shifted, x, cx.constant(first)?, y))
    })?;
    let (ty, logic) = (cx.ty(r), logic.opcode);
    let total = second
        .to_u64()
        .zip(first.to_i64())
        .map(|(second, first)| second.wrapping_add_signed(first));
    let total =
        cx.finds(total.filter(|&it| it < ty.element_bits().into()), "a total below the width")?;
    let [old_shift, old_logic] = [cx.def(shifted)?, cx.def(joined)?];
    cx.replace(move |b| {
        let total = b.iconst(b.ty(amount), total as i64);
        let x = b.op(shift, ty, &[x, total]);
        // It goes first, so that CSE cannot take it for the shift of y.
        b.erase(old_shift);
        let y = b.op(shift, ty, &[y, amount]);
        b.op(logic, r, &[x, y]);
        b.erase(old_logic);
    })
}

fn commute_shift(cx: &Matcher) -> Option<Rewrite> {
    let [r, joined, amount] = cx.regs();
    let inner = cx.def_among(&[Add, Or], joined)?;
    let ([_, x, c], opcode) = (inner.regs(), inner.opcode);
    cx.one_use(joined)?;
    cx.direct_constant_or_splat(c)?;
    cx.direct_constant_or_splat(amount)?;
    cx.replace(move |b| {
        let shifted = [x, c].map(|it| b.shl(b.ty(r), it, amount));
        b.op(opcode, r, &shifted)
    })
}

fn reduce_shl_of_extend(cx: &Matcher) -> Option<Rewrite> {
    cx.finds(None, "a target that gains by extending after a shift")
}

fn shl_ashr_to_sext_inreg(cx: &Matcher) -> Option<Rewrite> {
    let [r, raised, down] = cx.regs();
    let [x, up] = cx.operands_of(Shl, raised)?;
    let (amount, width) = (cx.small_constant_or_splat(up)?, i64::from(cx.ty(r).element_bits()));
    cx.needs(amount == cx.small_constant_or_splat(down)?, "equal amounts")?;
    cx.needs((1..width).contains(&amount), "an amount above zero and below the width")?;
    cx.replace(move |b| b.op_imm(SextInreg, r, x, width - amount))
}

fn trunc_shift(cx: &Matcher) -> Option<Rewrite> {
    let [r, shifted] = cx.regs();
    let shift = &cx[cx.origin_among(&[Shl, Lshr, Ashr], shifted)?];
    let ([_, x, amount], opcode) = (shift.regs(), shift.opcode);
    cx.one_use(shifted)?;
    let (kept, bits) = (cx.ty(r), cx.ty(r).element_bits());
    let (narrow, furthest) = if opcode == Shl {
        (kept, bits - 1)
    } else {
        cx.needs(cx.ty(x).element_bits() > 32 && bits < 32, "32 bits between the two widths")?;
        cx.needs(cx.users(r).all(|user| cx[user].opcode != Store), "a result that is not stored")?;
        (kept.with_element_bits(32), 32 - bits)
    };
    let most = cx.values().known_bits(amount).max().at_most(furthest + 1);
    cx.needs(most <= furthest, "an amount known to fit the narrower shift")?;
    cx.replace(move |b| {
        let x = b.trunc(narrow, x);
        let shifted = b.op(opcode, narrow, &[x, amount]);
        if narrow == kept {
            b.replace_reg(r, shifted);
        } else {
            b.trunc(r, shifted);
        }
    })
}

fn lshr_of_trunc_of_lshr(cx: &Matcher) -> Option<Rewrite> {
    let [r, narrow, wide, x, a, b] = cx.named(["r", "narrow", "wide", "x", "a", "b"]);
    let (second, first) = (cx.direct_constant_or_splat(b)?, cx.direct_constant_or_splat(a)?);
    let (ty, width, kept) = (cx.ty(wide), cx.ty(wide).element_bits(), cx.ty(r).element_bits());
    let (first, second) = (first.at_most(width), second.at_most(width));
    cx.needs(first + second < width, "a total below the width")?;
    // Unless the truncate dropped only the zeros that came in, it has to be done by a mask.
    let needs_mask = first + kept != width;
    if needs_mask {
        cx.one_use(narrow)?;
        cx.one_use(wide)?;
        cx.needs(second <= kept, "a second shift within the narrow width")?;
    }
    cx.replace(move |b| {
        let total = b.iconst(b.ty(a), (first + second).into());
        let shifted = b.lshr(ty, x, total);
        let masked = if needs_mask { b.zext_in_reg(ty, shifted, kept - second) } else { shifted };
        b.trunc(r, masked)
    })
}
