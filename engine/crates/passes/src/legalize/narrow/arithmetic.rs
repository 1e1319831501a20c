//! Arithmetic on several words, as it is done by hand.

use gisel_mir::edit::{Dst, Editor};
use gisel_mir::mir::ty::{I1, S1};
use gisel_mir::mir::{Opcode::*, Predicate, Reg, Ty};

use crate::legalize::Done::Replaced;
use crate::legalize::parts::{common_part, cover, cut_to, split, split_evenly};
use crate::legalize::{Applied, Root, require, with_constant};

/// The words of a sum or a difference, each taking the carry of the one below.
pub fn sum(e: &mut Editor, root: &Root, word: Ty) -> Vec<Reg> {
    let (first, middle, last) = match root.opcode {
        Add | Uaddo | Uadde => (Uaddo, Uadde, Uadde),
        Saddo | Sadde => (Uaddo, Uadde, Sadde),
        Ssubo | Ssube => (Usubo, Usube, Ssube),
        _ => (Usubo, Usube, Usube),
    };
    let at = root.result_count();
    let [a, b] = [at, at + 1].map(|at| split(e, root.reg(at), word));
    let mut carry = root.sources().nth(2);
    let mut words = Vec::new();
    for (index, (&x, &y)) in a.iter().zip(&b).enumerate() {
        let is_last = index + 1 == a.len();
        let results =
            [e.ty(x).into(), if is_last && at == 2 { root.reg(1).into() } else { I1.into() }];
        let [word, carry_out] = match carry {
            None => e.op2(first, results, &[x, y]),
            Some(carry) => e.op2(if is_last { last } else { middle }, results, &[x, y, carry]),
        };
        words.push(word);
        carry = Some(carry_out);
    }
    words
}

/// Long multiplication. A column sums the low halves of its own products, the high halves of
/// those of the column below, and that column's carries.
pub fn product(e: &mut Editor, root: &Root, word: Ty) -> Vec<Reg> {
    let [a, b] = [1, 2].map(|at| split_evenly(e, root.reg(at), word));
    let mut carries: Option<Reg> = None;
    let mut columns = Vec::new();
    let count = if root.opcode == Umulh { 2 * a.len() } else { a.len() };
    let factors = |column: usize| {
        let (a, b) = (&a, &b);
        (0..=column).filter_map(move |i| Some([*a.get(column - i)?, *b.get(i)?]))
    };
    for column in 0..count {
        let lows = factors(column).map(|it| (Mul, it));
        let highs = column.checked_sub(1).into_iter().flat_map(factors).map(|it| (Umulh, it));
        let products: Vec<_> = match e.release.sums_high_products_first() {
            true => highs.chain(lows.rev()).collect(),
            false => lows.chain(highs).collect(),
        };
        let mut terms: Vec<Reg> =
            products.iter().map(|(half, factors)| e.op(*half, word, factors)).collect();
        terms.extend(carries.take());
        let total = terms[1..].iter().fold(terms[0], |total, &term| {
            if column + 1 == count {
                return e.add(word, total, term);
            }
            let [total, carry] = e.op2(Uaddo, [word.into(), I1.into()], &[total, term]);
            let carry = e.zext(word, carry);
            carries = Some(carries.map_or(carry, |earlier| e.add(word, earlier, carry)));
            total
        });
        columns.push(total);
    }
    columns.split_off(count - a.len())
}

pub fn compare(e: &mut Editor, root: &Root, word: Ty) -> Applied {
    let (result, predicate) = (root.result(), root.predicate()?);
    require(e.ty(root.reg(2)).bits() > word.bits())?;
    let [a, b] = [2, 3].map(|at| split(e, root.reg(at), word));
    if predicate.is_equality() {
        let zero = e.iconst(word, 0);
        let mut differences = Vec::new();
        for (&x, &y) in a.iter().zip(&b) {
            let ty = e.ty(x);
            let difference = e.xor(ty, x, y);
            let unit = common_part(ty, word);
            let units = cut_to(e, difference, unit);
            differences.extend(cover(e, (&units, unit), ty, word, Zext));
        }
        let any = differences.into_iter().reduce(|any, next| e.or(word, any, next))?;
        e.compare(predicate, result, any, zero);
        return Some(Replaced);
    }
    // Each word decides, unless it is equal: then those below it do. Only the top one has a sign.
    let flag = e.ty(result);
    let mut below = None;
    for (index, (&x, &y)) in a.iter().zip(&b).enumerate() {
        let (predicate, decided): (_, Dst) = match index + 1 == a.len() {
            true => (predicate, result.into()),
            false => (unsigned(predicate), e.new_reg(flag).into()),
        };
        below = Some(match below {
            None => e.compare(predicate, decided, x, y),
            Some(below) => {
                let own = e.compare(predicate, flag, x, y);
                let is_equal = e.compare(Predicate::Eq, flag, x, y);
                e.select(decided, is_equal, below, own)
            }
        });
    }
    Some(Replaced)
}

fn unsigned(predicate: Predicate) -> Predicate {
    match predicate {
        Predicate::Sgt => Predicate::Ugt,
        Predicate::Sge => Predicate::Uge,
        Predicate::Slt => Predicate::Ult,
        Predicate::Sle => Predicate::Ule,
        other => other,
    }
}

/// Counts the bits of two halves. A count of zeros reaches the far half only if the near is zero.
pub fn count(e: &mut Editor, root: &Root, half: Ty) -> Applied {
    let [result, source] = root.regs();
    let ty = e.ty(result);
    require(e.ty(source) == Ty::scalar(2 * half.bits()))?;
    let &[low, high] = &e.unmerge(half, source)[..] else { return None };
    let (near, far, of_nonzero) = match root.opcode {
        Ctlz | CtlzZeroUndef => (high, low, CtlzZeroUndef),
        Cttz | CttzZeroUndef => (low, high, CttzZeroUndef),
        Ctls => {
            count_signs(e, result, low, high);
            return Some(Replaced);
        }
        _ => {
            let [low, high] = [low, high].map(|it| e.op(Ctpop, ty, &[it]));
            e.add(result, high, low);
            return Some(Replaced);
        }
    };
    let zero = e.iconst(half, 0);
    let flag = if of_nonzero == CtlzZeroUndef { I1 } else { S1 };
    let is_zero = e.compare(Predicate::Eq, flag, near, zero);
    let far_count = e.op(root.opcode, ty, &[far]);
    let both = with_constant(e, Add, far_count, half.bits().into());
    let near_count = e.op(of_nonzero, ty, &[near]);
    e.select(result, is_zero, both, near_count);
    Some(Replaced)
}

/// The count reaches the low half only if the high one is all copies of the sign.
fn count_signs(e: &mut Editor, result: Reg, low: Reg, high: Reg) {
    let (ty, rest) = (e.ty(result), i64::from(e.ty(high).bits()) - 1);
    let sign = with_constant(e, Ashr, high, rest);
    let is_all_sign = e.compare(Predicate::Eq, S1, high, sign);
    // LLVM gives this the type of the count, which is not valid MIR if that is wider.
    let differences = e.xor(e.ty(low), low, sign);
    let low_count = e.op(Ctlz, ty, &[differences]);
    let both = with_constant(e, Add, low_count, rest);
    let high_count = e.op(Ctls, ty, &[high]);
    e.select(result, is_all_sign, both, high_count);
}
