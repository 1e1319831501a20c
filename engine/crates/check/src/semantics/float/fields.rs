//! Bits read as a float: its fields, its class and its order.

use gisel_mir::mir::{Opcode, Predicate};
use gisel_mir::num::{FloatFormat, Int};

use super::FloatFn;
use crate::semantics::term::{Op, Term};

/// Its format is told by its width.
#[derive(Clone, Copy)]
pub struct Ieee<'t> {
    pub bits: Term<'t>,
    pub fraction_bits: u32,
}

impl<'t> Ieee<'t> {
    pub fn new(bits: Term<'t>) -> Option<Self> {
        Some(Self { bits, fraction_bits: FloatFormat::of_width(bits.width())?.fraction_bits() })
    }

    pub fn negated(self) -> Self {
        Self { bits: self.with_sign(!self.bits.sign()), ..self }
    }

    pub fn infinity(self, sign: Term<'t>) -> Term<'t> {
        let exponent = self.exponent().like(-1);
        self.fraction().like(0).concat(exponent).concat(sign)
    }

    pub fn magnitude(self) -> Term<'t> {
        self.bits.zext(self.bits.width() - 1)
    }

    pub fn fraction(self) -> Term<'t> {
        self.bits.zext(self.fraction_bits)
    }

    pub fn exponent(self) -> Term<'t> {
        self.bits.extract(self.fraction_bits, self.bits.width() - 1 - self.fraction_bits)
    }

    pub fn with_sign(self, sign: Term<'t>) -> Term<'t> {
        self.magnitude().concat(sign)
    }

    pub fn is_zero(self) -> Term<'t> {
        self.magnitude().is_zero()
    }

    /// Whether it is infinite or NaN.
    pub fn is_special(self) -> Term<'t> {
        (!self.exponent()).is_zero()
    }

    pub fn is_infinite(self) -> Term<'t> {
        self.is_special() & self.fraction().is_zero()
    }

    pub fn is_nan(self) -> Term<'t> {
        self.is_special() & !self.fraction().is_zero()
    }

    pub fn is_signalling(self) -> Term<'t> {
        self.is_nan() & !self.fraction().sign()
    }

    pub fn quieted(self) -> Term<'t> {
        self.bits | self.default_nan()
    }

    pub fn default_nan(self) -> Term<'t> {
        let width = self.bits.width();
        self.bits.terms.constant(Int::high_bits(width, width - self.fraction_bits).lshr(1))
    }

    pub fn rounded(self, opcode: Opcode) -> Term<'t> {
        self.bits.terms.apply(Op::Float(FloatFn::Round(opcode)), &[self.bits], self.bits.width())
    }

    /// A signed integer that orders numbers, with -0 before +0.
    pub fn rank(self) -> Term<'t> {
        self.bits.sign().pick(!self.magnitude(), self.magnitude()).concat(self.bits.sign())
    }

    pub fn compare(self, predicate: Predicate, other: Self) -> Term<'t> {
        let unordered = self.is_nan() | other.is_nan();
        let equal = self.bits.equals(other.bits) | self.is_zero() & other.is_zero();
        let less = self.rank().less(other.rank(), true);
        let wants = |outcome: u8| self.bits.terms.truth(predicate as u8 & outcome != 0);
        // A predicate's number has a bit each for equal, greater, less and unordered.
        unordered.pick(wants(8), equal.pick(wants(1), less.pick(wants(4), wants(2))))
    }

    /// `classes` has a bit each for the two kinds of NaN, then for -inf up to +inf.
    pub fn is_in_class(self, classes: i64) -> Term<'t> {
        let wants = |bit: u32| self.bits.terms.truth(classes >> bit & 1 == 1);
        let by_sign = |negative: u32| self.bits.sign().pick(wants(negative), wants(11 - negative));
        let tiny = self.is_zero().pick(by_sign(5), by_sign(4));
        let finite = self.exponent().is_zero().pick(tiny, by_sign(3));
        let nan = self.is_signalling().pick(wants(0), wants(1));
        self.is_nan().pick(nan, self.is_special().pick(by_sign(2), finite))
    }
}
