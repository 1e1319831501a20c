//! AArch64's own combines after the legalizer.

use gisel_passes::combine::rules::prelude::*;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("postlegalizer.td"),
    guards: &[],
    rewrites: hooks![
        mutate_anyext_to_zext,
        fold_merge_to_zext,
        extractvecelt_pairwise_add,
        mul_const,
        extmultomull,
        subaddmulreassoc,
        combine_mul_cmlt,
        or_to_bsp,
        split_store_zero_128,
    ],
};

fn mutate_anyext_to_zext(cx: &Matcher) -> Option<Rewrite> {
    let [r, x] = cx.regs();
    cx.def_among(&[Icmp, Fcmp], x)?;
    cx.scalar(r)?;
    cx.mutate(|extend| extend.opcode = Zext)
}

fn fold_merge_to_zext(cx: &Matcher) -> Option<Rewrite> {
    let [r, low, high] = cx.regs();
    cx.needs((cx.ty(low), cx.ty(r)) == (ty::S32, ty::S64), "two 32-bit halves")?;
    cx.is_number(high, 0)?;
    cx.mutate(|merge| {
        merge.opcode = Zext;
        merge.operands.truncate(2);
    })
}

fn extractvecelt_pairwise_add(cx: &Matcher) -> Option<Rewrite> {
    let [r, sum, index] = cx.regs();
    let [_, left, right] = cx[cx.origin_among(&[Fadd], sum)?].regs();
    cx.needs(cx.constant(index)?.is_zero(), "the first lane")?;
    cx.needs(matches!(cx.ty(r).bits(), 16 | 32 | 64), "half, float or double")?;
    let (shuffle, vector) = cx.either_order(right, left, |it, other| {
        Some((cx.origin_among(&[ShuffleVector], it)?, other))
    })?;
    cx.same(cx[shuffle].reg(1), vector)?;
    cx.needs(
        cx[shuffle].mask().first() == Some(&1),
        "a shuffle that brings the second lane first",
    )?;
    cx.replace(move |b| {
        let lanes = [0, 1].map(|lane| b.extract_lane(b.ty(r), vector, lane));
        b.op(Fadd, r, &lanes)
    })
}

fn mul_const(cx: &Matcher) -> Option<Rewrite> {
    /// How x * c is made from x and s = x << n.
    #[derive(Clone, Copy, PartialEq)]
    enum Form {
        /// (s + x) << twos
        Above,
        /// s - x
        Below,
        /// x - s
        NegatedBelow,
        /// -(s + x)
        NegatedAbove,
    }
    let [r, x, c] = cx.regs();
    let (ty, c) = (cx.ty(r), cx.constant(c)?);
    let (twos, one) = (c.trailing_zeros(), Int::one(c.width()));
    if twos > 0 {
        // A third instruction is no gain over a multiplication that absorbs a neighbour.
        let absorbs_extend =
            cx.use_count(x) == 1 && cx.def_among(&[Sext, SextInreg, Zext], x).is_some();
        let absorbs_sum = cx.use_count(r) == 1
            && cx.users(r).all(|it| matches!(cx[it].opcode, Add | PtrAdd | Sub));
        cx.needs(
            !absorbs_extend && !absorbs_sum,
            "a product that would not become smull, umull or madd",
        )?;
    }
    let forms = match c.is_negative() {
        false => [(Form::Above, c.ashr(twos) - &one), (Form::Below, &c + &one)],
        true => [(Form::NegatedBelow, &one - &c), (Form::NegatedAbove, -&c - &one)],
    };
    let form = forms.into_iter().find_map(|(form, power)| Some((form, power.exact_log2()?)));
    let form = form.filter(|&(form, _)| form != Form::NegatedAbove || twos == 0);
    let (form, n) = cx.finds(form, "a neighbour of a power of two")?;
    cx.replace(move |b| {
        let n = b.iconst(ty::I64, n.into());
        let shifted = b.shl(ty, x, n);
        let result = match form {
            Form::Above | Form::NegatedAbove => b.add(ty, shifted, x),
            Form::Below => b.sub(ty, shifted, x),
            Form::NegatedBelow => b.sub(ty, x, shifted),
        };
        match (form, twos) {
            (Form::NegatedAbove, _) => b.neg(r, result),
            (_, 0) => b.copy(r, result),
            _ => {
                let twos = b.iconst(ty::I64, twos.into());
                b.shl(r, result, twos)
            }
        }
    })
}

