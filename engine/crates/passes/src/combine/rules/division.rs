//! Division without dividing.
//!
//! Each rewrite builds the general sequence, as LLVM does. The builder and later combines then fold
//! away the steps that this divisor does not need.

use super::prelude::*;
use super::reciprocal;
use crate::legality::Action;

pub const SOURCE: RuleSource = RuleSource {
    file: rule_file!("division.td"),
    guards: hooks![divisor_is_power_of_two],
    rewrites: hooks![
        udiv_by_pow2,
        sdiv_by_pow2,
        srem_pow2_to_mask,
        divide_by_constant,
        div_rem_to_divrem,
        mulh_to_lshr
    ],
};

/// Finding a reciprocal takes time that grows with the cube of the width.
const WIDEST_RECIPROCAL: u32 = 4096;

fn all_lanes(cx: &Matcher, reg: Reg, test: fn(&Int) -> bool, what: &str) -> Option<()> {
    cx.needs(cx.constant_lanes(reg)?.iter().all(test), what)
}

fn divisor_is_power_of_two(cx: &Matcher) -> Option<()> {
    cx.needs(cx.values().is_power_of_two(cx.inst().reg(2)), "a divisor known to be a power of two")
}

fn udiv_by_pow2(cx: &Matcher) -> Option<Rewrite> {
    let [r, x, c] = cx.regs();
    all_lanes(cx, c, |c| c.exact_log2().is_some(), "a power of two")?;
    cx.replace(move |b| {
        let n = b.op(Cttz, b.ty(r), &[c]);
        b.lshr(r, x, n)
    })
}

/// With |c| = 2^n, x / c is x / 2^n rounded towards zero, with the sign of c.
fn sdiv_by_pow2(cx: &Matcher) -> Option<Rewrite> {
    let [r, x, c] = cx.regs();
    all_lanes(cx, c, |c| c.abs().exact_log2().is_some(), "a power of two, or its negation")?;
    cx.replace(move |b| {
        let ty = b.ty(r);
        let zero = b.iconst(ty, 0);
        let quotient = divided_by_magnitude(b, x, c);
        let negated = b.neg(ty, quotient);
        let c_is_negative = b.compare(Predicate::Slt, ty.with_element(ty::I1), c, zero);
        b.select(r, c_is_negative, negated, quotient)
    })
}

/// x / 2^n = (x + (2^n - 1 if x < 0)) >> n, since a shift alone rounds down.
fn divided_by_magnitude(b: &mut Editor, x: Reg, c: Reg) -> Reg {
    let ty = b.ty(x);
    let width = b.iconst(ty, ty.element_bits().into());
    let n = b.op(Cttz, ty, &[c]);
    let bias = low_ones_if_negative(b, x, n, width);
    let biased = b.add(ty, x, bias);
    let shifted = b.ashr(ty, biased, n);
    // For n = 0 the bias came from a shift by the whole width.
    let n_is_zero = is_unit(b, c);
    b.select(ty, n_is_zero, x, shifted)
}

/// 2^n - 1 if x < 0, and otherwise 0: the last n bits of x's sign, spread over the width.
fn low_ones_if_negative(b: &mut Editor, x: Reg, n: Reg, width: Reg) -> Reg {
    let ty = b.ty(x);
    let unwanted = b.sub(ty, width, n);
    let top = top_bit(b, ty);
    let sign = b.ashr(ty, x, top);
    b.lshr(ty, sign, unwanted)
}

/// Whether c is 1 or -1.
fn is_unit(b: &mut Editor, c: Reg) -> Reg {
    let (ty, truth) = (b.ty(c), b.ty(c).with_element(ty::I1));
    let units = [1, -1].map(|unit| b.iconst(ty, unit));
    let tests = units.map(|unit| b.compare(Predicate::Eq, truth, c, unit));
    b.op(Or, truth, &tests)
}

/// The number of the highest bit.
fn top_bit(b: &mut Editor, ty: Ty) -> Reg {
    b.iconst(ty, i64::from(ty.element_bits()) - 1)
}

/// With m = |c| - 1, and a bias of m where x is negative, x % c = ((x + bias) & m) - bias.
fn srem_pow2_to_mask(cx: &Matcher) -> Option<Rewrite> {
    let [r, x, c] = cx.regs();
    let is_power = cx.values().has_power_of_two_magnitude(c);
    cx.needs(is_power, "a divisor known to be a power of two, or its negation")?;
    cx.replace(move |b| {
        let ty = b.ty(r);
        let (magnitude, one) = (b.op(Abs, ty, &[c]), b.iconst(ty, 1));
        let mask = b.sub(ty, magnitude, one);
        let top = top_bit(b, ty);
        let sign = b.ashr(ty, x, top);
        let bias = b.and(ty, sign, mask);
        let biased = b.add(ty, x, bias);
        let low_bits = b.and(ty, biased, mask);
        b.sub(r, low_bits, bias)
    })
}

