//! The side of an integer that keeps its [`Formula`].

use std::cmp::Ordering;
use std::hash::{Hash, Hasher};

use super::{Int, Repr};
use crate::num::formula::{Formula, Operator};

/// Counts are of C++'s `unsigned`.
const COUNT_BITS: u32 = 32;

impl Int {
    pub fn formula(&self) -> Option<Formula> {
        if let Repr::Traced { formula, .. } = self.0 { Some(formula) } else { None }
    }

    pub fn with_formula(&self, formula: Option<Formula>) -> Self {
        let value = self.untraced();
        let Some(formula) = formula else { return value };
        Self(Repr::Traced { width: value.width(), formula, bits: Box::new(value.to_big()) })
    }

    /// The value alone, with nothing decided. It is for showing, and code must not branch on it.
    pub fn untraced(&self) -> Self {
        match &self.0 {
            Repr::Traced { width, bits, .. } => Self::from_big(*width, (**bits).clone()),
            _ => self.clone(),
        }
    }

    /// The value alone, which is thereby decided.
    #[cold]
    pub(super) fn decided(&self) -> Self {
        let value = self.untraced();
        self.decide(Operator::Equal, &value, true);
        value
    }

    pub fn is_traced(&self) -> bool {
        matches!(self.0, Repr::Traced { .. })
    }

    fn as_formula(&self) -> Formula {
        let constant = || Formula::new(Operator::Constant(self.clone()), [], self.width());
        self.formula().unwrap_or_else(constant)
    }

    /// Gives this value, which `operator` made of `operands`, its formula if they have any.
    pub(super) fn made_by(self, operator: Operator, operands: &[&Self]) -> Self {
        if !operands.iter().any(|it| it.is_traced()) {
            return self;
        }
        let operands = operands.iter().map(|it| it.as_formula());
        self.with_formula(Some(Formula::new(operator, operands, self.width())))
    }

    /// What `operate` makes of the value, as `operator` of the formula.
    #[cold]
    pub(super) fn traced(&self, operator: Operator, operate: impl Fn(&Self) -> Self) -> Self {
        operate(&self.untraced()).made_by(operator, &[self])
    }

    fn decide(&self, comparison: Operator, other: &Self, holds: bool) -> bool {
        if self.is_traced() || other.is_traced() {
            Formula::new(comparison, [self.as_formula(), other.as_formula()], 1).decide(holds);
        }
        holds
    }

    pub fn is_less(&self, other: &Self, is_signed: bool) -> bool {
        if !self.is_traced() && !other.is_traced() {
            return if is_signed { self.signed_cmp(other) } else { self.unsigned_cmp(other) }
                .is_lt();
        }
        let width = self.width().max(other.width());
        let [a, b] = [self, other].map(|it| it.extended(width, is_signed));
        let comparison = if is_signed { Operator::SignedLess } else { Operator::UnsignedLess };
        a.decide(comparison, &b, a.untraced().is_less(&b.untraced(), is_signed))
    }

    #[cold]
    pub(super) fn traced_order(&self, other: &Self) -> Ordering {
        match (self.is_less(other, false), other.is_less(self, false)) {
            (true, _) => Ordering::Less,
            (_, true) => Ordering::Greater,
            _ => Ordering::Equal,
        }
    }

    #[cold]
    fn equals_boxed(&self, other: &Self) -> bool {
        let is_equal = || self.untraced().to_big() == other.untraced().to_big();
        self.width() == other.width() && self.decide(Operator::Equal, other, is_equal())
    }

    pub fn shl_by(&self, amount: &Self) -> Self {
        self.shifted(Operator::Shl, amount, Self::shl)
    }

    pub fn lshr_by(&self, amount: &Self) -> Self {
        self.shifted(Operator::Lshr, amount, Self::lshr)
    }

    pub fn ashr_by(&self, amount: &Self) -> Self {
        self.shifted(Operator::Ashr, amount, Self::ashr)
    }

    fn shifted(&self, operator: Operator, amount: &Self, shift: fn(&Self, u32) -> Self) -> Self {
        let count = amount.untraced().at_most(self.width());
        shift(&self.untraced(), count).made_by(operator, &[self, amount])
    }

    /// [`Self::count_ones`] as an integer of 32 bits, which decides nothing. So are the next two.
    pub fn population(&self) -> Self {
        self.counted(Operator::CountOnes, Self::count_ones)
    }

    pub fn zeros_above(&self) -> Self {
        self.counted(Operator::LeadingZeros, Self::leading_zeros)
    }

    pub fn zeros_below(&self) -> Self {
        self.counted(Operator::TrailingZeros, Self::trailing_zeros)
    }

    fn counted(&self, operator: Operator, count: fn(&Self) -> u32) -> Self {
        self.traced(operator, |value| Self::new(COUNT_BITS, count(value).into()))
    }
}

impl PartialEq for Int {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Repr::Inline { width, low, high }, Repr::Inline { width: w, low: l, high: h }) => {
                (width, low, high) == (w, l, h)
            }
            _ => self.equals_boxed(other),
        }
    }
}

impl Eq for Int {}

/// A table that misses by the hash has decided nothing. It then only fails to share a constant.
impl Hash for Int {
    fn hash<H: Hasher>(&self, state: &mut H) {
        match &self.0 {
            Repr::Inline { width, low, high } => (width, low, high).hash(state),
            Repr::Wide { width, bits } => (width, bits).hash(state),
            Repr::Traced { .. } => self.untraced().hash(state),
        }
    }
}
