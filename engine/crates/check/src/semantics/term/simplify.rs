//! Identities that keep terms small, so that most steps are settled without a solver.

use gisel_mir::num::Int;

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

/// Settles an equation between two sums of multiples, if all but their constants cancel.
/// Regrouping a sum is easy here, and hard for a SAT solver.
fn compare_sums<'t>(a: Term<'t>, b: Term<'t>) -> Option<Term<'t>> {
    const MOST_PARTS: usize = 48;
    let width = a.width();
    if !matches!(a.op(), Op::Add | Op::Sub | Op::Mul) {
        return None;
    }
    let mut waiting = vec![(a, Int::one(width)), (b, Int::all_ones(width))];
    let (mut atoms, mut constant) = (Vec::<(Term, Int)>::new(), Int::zero(width));
    for _ in 0..MOST_PARTS {
        let Some((term, times)) = waiting.pop() else {
            let cancels = atoms.iter().all(|(_, times)| times.is_zero());
            return cancels.then(|| a.terms.truth(constant.is_zero()));
        };
        match (term.op(), &term.args()[..]) {
            (Op::Const(value), _) => constant = constant + value * times,
            (Op::Add, &[x, y]) => waiting.extend([(x, times.clone()), (y, times)]),
            (Op::Sub, &[x, y]) => waiting.extend([(y, -&times), (x, times)]),
            (Op::Not, &[x]) => waiting.extend([(x.like(-1), times.clone()), (x, -times)]),
            _ if let Some((x, factor)) = as_multiple(term) => waiting.push((x, times * factor)),
            _ => match atoms.iter_mut().find(|atom| atom.0 == term) {
                Some(atom) => atom.1 = &atom.1 + times,
                None => atoms.push((term, times)),
            },
        }
    }
    None
}

/// A product with a constant, or a shift left by one.
fn as_multiple(term: Term<'_>) -> Option<(Term<'_>, Int)> {
    match (term.op(), &term.args()[..]) {
        (Op::Mul, &[a, b]) => {
            b.as_int().map(|factor| (a, factor)).or_else(|| Some((b, a.as_int()?)))
        }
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
