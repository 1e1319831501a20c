//! Exact numbers as terms, and how one is rounded to a float.

use gisel_mir::num::FloatFormat;

use super::Ieee;
use crate::semantics::term::{Term, Terms};

/// The bits of a set of exceptions, from the lowest up.
pub const EXCEPTION_NAMES: [&str; 5] =
    ["invalid operation", "division by zero", "overflow", "underflow", "inexact"];
pub const INVALID: u32 = 0;
pub const DIVISION_BY_ZERO: u32 = 1;
const OVERFLOW: u32 = 2;
const UNDERFLOW: u32 = 3;
pub const INEXACT: u32 = 4;

/// Room for the exponent of any product or scaling, as a signed number.
pub const EXPONENT_BITS: u32 = 20;

/// Two bits, numbered as AArch64 numbers them: to nearest, up, down, towards zero.
#[derive(Clone, Copy)]
pub struct RoundingMode<'t>(pub Term<'t>);

/// A float, and the exceptions raised in making it.
#[derive(Clone, Copy)]
pub struct Rounded<'t> {
    pub bits: Term<'t>,
    pub exceptions: Term<'t>,
}

/// `±significand * 2^exponent`.
///
/// Where low bits were lost, the lowest is set in their place. That rounds alike, as long as it
/// lies two places or more below the float's last.
#[derive(Clone, Copy)]
pub struct Exact<'t> {
    pub sign: Term<'t>,
    pub significand: Term<'t>,
    pub exponent: Term<'t>,
}

impl<'t> RoundingMode<'t> {
    pub fn nearest(terms: &'t Terms) -> Self {
        Self(terms.int(2, 0))
    }

    pub fn towards_zero(terms: &'t Terms) -> Self {
        Self(terms.int(2, 3))
    }

    pub fn is_nearest(self) -> Term<'t> {
        self.0.is_zero()
    }

    pub fn is_downward(self) -> Term<'t> {
        self.0.equals(self.0.like(2))
    }

    /// Whether it takes every inexact value of this sign away from zero.
    fn is_outward(self, sign: Term<'t>) -> Term<'t> {
        sign.pick(self.is_downward(), self.0.equals(self.0.like(1)))
    }

    /// Whether a magnitude grows by one, given its last bit and the two below that.
    pub fn rounds_up(self, sign: Term<'t>, last_three: Term<'t>) -> Term<'t> {
        let [rest, half, odd] = [0, 1, 2].map(|index| last_three.bit(index));
        self.is_nearest().pick(half & (rest | odd), self.is_outward(sign) & (half | rest))
    }
}

impl<'t> Rounded<'t> {
    pub fn exact(bits: Term<'t>) -> Self {
        Self { bits, exceptions: bits.terms.int(EXCEPTION_NAMES.len() as u32, 0) }
    }

    pub fn raising(self, exception: u32, when: Term<'t>) -> Self {
        let none = self.exceptions.like(0);
        Self { exceptions: self.exceptions | when.pick(none.like(1 << exception), none), ..self }
    }

    /// `special` where `condition` holds, and otherwise this.
    pub fn unless(self, condition: Term<'t>, special: Self) -> Self {
        Self {
            bits: condition.pick(special.bits, self.bits),
            exceptions: condition.pick(special.exceptions, self.exceptions),
        }
    }
}

impl<'t> Exact<'t> {
    /// The value of a finite float.
    pub fn of(float: Ieee<'t>) -> Self {
        let field = float.exponent().zext(EXPONENT_BITS);
        let is_subnormal = field.is_zero();
        let offset = bias(float.exponent().width()) + i128::from(float.fraction_bits);
        Self {
            sign: float.bits.sign(),
            significand: float.fraction().concat(!is_subnormal),
            exponent: is_subnormal.pick(field.like(1), field) - field.like(offset),
        }
    }

    pub fn integer(sign: Term<'t>, magnitude: Term<'t>) -> Self {
        Self { sign, significand: magnitude, exponent: sign.terms.int(EXPONENT_BITS, 0) }
    }

    /// The same value with zeros below, so that the significand has at least `width` bits.
    pub fn padded(self, width: u32) -> Self {
        let Some(more @ 1..) = width.checked_sub(self.significand.width()) else { return self };
        Self {
            significand: self.sign.terms.int(more, 0).concat(self.significand),
            exponent: self.exponent - self.exponent.like(more.into()),
            ..self
        }
    }

