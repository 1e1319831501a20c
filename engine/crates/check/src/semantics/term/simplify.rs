//! Identities that keep terms small, so that most steps are settled without a solver.

use gisel_mir::num::Int;
use smallvec::SmallVec;

use super::{Op, Term};
use crate::semantics::float::{self, FloatFn};

/// A simpler term for an operation whose operands are not all constant.
pub fn simplify<'t>(op: &Op, args: &[Term<'t>], width: u32) -> Option<Term<'t>> {
    match (op, args) {
        (Op::Not, &[a]) => negation_of(a),
        (&Op::Extract(offset), &[a]) => extract(a, offset, width),
        (Op::Sext, &[a]) if a.op() == Op::Sext => Some(a.args()[0].extend(width, true)),
        (Op::Concat, &[low, high]) => {
            let ((whole, start), (other, next)) = (as_slice(low), as_slice(high));
            (whole == other && start + low.width() == next).then(|| whole.extract(start, width))
        }
        (Op::Float(FloatFn::Convert), &[a]) => float::without_detour(a, width),
        (Op::Ite, &[condition, yes, no]) => choose(condition, yes, no),
        (_, &[a, b]) if op.commutes() => binary(op, a, b).or_else(|| binary(op, b, a)),
        (_, &[a, b]) => binary(op, a, b),
        _ => None,
    }
}

fn binary<'t>(op: &Op, a: Term<'t>, b: Term<'t>) -> Option<Term<'t>> {
    let terms = a.terms;
    Some(match op {
        Op::And | Op::Or if a == b => a,
        Op::Xor | Op::Sub if a == b => a.like(0),
        Op::Eq | Op::Ult if a == b => terms.truth(*op == Op::Eq),
        Op::And if negation_of(a) == Some(b) => a.like(0),
        Op::Or | Op::Xor if negation_of(a) == Some(b) => a.like(-1),
        Op::And | Op::Mul if b.is_never() => b,
        Op::Or if b.is_always() => b,
        Op::And if b.is_always() => a,
        Op::Xor if b.is_always() => !a,
        Op::Or | Op::Xor | Op::Add if b.is_never() => a,
        Op::Urem | Op::Shl | Op::Lshr | Op::Ashr if a.is_never() => a,
        Op::Udiv if a.is_never() => b.is_zero().extend(a.width(), true),
        Op::Ult if b.is_never() => terms.truth(false),
        Op::Eq if a.width() == 1 => !(a ^ b),
        Op::Eq if a.op() == Op::Ite && b.as_int().is_some() => return compare_choice(a, b),
        Op::Eq => return compare_sums(a, b),
        Op::Sub => a + terms.constant(-b.as_int()?),
        Op::Add => {
            let (added, (base, offset)) = (b.as_int()?, a.split_offset());
            base.filter(|&base| base != a)? + terms.constant(offset + added)
        }
        Op::Mul if b.is_always() => -a,
        Op::Mul => a << b.like(b.as_int()?.exact_log2()?.into()),
        Op::Udiv => a >> b.like(b.as_int()?.exact_log2()?.into()),
        Op::Shl | Op::Lshr | Op::Ashr => shift(op, a, b.as_int()?.at_most(a.width())),
        _ => return None,
    })
}

/// Turns a test of which constant was chosen into the condition that chose it.
fn compare_choice<'t>(choice: Term<'t>, constant: Term<'t>) -> Option<Term<'t>> {
    let &[condition, yes, no] = &choice.args()[..] else { return None };
    let is_settled = yes.as_int().is_some() && no.as_int().is_some();
    is_settled.then(|| condition.pick(yes.equals(constant), no.equals(constant)))
}

