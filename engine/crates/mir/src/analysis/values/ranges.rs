//! Arithmetic on known bits that reasons from the least and the greatest result.

use super::KnownBits;
use crate::mir::Flags;
use crate::num::Int;

impl KnownBits {
    /// The high bits that all the values from `least` to `most` share.
    pub(super) fn between(least: &Int, most: &Int) -> Self {
        let shared = Int::high_bits(least.width(), (least ^ most).leading_zeros());
        Self::exactly(least.clone()).map(|mask| mask & &shared)
    }

    /// What is known if both are. If they disagree, the value is poison: call it zero.
    fn with(&self, other: &Self) -> Self {
        let both = Self { zero: &self.zero | &other.zero, one: &self.one | &other.one };
        if (&both.zero & &both.one).is_zero() { both } else { self.poison() }
    }

    fn poison(&self) -> Self {
        Self::exactly(Int::zero(self.width()))
    }

    fn is_zero(&self) -> bool {
        self.zero.is_all_ones()
    }

    /// The bounds of the true sum or difference, and those of the type, two bits wider and signed.
    fn sum_bounds(&self, other: &Self, is_signed: bool, subtracts: bool) -> [[Int; 2]; 2] {
        let bounds = |known: &Self| {
            let extend = if is_signed { Int::sext } else { Int::zext };
            <[Int; 2]>::from(known.bounds(is_signed)).map(|it| extend(&it, self.width() + 2))
        };
        let ([a, b], [c, d]) = (bounds(self), bounds(other));
        let result = if subtracts { [a - d, b - c] } else { [a + c, b + d] };
        [result, bounds(&Self::unknown(self.width()))]
    }

    /// The high bits of a sum or difference that does not wrap, from the bound that is nearer to
    /// the end of its half of the type.
    fn unwrapped(&self, other: &Self, is_signed: bool, subtracts: bool) -> Self {
        let ([least, most], [floor, ceiling]) =
            <([Int; 2], [Int; 2])>::from(self.sum_bounds(other, is_signed, subtracts));
        let narrow = |it: &Int| it.smax(&floor).smin(&ceiling).trunc(self.width());
        if if is_signed { most.is_negative() } else { subtracts } {
            Self::between(&narrow(&floor), &narrow(&most))
        } else {
            Self::between(&narrow(&least), &narrow(&ceiling))
        }
    }

    pub(super) fn sub_under(&self, other: &Self, flags: Flags) -> Self {
        let mut known = self.sub(other);
        for (flag, is_signed) in [(Flags::NUW, false), (Flags::NSW, true)] {
            if flags.contains(flag) {
                known = known.with(&self.unwrapped(other, is_signed, true));
            }
        }
        known
    }

    pub(super) fn saturated(&self, other: &Self, is_signed: bool, subtracts: bool) -> Self {
        let [[least, most], [floor, ceiling]] = self.sum_bounds(other, is_signed, subtracts);
        let is_below = |a: &Int, b: &Int| a.signed_cmp(b).is_lt();
        let clamp = |limit: &Int| Self::exactly(limit.trunc(self.width()));
        if is_below(&most, &floor) || is_below(&ceiling, &least) {
            return clamp(&least.smax(&floor).smin(&ceiling));
        }
        let wrapping = if subtracts { self.sub(other) } else { self.add(other) };
        let mut known = wrapping.with(&self.unwrapped(other, is_signed, subtracts));
        for (may_clamp, limit) in
            [(is_below(&least, &floor), &floor), (is_below(&ceiling, &most), &ceiling)]
        {
            if may_clamp {
                known = known.either(&clamp(limit));
            }
        }
        known
    }

    /// The greater less the smaller, unsigned.
    pub(super) fn distance(&self, other: &Self) -> Self {
        match () {
            () if self.min().unsigned_cmp(&other.max()).is_ge() => self.sub(other),
            () if other.min().unsigned_cmp(&self.max()).is_ge() => other.sub(self),
            () => self.sub_under(other, Flags::NUW).either(&other.sub_under(self, Flags::NUW)),
        }
    }