    /// The same value with its top bit set, unless it is zero.
    pub fn normalized(self) -> Self {
        let zeros = self.significand.count_zeros(true);
        Self { significand: self.significand << zeros, exponent: self.exponent - zeros, ..self }
    }

    pub fn times(self, other: Self) -> Self {
        let width = self.significand.width() + other.significand.width();
        Self {
            sign: self.sign ^ other.sign,
            significand: self.significand.zext(width) * other.significand,
            exponent: self.exponent + other.exponent,
        }
    }

    /// With enough digits to be rounded to `format`. The mode decides only the sign of a zero.
    pub fn plus(self, other: Self, format: FloatFormat, mode: RoundingMode<'t>) -> Self {
        const GUARD_BITS: u32 = 3;
        let digits = self.significand.width().max(other.significand.width());
        let width = digits.max(format.fraction_bits() + 1) + GUARD_BITS;
        let [a, b] = [self, other].map(|it| it.normalized().padded(width));
        let rank = |it: Self| it.significand.concat(it.exponent);
        let is_below = rank(a).less(rank(b), true);
        let b_leads = a.significand.is_zero() | !b.significand.is_zero() & is_below;
        let (large, small) = (Self::pick(b_leads, b, a), Self::pick(b_leads, a, b));
        let aligned = shift_keeping_trace(small.significand, large.exponent - small.exponent);
        let (roomy, same_sign) = (large.significand.zext(width + 1), a.sign.equals(b.sign));
        let significand = same_sign.pick(roomy + aligned, roomy - aligned);
        let cancels = significand.is_zero() & !same_sign;
        Self { sign: cancels.pick(mode.is_downward(), large.sign), significand, ..large }
    }

    fn pick(condition: Term<'t>, yes: Self, no: Self) -> Self {
        Self {
            sign: condition.pick(yes.sign, no.sign),
            significand: condition.pick(yes.significand, no.significand),
            exponent: condition.pick(yes.exponent, no.exponent),
        }
    }

    pub fn round(self, format: FloatFormat, mode: RoundingMode<'t>) -> Rounded<'t> {
        let (terms, fraction_bits) = (self.sign.terms, format.fraction_bits());
        let (precision, field_bits) = (fraction_bits + 1, format.width() - 1 - fraction_bits);
        let Self { sign, significand, exponent } = self.normalized().padded(precision + 2);
        let width = significand.width();

        let field = exponent + exponent.like(i128::from(width) - 1 + bias(field_bits));
        let (zero, one) = (field.like(0), field.like(1));
        let is_tiny = field.less(one, true);
        let placed = shift_keeping_trace(significand, is_tiny.pick(one - field, zero));
        let rest = !placed.zext(width - precision - 1).is_zero();
        let last_three = rest.concat(placed.extract(width - precision - 1, 2));
        let is_inexact = !last_three.zext(2).is_zero();

        // The leading bit adds one to the exponent's field, and so does a carry out of it.
        let base = terms.int(fraction_bits, 0).concat(is_tiny.pick(zero, field - one));
        let magnitude =
            base + placed.extract(width - precision, precision) + mode.rounds_up(sign, last_three);
        let infinity = terms.int(fraction_bits, 0).concat(terms.int(field_bits, -1));
        let overflows = !magnitude.less(infinity, false);
        let saturates = !mode.is_nearest() & !mode.is_outward(sign);
        let bounded = overflows.pick(infinity - saturates, magnitude);
        Rounded::exact(bounded.concat(sign))
            .raising(OVERFLOW, overflows)
            .raising(UNDERFLOW, is_tiny & is_inexact)
            .raising(INEXACT, is_inexact | overflows)
            .unless(significand.is_zero(), Rounded::exact(bounded.like(0).concat(sign)))
    }
}

/// Shifts right by any unsigned amount, and sets the lowest bit if a one falls out.
pub fn shift_keeping_trace<'t>(bits: Term<'t>, amount: Term<'t>) -> Term<'t> {
    let width = bits.width();
    let amount = amount.below(width).pick(amount, amount.like(width.into()));
    let amount = amount.zext(width.ilog2() + 1);
    let lost = bits & !(bits.like(-1) << amount);
    bits >> amount | !lost.is_zero()
}

fn bias(field_bits: u32) -> i128 {
    (1 << (field_bits - 1)) - 1
}