fn divide_by_constant(cx: &Matcher) -> Option<Rewrite> {
    let ([r, x, c], opcode) = (cx.regs(), cx.inst().opcode);
    let (ty, divisors) = (cx.ty(r), cx.constant_lanes(c)?);
    cx.needs(!divisors.iter().any(Int::is_zero), "a divisor other than zero")?;
    cx.needs(!cx.attributes.has("minsize"), "a function that is not minsize")?;
    cx.needs(ty.element_bits() <= WIDEST_RECIPROCAL, "at most 4096 bits")?;
    let (is_signed, is_remainder) = (matches!(opcode, Sdiv | Srem), matches!(opcode, Srem | Urem));
    if cx.release.leaves_tiny_divisions() {
        cx.needs(ty.element_bits() >= if is_signed { 3 } else { 2 }, "more bits")?;
    }
    let quotient = match () {
        () if !is_remainder && cx.inst().flags.contains(Flags::EXACT) => {
            exactly(&divisors, is_signed)
        }
        () if is_signed => has_high_multiply(cx, ty).and_then(|()| signed(&divisors))?,
        () => unsigned(&divisors, cx.values().known_bits(x).zero.leading_ones())?,
    };
    cx.replace(move |b| {
        let mut result = quotient(b, x, c);
        if is_remainder {
            let multiple = b.mul(ty, result, c);
            result = b.sub(ty, x, multiple);
        }
        b.replace_reg(r, result);
    })
}

/// Builds the quotient of a dividend and the divisor.
type Quotient = Box<dyn FnOnce(&mut Editor, Reg, Reg) -> Reg>;

fn has_high_multiply(cx: &Matcher, ty: Ty) -> Option<()> {
    let wide = ty.with_element_bits(2 * ty.element_bits());
    let on_wide = cx.context.legality.action_for(Mul, &[wide, wide]);
    let can = cx.context.legality.is_legal(Smulh, &[ty])
        || matches!(on_wide, Action::Legal | Action::Widen(..));
    cx.needs(can, "a way to get the high half of a product")
}

/// Builds each lane's constants, and then a vector of each kind.
fn tables<const N: usize>(b: &mut Editor, ty: Ty, rows: &[[Int; N]]) -> [Reg; N] {
    let rows: Vec<[Reg; N]> =
        rows.iter().map(|row| row.clone().map(|it| b.int(ty.element(), it))).collect();
    std::array::from_fn(|column| {
        let lanes: Vec<Reg> = rows.iter().map(|row| row[column]).collect();
        if ty.is_vector() { b.op(BuildVector, ty, &lanes) } else { lanes[0] }
    })
}

/// With no remainder, the odd part of the divisor can be undone by its inverse.
fn exactly(divisors: &[Int], is_signed: bool) -> Quotient {
    let row = |divisor: &Int| {
        let twos = divisor.trailing_zeros();
        let odd = if is_signed { divisor.ashr(twos) } else { divisor.lshr(twos) };
        [Int::new(divisor.width(), twos.into()), reciprocal::inverse(&odd)]
    };
    let rows: Vec<_> = divisors.iter().map(row).collect();
    Box::new(move |b, mut x, _| {
        let ty = b.ty(x);
        let [twos, inverse] = tables(b, ty, &rows);
        if rows.iter().any(|[twos, _]| !twos.is_zero()) {
            x = b.op_with(if is_signed { Ashr } else { Lshr }, ty, &[x, twos], Flags::EXACT);
        }
        b.mul(ty, x, inverse)
    })
}