/// Settles an equation between two polynomials, if all but their constants cancel.
/// Regrouping sums and products is easy here, and hard for a SAT solver.
fn compare_sums<'t>(a: Term<'t>, b: Term<'t>) -> Option<Term<'t>> {
    const MOST_PARTS: usize = 96;
    type Factors<'t> = SmallVec<[Term<'t>; 3]>;
    let width = a.width();
    if !matches!(a.op(), Op::Add | Op::Sub | Op::Mul | Op::Shl) {
        return None;
    }
    // Each is a product: of factors that may yet come apart, of others, and of a number.
    let product = |open, times| (Factors::from_elem(open, 1), Factors::new(), times);
    let mut waiting = vec![product(a, Int::one(width)), product(b, Int::all_ones(width))];
    let mut sums = Vec::<(Factors, Int)>::new();
    for _ in 0..MOST_PARTS {
        let Some((mut open, mut atoms, times)) = waiting.pop() else {
            let mut left = sums.iter().filter(|(_, times)| !times.is_zero());
            let is_constant = left.clone().all(|(atoms, _)| atoms.is_empty());
            return is_constant.then(|| a.terms.truth(left.next().is_none()));
        };
        let Some(term) = open.pop() else {
            atoms.sort_unstable();
            match sums.iter_mut().find(|sum| sum.0 == atoms) {
                Some(sum) => sum.1 = &sum.1 + times,
                None => sums.push((atoms, times)),
            }
            continue;
        };
        let with = |more: &[Term<'t>], times: Int| {
            (open.iter().chain(more).copied().collect(), atoms.clone(), times)
        };
        match (term.op(), &term.args()[..]) {
            (Op::Const(value), _) => waiting.push(with(&[], value * times)),
            (Op::Add, &[x, y]) => waiting.extend([with(&[x], times.clone()), with(&[y], times)]),
            (Op::Sub, &[x, y]) => waiting.extend([with(&[y], -&times), with(&[x], times)]),
            (Op::Not, &[x]) => waiting.extend([with(&[], -&times), with(&[x], -times)]),
            (Op::Mul, &[x, y]) => waiting.push(with(&[x, y], times)),
            (Op::Shl, &[x, by]) if x != x.like(1) => {
                waiting.push(with(&[x, x.like(1) << by], times))
            }
            _ if let Some((x, factor)) = as_multiple(term) => {
                waiting.push(with(&[x], times * factor))
            }
            _ => {
                atoms.push(term);
                waiting.push((open, atoms, times));
            }
        }
    }
    None
}

/// A shift left by a constant.
fn as_multiple(term: Term<'_>) -> Option<(Term<'_>, Int)> {
    match (term.op(), &term.args()[..]) {
        (Op::Concat, &[low, high]) if low.is_never() => {
            let (whole, offset) = as_slice(high);
            let is_shift = offset == 0 && whole.width() == term.width();
            is_shift.then(|| (whole, Int::one_bit(term.width(), low.width())))
        }
        _ => None,
    }
}

fn shift<'t>(op: &Op, a: Term<'t>, amount: u32) -> Term<'t> {
    let width = a.width();
    match op {
        _ if amount == 0 => a,
        Op::Ashr if amount == width => a.sign().extend(width, true),
        _ if amount == width => a.like(0),
        Op::Shl => a.terms.int(amount, 0).concat(a.extract(0, width - amount)),
        _ => a.extract(amount, width - amount).extend(width, *op == Op::Ashr),
    }
}

fn choose<'t>(condition: Term<'t>, yes: Term<'t>, no: Term<'t>) -> Option<Term<'t>> {
    if condition.is_always() || yes == no {
        Some(yes)
    } else if condition.is_never() {
        Some(no)
    } else if yes.width() == 1 && yes.as_int().is_some() {
        Some(if yes.is_always() { condition | no } else { !condition & no })
    } else if yes.width() == 1 && no.as_int().is_some() {
        Some(if no.is_always() { !condition | yes } else { condition & yes })
    } else {
        let inner = |arm: Term<'t>| {
            Some(arm.args()).filter(|args| arm.op() == Op::Ite && args[0] == condition)
        };
        match (negation_of(condition), inner(yes), inner(no)) {
            (Some(opposite), ..) => Some(opposite.pick(no, yes)),
            (_, Some(args), _) => Some(condition.pick(args[1], no)),
            (.., Some(args)) => Some(condition.pick(yes, args[2])),
            _ => None,
        }
    }
}

/// Descends to the smallest part of `whole` that holds the wanted bits.
fn extract(whole: Term<'_>, mut offset: u32, width: u32) -> Option<Term<'_>> {
    let mut part = whole;
    while part.width() != width {
        match (part.op(), &part.args()[..]) {
            (Op::Extract(start), &[inner]) => (part, offset) = (inner, offset + start),
            (Op::Concat | Op::Sext, &[low, ..]) if offset + width <= low.width() => part = low,
            (Op::Concat, &[low, high]) if offset >= low.width() => {
                (part, offset) = (high, offset - low.width());
            }
            (Op::Concat, &[low, high]) if offset == 0 && high.args().is_empty() => {
                return Some(low.concat(high.extract(0, width - low.width())));
            }
            (Op::Sext, &[low]) if offset == 0 => return Some(low.extend(width, true)),
            _ => return (part != whole).then(|| part.extract(offset, width)),
        }
    }
    Some(part)
}

fn as_slice(term: Term<'_>) -> (Term<'_>, u32) {
    match term.op() {
        Op::Extract(offset) => (term.args()[0], offset),
        _ => (term, 0),
    }
}

fn negation_of(term: Term<'_>) -> Option<Term<'_>> {
    (term.op() == Op::Not).then(|| term.args()[0])
}
