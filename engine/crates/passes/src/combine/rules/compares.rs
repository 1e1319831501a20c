//! Comparisons, and logic on them.

use gisel_mir::analysis::KnownBits;

use super::prelude::*;
use super::range::Range;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("compares.td"),
    guards: &[],
    rewrites: hooks![
        canonicalize_icmp,
        canonicalize_fcmp,
        icmp_to_true_false_known_bits,
        icmp_to_lhs_known_bits,
        redundant_binop_in_equality,
        not_cmp_fold,
        merge_comparisons,
    ],
};

fn parts(compare: &Inst) -> Option<(Predicate, Reg, Reg)> {
    Some((compare.predicate()?, compare.reg(2), compare.reg(3)))
}

fn decided(cx: &Matcher, holds: bool) -> Option<Rewrite> {
    let r = cx.inst().result();
    let value = cx.boolean(cx.ty(r), holds);
    cx.replace(move |b| b.iconst(r, value))
}

fn canonicalize_icmp(cx: &Matcher) -> Option<Rewrite> {
    canonicalize(cx, Flags::NONE, |reg| cx.f.constant(reg), |it, a, b| it.holds_for_ints(&a, &b))
}

fn canonicalize_fcmp(cx: &Matcher) -> Option<Rewrite> {
    canonicalize(cx, cx.inst().flags, |reg| cx.float(reg), Predicate::holds_for_floats)
}

fn canonicalize<T>(
    cx: &Matcher,
    flags: Flags,
    value: impl Fn(Reg) -> Option<T>,
    holds: fn(Predicate, T, T) -> bool,
) -> Option<Rewrite> {
    let (r, (predicate, x, y)) = (cx.inst().result(), parts(cx.inst())?);
    let is_constant = |reg| match cx.origin_def(reg).map(|def| &cx[def]) {
        Some(vector) if matches!(vector.opcode, BuildVector | SplatVector) => {
            vector.sources().all(|lane| value(lane).is_some())
        }
        _ => value(reg).is_some(),
    };
    cx.needs(is_constant(x), "a constant on the left")?;
    if !is_constant(y) {
        return cx.replace(move |b| b.compare_with(predicate.swapped(), r.into(), [y, x], flags));
    }
    let (x, y) = cx.finds(value(x).zip(value(y)), "two scalar constants")?;
    decided(cx, holds(predicate, x, y))
}

fn icmp_to_true_false_known_bits(cx: &Matcher) -> Option<Rewrite> {
    let (predicate, x, y) = parts(cx.inst())?;
    let right = cx.values().known_bits(y);
    cx.needs(!right.is_unknown(), "a known bit on the right")?;
    let left = cx.values().known_bits(x);
    decided(cx, cx.finds(outcome(predicate, &left, &right), "known bits that decide it")?)
}

fn outcome(predicate: Predicate, a: &KnownBits, b: &KnownBits) -> Option<bool> {
    if predicate.is_equality() {
        let differ = !((&a.one & &b.zero) | (&a.zero & &b.one)).is_zero();
        let is_known = differ || (a.constant().is_some() && b.constant().is_some());
        return is_known.then_some(differ == (predicate == Predicate::Ne));
    }
    let ((a_least, a_most), (b_least, b_most)) =
        (a.bounds(predicate.is_signed()), b.bounds(predicate.is_signed()));
    let answer = predicate.holds_for_ints(&a_least, &b_most);
    (answer == predicate.holds_for_ints(&a_most, &b_least)).then_some(answer)
}

fn icmp_to_lhs_known_bits(cx: &Matcher) -> Option<Rewrite> {
    let (r, (predicate, x, c)) = (cx.inst().result(), parts(cx.inst())?);
    cx.needs(predicate.is_equality(), "an equality")?;
    cx.scalar(r)?;
    let asks_for_one = cx.direct_constant(c)?.to_i64() == Some((predicate == Predicate::Eq).into());
    cx.needs(asks_for_one, "the form x == 1 or x != 0")?;
    let known = cx.values().known_bits(x);
    cx.needs(known.min().is_zero() && known.max().is_one(), "a value known to be 0 or 1")?;
    cx.scalar(x)?;
    cx.replace(move |b| b.resize(Zext, r, x))
}

fn redundant_binop_in_equality(cx: &Matcher) -> Option<Rewrite> {
    let (r, (predicate, left, right)) = (cx.inst().result(), parts(cx.inst())?);
    cx.needs(predicate.is_equality(), "an equality")?;
    // The first side that has a fitting opcode decides, whether or not its terms cancel.
    let beside = |opcodes: &[Opcode]| {
        cx.either_order(left, right, |x, other| Some((x, cx.def_among(opcodes, other)?)))
    };
    let (x, operation) = beside(&[Sub]).or_else(|| beside(&[Add, Xor]))?;
    let rest = match operation.regs() {
        [_, first, rest] if first == x => Some(rest),
        [_, rest, second] => (second == x && operation.opcode != Sub).then_some(rest),
    };
    let rest = cx.finds(rest, "a term that is on both sides")?;
    cx.replace(move |b| {
        let zero = b.iconst(b.ty(rest), 0);
        b.compare(predicate, r, rest, zero)
    })
}