    pub(super) fn average(&self, other: &Self, is_signed: bool, rounds_up: bool) -> Self {
        let (width, extend) = (self.width(), if is_signed { Self::sext } else { Self::zext });
        let carry = Self::exactly(Int::new(1, rounds_up.into()));
        let sum = extend(self, width + 1).add_with_carry(&extend(other, width + 1), &carry);
        sum.map(|mask| mask.extract(1, width))
    }

    pub(super) fn udiv(&self, divisor: &Self, is_exact: bool) -> Self {
        if self.is_zero() || divisor.is_zero() {
            return self.poison();
        }
        let most = self.max().udiv(&divisor.min()).unwrap_or_else(|| self.max());
        Self::fitting(self.width(), most.active_bits()).with(&self.low_quotient(divisor, is_exact))
    }

    pub(super) fn sdiv(&self, divisor: &Self, is_exact: bool) -> Self {
        if self.is_zero()
            || divisor.is_zero()
            || self.is_non_negative() && divisor.is_non_negative()
        {
            return self.udiv(divisor, is_exact);
        }
        let ((least, most), (lowest, highest)) = (self.bounds(true), divisor.bounds(true));
        // With opposite signs the quotient is negative only if it cannot round to zero.
        let reaches =
            |dividend: Int, divisor: Int| is_exact || dividend.unsigned_cmp(&divisor).is_ge();
        let is_positive = self.is_non_negative() && !self.one.is_zero();
        let furthest = match () {
            () if self.is_negative() && divisor.is_negative() => {
                least.sdiv(&highest).map(|it| it.umin(&Int::signed_max(self.width())))
            }
            () if self.is_negative() && divisor.is_non_negative() => {
                reaches(-most, highest).then(|| least.sdiv(&lowest).unwrap_or(least))
            }
            () if is_positive && divisor.is_negative() && reaches(least, -lowest) => {
                most.sdiv(&highest)
            }
            () => None,
        };
        let high = furthest.map_or(Self::unknown(self.width()), |furthest| {
            Self::between(&furthest, &furthest.ashr(self.width() - 1))
        });
        high.with(&self.low_quotient(divisor, is_exact))
    }

    /// An exact quotient has the dividend's factors of two, less the divisor's.
    fn low_quotient(&self, divisor: &Self, is_exact: bool) -> Self {
        let mut known = Self::unknown(self.width());
        if is_exact {
            let twos = |it: &Self| (it.zero.trailing_ones(), it.one.trailing_zeros());
            let ((least, most), (fewest_taken, most_taken)) = (twos(self), twos(divisor));
            let Some(most) = most.checked_sub(fewest_taken) else { return self.poison() };
            let least = least.checked_sub(most_taken);
            known = Self::aligned(self.width(), least.unwrap_or(0));
            if least == Some(most) || self.one.bit(0) {
                known.one = Int::one_bit(self.width(), most);
            }
        }
        known
    }

    /// A remainder keeps the bits below the divisor's lowest one.
    fn low_remainder(&self, divisor: &Self) -> Self {
        let kept = if divisor.is_zero() { 0 } else { divisor.zero.trailing_ones() };
        self.map(|mask| mask & Int::low_bits(self.width(), kept))
    }

    pub(super) fn urem(&self, divisor: &Self) -> Self {
        let bits = divisor.constant().and_then(Int::exact_log2);
        let bits = bits.unwrap_or_else(|| self.max().umin(&divisor.max()).active_bits());
        self.low_remainder(divisor).with(&Self::fitting(self.width(), bits))
    }

    /// It is zero or has the dividend's sign, and is no larger than either.
    pub(super) fn srem(&self, divisor: &Self) -> Self {
        let (width, mut known) = (self.width(), self.low_remainder(divisor));
        let power = divisor.constant().and_then(Int::exact_log2);
        let signs = power.map_or(self.sign_bits().max(divisor.sign_bits()), |bits| width - bits);
        let high = Int::high_bits(width, signs);
        if self.is_non_negative() || power.is_some_and(|bits| self.zero.trailing_ones() >= bits) {
            known.zero = known.zero | high;
        } else if self.is_negative() && !known.one.is_zero() {
            known.one = known.one | high;
        }
        known
    }
}