fn unsigned(divisors: &[Int], leading_zeros: u32) -> Option<Quotient> {
    let row = |divisor: &Int| {
        let number = |value: u32| Int::new(divisor.width(), value.into());
        if divisor.is_one() {
            return Some([0; 4].map(number));
        }
        let magic = reciprocal::Unsigned::new(divisor, leading_zeros.min(divisor.leading_zeros()))?;
        let half = number(magic.overflows.into()).shl(divisor.width() - 1);
        Some([number(magic.pre_shift), magic.factor, half, number(magic.post_shift)])
    };
    let rows: Vec<_> = divisors.iter().map(row).collect::<Option<_>>()?;
    Some(Box::new(move |b, x, divisor| {
        let ty = b.ty(x);
        let [pre_shift, factor, half, post_shift] = tables(b, ty, &rows);
        let shifted = b.lshr(ty, x, pre_shift);
        let mut q = b.op(Umulh, ty, &[shifted, factor]);
        if rows.iter().any(|[_, _, half, _]| !half.is_zero()) {
            let rest = b.sub(ty, x, q);
            // A multiplication lets each lane take half of the rest, or none of it.
            let (halve, by) = if ty.is_vector() { (Umulh, half) } else { (Lshr, b.iconst(ty, 1)) };
            let halved = b.op(halve, ty, &[rest, by]);
            q = b.add(ty, halved, q);
        }
        let q = b.lshr(ty, q, post_shift);
        let one = b.iconst(ty, 1);
        let is_one = b.compare(Predicate::Eq, ty.with_element(ty::I1), divisor, one);
        b.select(ty, is_one, x, q)
    }))
}

fn signed(divisors: &[Int]) -> Option<Quotient> {
    let row = |divisor: &Int| {
        let number = |value: i64| Int::signed(divisor.width(), value.into());
        if divisor.is_one() || divisor.is_all_ones() {
            return Some([number(0), divisor.clone(), number(0), number(0)]);
        }
        let magic = reciprocal::Signed::new(divisor)?;
        Some([magic.factor, number(magic.addend), number(magic.shift.into()), number(-1)])
    };
    let rows: Vec<_> = divisors.iter().map(row).collect::<Option<_>>()?;
    Some(Box::new(move |b, x, _| {
        let ty = b.ty(x);
        let [factor, addend, shift, rounds] = tables(b, ty, &rows);
        let high = b.op(Smulh, ty, &[x, factor]);
        let correction = b.mul(ty, x, addend);
        let corrected = b.add(ty, high, correction);
        let q = b.ashr(ty, corrected, shift);
        let top = b.iconst(ty, i64::from(ty.element_bits()) - 1);
        let sign = b.lshr(ty, q, top);
        let towards_zero = b.and(ty, sign, rounds);
        b.add(ty, q, towards_zero)
    }))
}

fn div_rem_to_divrem(cx: &Matcher) -> Option<Rewrite> {
    let [_, x, y] = cx.regs();
    let (partner, both) = match cx.inst().opcode {
        Sdiv => (Srem, Sdivrem),
        Srem => (Sdiv, Sdivrem),
        Udiv => (Urem, Udivrem),
        _ => (Udiv, Udivrem),
    };
    cx.may_build(both, &[cx.ty(x)])?;
    let fits = |&other: &InstId| {
        let equal = |reg, position| cx.equal_values(reg, cx[other].reg(position));
        cx[other].opcode == partner
            && cx.block_of(other) == cx.block_of(cx.root)
            && cx.attempt(|| equal(y, 2).and_then(|()| equal(x, 1))).is_some()
    };
    let other = cx.users(x).take(limits::SEARCHED_USERS).find(fits);
    let other = cx.finds(other, "both a quotient and a remainder in the block")?;
    cx.rely_on(other);
    let (division, remainder) =
        if matches!(partner, Srem | Urem) { (cx.root, other) } else { (other, cx.root) };
    let results = [division, remainder].map(|inst| cx[inst].result().into());
    let first = if cx.precedes(cx.root, other) { cx.root } else { other };
    let [_, x, y] = cx[first].regs();
    cx.edit(move |b, root| {
        b.at(first).op2(both, results, &[x, y]);
        b.erase(root);
        b.erase(other);
    })
}

/// x * 2^n is x << n, whose high half is x >> (w - n).
fn mulh_to_lshr(cx: &Matcher) -> Option<Rewrite> {
    let [r, x, c] = cx.regs();
    all_lanes(cx, c, |c| c.exact_log2().is_some_and(|n| n > 0), "a power of two above 1")?;
    cx.replace(move |b| {
        let ty = b.ty(r);
        let n = log2(b, c);
        let w = b.iconst(ty, ty.element_bits().into());
        let w_less_n = b.sub(ty, w, n);
        // LLVM casts it to the type of a shift's amount, which is the same.
        let amount = b.copy(ty, w_less_n);
        b.lshr(r, x, amount)
    })
}

/// The number of the highest bit that is set.
fn log2(b: &mut Editor, value: Reg) -> Reg {
    let ty = b.ty(value);
    let zeros_above = b.op(Ctlz, ty, &[value]);
    let top = top_bit(b, ty);
    b.sub(ty, top, zeros_above)
}