fn not_cmp_fold(cx: &Matcher) -> Option<Rewrite> {
    let [r, tree, c] = cx.regs();
    let (ty, value) = (cx.ty(r), cx.small_constant_or_splat(c)?);
    let is_true = value == cx.boolean(ty, true) || (ty.element_bits() == 1 && value == -1);
    cx.needs(is_true, "an xor with true")?;
    let (mut pending, mut negated) = (std::collections::VecDeque::from([tree]), Vec::new());
    while let Some(reg) = pending.pop_front() {
        let def = cx.def_among(&[Icmp, Fcmp, And, Or], reg)?;
        cx.one_use(reg)?;
        cx.needs(
            reg != r && negated.len() < limits::SEARCHED_OPERATIONS,
            "a tree that is not too big to search",
        )?;
        if matches!(def.opcode, And | Or) {
            pending.extend(def.sources());
        }
        negated.push(cx.def(reg)?);
    }
    let has = |opcode| negated.iter().any(|&inst| cx[inst].opcode == opcode);
    cx.needs(!(has(Icmp) && has(Fcmp)), "comparisons of one kind")?;
    cx.replace(move |b| {
        for inst in negated {
            b.change(inst, |inst| match inst.predicate() {
                Some(predicate) => inst.operands[1] = Operand::Pred(predicate.inverse()),
                None => inst.opcode = if inst.opcode == And { Or } else { And },
            });
        }
        b.replace_reg(r, tree);
    })
}

fn merge_comparisons(cx: &Matcher) -> Option<Rewrite> {
    let [_, left, right] = cx.regs();
    let first = &cx[cx.origin_among(&[Icmp, Fcmp], left)?];
    let second = &cx[cx.origin_among(&[first.opcode], right)?];
    cx.one_use(first.result())?;
    cx.one_use(second.result())?;
    if first.opcode == Icmp {
        merge_ranges(cx, first, second)
    } else {
        merge_outcomes(cx, first, second)
    }
}

fn merge_ranges(cx: &Matcher, first: &Inst, second: &Inst) -> Option<Rewrite> {
    let (r, flags, is_and) = (cx.inst().result(), cx.inst().flags, cx.inst().opcode == And);
    // An and is the complement of an or of complements.
    let flipped = |range: Range| if is_and { range.complement() } else { range };
    let tested = |compare: &Inst| {
        let (predicate, x, c) = parts(compare)?;
        let range = flipped(Range::satisfying(predicate, &cx.constant(c)?));
        let sum = cx.origin_with(Add, x).filter(|_| first.reg(2) != second.reg(2));
        Some(match sum.and_then(|sum| Some((sum, cx.f.constant(cx[sum].reg(2))?))) {
            Some((sum, offset)) => (cx[sum].reg(1), range.before_adding(&offset)),
            None => (x, range),
        })
    };
    let ((x, a), (y, b)) = (tested(first)?, tested(second)?);
    cx.same(x, y)?;
    let ty = cx.scalar(x)?;
    let merged = a.union(&b).map(|range| (range, None));
    let merged = merged.or_else(|| a.twin_but_for_a_bit(&b).map(|(range, bit)| (range, Some(bit))));
    let (range, bit) = cx.finds(merged, "ranges that one test can cover")?;
    let (predicate, offset, c) = flipped(range).as_comparison();
    cx.replace(move |b| {
        let mut x = x;
        if let Some(bit) = bit {
            let mask = b.int(ty, !bit);
            x = b.and(ty, x, mask);
        }
        if !offset.is_zero() {
            let offset = b.int(ty, offset);
            x = b.op_with(Add, ty, &[x, offset], flags);
        }
        let c = b.int(ty, c);
        let merged = b.compare(predicate, b.ty(r), x, c);
        b.copy(r, merged)
    })
}

fn merge_outcomes(cx: &Matcher, first: &Inst, second: &Inst) -> Option<Rewrite> {
    let (r, (p, x, y), (q, u, v)) = (cx.inst().result(), parts(first)?, parts(second)?);
    cx.one_use(r)?;
    let q = if (x, y) == (v, u) { Some(q.swapped()) } else { ((x, y) == (u, v)).then_some(q) };
    // A float predicate's number is the set of outcomes that it accepts.
    let (p, q) = (p as usize, cx.finds(q, "comparisons of the same two values")? as usize);
    let predicate = *Predicate::ALL.get(if cx.inst().opcode == And { p & q } else { p | q })?;
    let (ty, flags) = (cx.ty(r), first.flags | second.flags);
    let constant = cx.boolean(ty, predicate == Predicate::FTrue);
    cx.replace(move |b| {
        let merged = match predicate {
            Predicate::FFalse | Predicate::FTrue => b.iconst(ty, constant),
            _ => b.compare_with(predicate, ty.into(), [x, y], flags),
        };
        b.copy(r, merged)
    })
}
