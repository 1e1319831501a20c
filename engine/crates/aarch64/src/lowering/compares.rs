//! Comparisons, put in the forms that the machine has.

use gisel_passes::combine::rules::prelude::*;

use crate::immediates;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("compares.td"),
    guards: &[],
    rewrites: hooks![adjust_icmp_imm, swap_icmp_operands, lower_vector_fcmp],
};

fn fits_comparison(cx: &Matcher, bound: &Int) -> bool {
    let magnitude = if cx.release.prefers_signed_bounds() { &bound.abs() } else { bound };
    magnitude.to_u64().is_some_and(immediates::is_arithmetic)
}

/// Whether a comparison with zero is better than one with `bound`, since it may become a `tst`.
fn is_better_with_zero(cx: &Matcher, x: Reg, predicate: Predicate, bound: &Int) -> bool {
    let is_masked = cx.origin_with(And, x).is_some();
    match predicate {
        _ if !cx.release.prefers_signed_bounds() => false,
        Predicate::Slt | Predicate::Sge => bound.is_one() && is_masked,
        Predicate::Sle | Predicate::Sgt => {
            bound.is_all_ones() && (is_masked || cx.use_count(x) == 1)
        }
        _ => false,
    }
}

/// The same test with the bound moved by one, unless that would wrap it.
fn with_neighbour(predicate: Predicate, bound: &Int) -> Option<(Predicate, Int)> {
    use Predicate::*;
    let (other, step) = match predicate {
        Slt => (Sle, -1),
        Sge => (Sgt, -1),
        Ult => (Ule, -1),
        Uge => (Ugt, -1),
        Sle => (Slt, 1),
        Sgt => (Sge, 1),
        Ule => (Ult, 1),
        Ugt => (Uge, 1),
        _ => return None,
    };
    let moved = bound + &Int::signed(bound.width(), step);
    let is_lower = if predicate.is_signed() { Slt } else { Ult }.holds_for_ints(&moved, bound);
    (is_lower == (step < 0)).then_some((other, moved))
}

fn adjust_icmp_imm(cx: &Matcher) -> Option<Rewrite> {
    let ([_, _, x, old], predicate) = (cx.regs(), cx.inst().predicate()?);
    let bound = cx.constant(old)?;
    if !is_better_with_zero(cx, x, predicate, &bound) {
        cx.needs(!fits_comparison(cx, &bound), "a bound that is no arithmetic immediate")?;
    }
    let (predicate, moved) =
        cx.finds(with_neighbour(predicate, &bound), "an order whose bound can move by one")?;
    // LLVM counts the moves for the low word alone, whatever the width.
    let moves = |value: &Int| immediates::moves(value.low_u128() as u64, 32);
    let is_better = fits_comparison(cx, &moved) || moves(&moved) < moves(&bound);
    cx.needs(is_better, "a neighbouring bound that is cheaper")?;
    cx.edit(move |b, root| {
        let new = b.clone_reg(old);
        b.int(new, moved);
        b.change(root, |compare| {
            compare.operands[1] = Operand::Pred(predicate);
            compare.set_reg(3, new);
        });
    })
}

fn swap_icmp_operands(cx: &Matcher) -> Option<Rewrite> {
    let ([_, _, x, y], predicate) = (cx.regs(), cx.inst().predicate()?);
    let is_immediate = cx.f.constant(y).is_some_and(|it| fits_comparison(cx, &it));
    cx.needs(!is_immediate, "a right operand that is no arithmetic immediate")?;
    // An equality takes a negation for free, as `cmn`.
    let unnegated = |reg| match cx.origin_with(Sub, reg).map(|it| cx[it].regs()) {
        Some([_, zero, value])
            if predicate.is_equality() && cx.f.constant(zero).is_some_and(|it| it.is_zero()) =>
        {
            value
        }
        _ => reg,
    };
    let [left, right] = [x, y].map(|reg| foldable_instructions(cx, unnegated(reg)));
    cx.needs(left > right, "more shifting and extending on the left than on the right")?;
    cx.mutate(move |compare| {
        compare.operands[1] = Operand::Pred(predicate.swapped());
        compare.set_reg(2, y);
        compare.set_reg(3, x);
    })
}

/// How many of the instructions that give `reg` a comparison could do itself.
fn foldable_instructions(cx: &Matcher, reg: Reg) -> u32 {
    let number = |reg| cx.f.constant(reg)?.to_u64();
    let extends = |reg| {
        cx.origin_def(reg).is_some_and(|def| match cx[def].opcode {
            And => matches!(number(cx[def].reg(2)), Some(0xff | 0xffff | 0xffff_ffff)),
            opcode => opcode == SextInreg,
        })
    };
    let shift = cx.origin_def(reg).filter(|&def| matches!(cx[def].opcode, Shl | Lshr | Ashr));
    match shift.and_then(|def| Some((cx[def].reg(1), number(cx[def].reg(2))?))) {
        _ if cx.use_count(reg) != 1 => 0,
        Some((value, ..=4)) if extends(value) => 2,
        Some((value, amount)) => u32::from(extends(value) || amount < cx.ty(reg).bits().into()),
        None => u32::from(extends(reg)),
    }
}

fn lower_vector_fcmp(cx: &Matcher) -> Option<Rewrite> {
    use Predicate::*;
    let ([r, _, x, y], predicate) = (cx.regs(), cx.inst().predicate()?);
    let (ty, subtarget) = (cx.fixed_vector(r)?.as_integers(), cx.context.config.subtarget);
    let has_lanes = match cx.ty(x).element_bits() {
        16 => subtarget.has(gisel_mir::feature!("fullfp16")),
        bits => matches!(bits, 32 | 64),
    };
    cx.needs(
        subtarget.has(gisel_mir::feature!("neon")) && has_lanes,
        "lanes that NEON can compare",
    )?;
    cx.needs(ty.bits() == cx.ty(x).bits(), "a result as wide as its operands")?;
    // NEON's comparisons are false for a NaN, so one that is true for it is a negation.
    let is_negated = predicate.accepts(None);
    let tests = match if is_negated { predicate.inverse() } else { predicate } {
        FOeq => vec![(Fcmeq, [x, y])],
        FOgt => vec![(Fcmgt, [x, y])],
        FOge => vec![(Fcmge, [x, y])],
        FOlt => vec![(Fcmgt, [y, x])],
        FOle => vec![(Fcmge, [y, x])],
        FOne => vec![(Fcmgt, [x, y]), (Fcmgt, [y, x])],
        FOrd if cx.splat_bits(y, false).is_some_and(|it| it.is_zero()) => vec![(Fcmeq, [x, x])],
        FOrd => vec![(Fcmge, [x, y]), (Fcmgt, [y, x])],
        _ => return cx.finds(None, "a predicate that depends on its operands"),
    };
    cx.replace(move |b| {
        let tests: Vec<_> = tests.iter().map(|(test, sides)| b.op(*test, ty, sides)).collect();
        let either =
            if let [first, second] = tests[..] { b.or(ty, second, first) } else { tests[0] };
        let ones = is_negated.then(|| b.iconst(b.ty(r), -1));
        let result = ones.map_or(either, |ones| b.xor(b.ty(r), either, ones));
        b.replace_reg(r, result);
    })
}