fn extmultomull(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    let (ty, values) = (cx.fixed_vector(r)?, cx.values());
    let half = ty.element_bits() / 2;
    let narrow = |extend, reg| {
        let source = cx[cx.origin_among(&[extend, Anyext], reg)?].reg(1);
        (cx.ty(source).element_bits() <= half).then_some(source)
    };
    let fits = |extend, reg| match extend {
        Zext => values.known_bits(reg).zero.leading_ones() >= half,
        _ => values.sign_bits(reg) > half,
    };
    let both_extended = |extend| Some((extend, narrow(extend, left)?, narrow(extend, right)?));
    let known_to_fit = |extend| match (narrow(extend, left), narrow(extend, right)) {
        (Some(x), _) => fits(extend, right).then_some((extend, x, right)),
        (None, Some(y)) => fits(extend, left).then_some((extend, left, y)),
        // There is no multiplication of 64-bit lanes, so two truncates are worth it.
        _ => (ty == ty::V2S64 && fits(extend, left) && fits(extend, right))
            .then_some((extend, left, right)),
    };
    let kinds = || [Zext, Sext].into_iter();
    let found = kinds().find_map(both_extended).or_else(|| kinds().find_map(known_to_fit));
    let (extend, x, y) = cx.finds(found, "factors that fit in half a lane")?;
    let half = ty.with_element_bits(half);
    cx.replace(move |b| {
        let factors =
            [x, y].map(|it| if b.ty(it) == half { it } else { b.resize(extend, half, it) });
        b.op(if extend == Zext { Umull } else { Smull }, r, &factors)
    })
}

fn subaddmulreassoc(cx: &Matcher) -> Option<Rewrite> {
    let [a, sum, p, q] = cx.named(["a", "sum", "p", "q"]);
    cx.one_use(sum)?;
    cx.needs(cx.f.constant(a).is_none(), "no constant to subtract from")?;
    for product in [p, q] {
        cx.origin_among(&[Mul, Smull, Umull], product)?;
    }
    let (addition, partial) = (cx.origin_def(sum)?, cx.inst().reg(2));
    cx.edit(move |b, root| {
        b.sub(partial, a, p);
        b.change(root, |sub| {
            sub.set_reg(1, partial);
            sub.set_reg(2, q);
        });
        b.erase(addition);
    })
}

fn combine_mul_cmlt(cx: &Matcher) -> Option<Rewrite> {
    let [r, signs, spread] = cx.regs();
    let (ty, half) = (cx.fixed_vector(r)?, cx.ty(r).element_bits() / 2);
    let [_, shifted, ones] = cx[cx.origin_among(&[And], signs)?].regs();
    let [_, x, amount] = cx[cx.origin_among(&[Lshr], shifted)?].regs();
    cx.needs(
        matches!(ty.bits(), 64 | 128) && matches!(half, 8 | 16 | 32),
        "a vector that fills a register",
    )?;
    cx.is_number(amount, i64::from(half) - 1)?;
    cx.is_number(ones, 1 | 1 << half)?;
    cx.is_number(spread, (1 << half) - 1)?;
    let halves = ty.with_lanes(2 * ty.lanes()).with_element_bits(half);
    cx.replace(move |b| {
        let (zero, x) = (b.iconst(halves, 0), b.bitcast(halves, x));
        let is_negative = b.compare(Predicate::Slt, halves, x, zero);
        b.bitcast(r, is_negative)
    })
}

fn or_to_bsp(cx: &Matcher) -> Option<Rewrite> {
    let [r, left, right] = cx.regs();
    cx.fixed_vector(r)?;
    let ([x, mask], [y, other_mask]) = (cx.operands_of(And, left)?, cx.operands_of(And, right)?);
    let lanes = |mask| {
        Some(cx[cx.origin_among(&[BuildVector], mask)?].sources().map(|it| cx.f.constant(it)))
    };
    let are_opposite =
        lanes(mask)?.zip(lanes(other_mask)?).all(|(a, b)| a.is_some() && a == b.map(|b| !b));
    cx.needs(are_opposite, "constant masks that are each other's opposite")?;
    cx.replace(move |b| b.op(Bsp, r, &[mask, x, y]))
}

fn split_store_zero_128(cx: &Matcher) -> Option<Rewrite> {
    let ([value, low], memory) = (cx.regs(), cx.inst().memory.first()?);
    let is_whole = cx.fixed_vector(value)?.bits() == 128 && memory.ty.bits() == 128;
    cx.needs(is_whole && memory.is_simple(), "a plain store of 128 bits")?;
    cx.one_use(value)?;
    cx.needs(cx.constant_or_splat(value)?.is_zero(), "zero in every lane")?;
    let halves = [0, 8].map(|offset| memory.part(offset, ty::I64));
    cx.replace(move |b| {
        let (zero, eight) = (b.iconst(ty::I64, 0), b.iconst(ty::I64, 8));
        let high = b.ptr_add(b.ty(low), low, eight);
        for (address, memory) in [low, high].into_iter().zip(halves) {
            b.store(zero, address, memory);
        }
    })
}
