//! A value of which some bits are known, and arithmetic on such values.

use std::fmt;

use crate::num::Int;

/// No bit is in both masks.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct KnownBits {
    pub zero: Int,
    pub one: Int,
}

/// A shift by an unknown amount tries each amount, up to this many.
const SHIFT_AMOUNTS_TRIED: u32 = 1024;

impl KnownBits {
    #[inline]
    pub fn unknown(width: u32) -> Self {
        Self { zero: Int::zero(width), one: Int::zero(width) }
    }

    pub fn exactly(value: Int) -> Self {
        Self { zero: !&value, one: value }
    }

    /// A value that fits in the low `bits`.
    pub(super) fn fitting(width: u32, bits: u32) -> Self {
        Self { zero: !Int::low_bits(width, bits.min(width)), one: Int::zero(width) }
    }

    /// A multiple of 2^`zeros`.
    pub(super) fn aligned(width: u32, zeros: u32) -> Self {
        Self { zero: Int::low_bits(width, zeros.min(width)), one: Int::zero(width) }
    }

    pub fn width(&self) -> u32 {
        self.zero.width()
    }

    pub fn is_unknown(&self) -> bool {
        self.zero.is_zero() && self.one.is_zero()
    }

    /// The value, if every bit is known.
    pub fn constant(&self) -> Option<&Int> {
        (&self.zero | &self.one).is_all_ones().then_some(&self.one)
    }

    /// The least unsigned value that it may have.
    pub fn min(&self) -> Int {
        self.one.clone()
    }

    /// The greatest unsigned value that it may have.
    pub fn max(&self) -> Int {
        !&self.zero
    }

    /// The least and the greatest value that it may have, read as signed or not.
    pub fn bounds(&self, signed: bool) -> (Int, Int) {
        if !signed || self.is_negative() || self.is_non_negative() {
            return (self.min(), self.max());
        }
        let sign = Int::signed_min(self.width());
        (self.min() ^ &sign, self.max() ^ sign)
    }

    pub fn is_negative(&self) -> bool {
        self.one.is_negative()
    }

    pub fn is_non_negative(&self) -> bool {
        self.zero.is_negative()
    }

    /// Whether every bit of `mask` is known to be clear.
    pub fn is_zero_in(&self, mask: &Int) -> bool {
        (mask & self.max()).is_zero()
    }

    /// The sign bits that follow from the known bits alone.
    pub fn sign_bits(&self) -> u32 {
        self.zero.leading_ones().max(self.one.leading_ones()).max(1)
    }

    /// What is known of a value that is one of the two.
    pub fn either(&self, other: &Self) -> Self {
        Self { zero: &self.zero & &other.zero, one: &self.one & &other.one }
    }

    /// Rearranges the bits with `change`. Zeros that it brings in stand for unknown bits.
    pub(super) fn map(&self, change: impl Fn(&Int) -> Int) -> Self {
        Self { zero: change(&self.zero), one: change(&self.one) }
    }

    /// Zero-extends or truncates.
    pub fn zext(&self, width: u32) -> Self {
        Self { zero: !self.max().zext(width), one: self.one.zext(width) }
    }

    pub fn sext(&self, width: u32) -> Self {
        self.map(|mask| mask.sext(width))
    }

    pub fn anyext(&self, width: u32) -> Self {
        self.map(|mask| mask.zext(width))
    }
}

/// Arithmetic.
impl KnownBits {
    pub(super) fn not(&self) -> Self {
        Self { zero: self.one.clone(), one: self.zero.clone() }
    }

    pub(super) fn and(&self, other: &Self) -> Self {
        Self { zero: &self.zero | &other.zero, one: &self.one & &other.one }
    }

    pub(super) fn or(&self, other: &Self) -> Self {
        Self { zero: &self.zero & &other.zero, one: &self.one | &other.one }
    }

    pub(super) fn xor(&self, other: &Self) -> Self {
        self.and(&other.not()).or(&self.not().and(other))
    }

    /// The least and the greatest sum carry alike into a bit exactly when that carry is known.
    pub(super) fn add_with_carry(&self, other: &Self, carry: &Self) -> Self {
        if self.is_unknown() || other.is_unknown() {
            return Self::unknown(self.width());
        }
        let carry = carry.zext(1).zext(self.width());
        let least = self.min() + other.min() + carry.min();
        let greatest = self.max() + other.max() + carry.max();
        let carries = Self {
            zero: !(greatest ^ self.max() ^ other.max()),
            one: least ^ self.min() ^ other.min(),
        };
        self.xor(other).xor(&carries)
    }

    pub(super) fn add(&self, other: &Self) -> Self {
        self.add_with_carry(other, &Self::exactly(Int::zero(1)))
    }

    pub(super) fn sub(&self, other: &Self) -> Self {
        self.add_with_carry(&other.not(), &Self::exactly(Int::one(1)))
    }

    /// High zeros come from the greatest product, and low bits from the operands' known low bits.
    pub(super) fn mul(&self, other: &Self) -> Self {
        let width = self.width();
        let greatest = self.max().zext(2 * width) * other.max().zext(2 * width);
        let known = |it: &Self| (&it.zero | &it.one).trailing_ones();
        let zeros = |it: &Self| it.zero.trailing_ones();
        let low_count = (known(self) + zeros(other)).min(known(other) + zeros(self));
        let low = Int::low_bits(width, low_count.min(width));
        let product = &self.one * &other.one;
        let high = Self::fitting(width, greatest.active_bits());
        Self { zero: high.zero | (!&product & &low), one: product & low }
    }

    pub(super) fn umax(&self, other: &Self) -> Self {
        if self.min().unsigned_cmp(&other.max()).is_ge() {
            return self.clone();
        }
        if other.min().unsigned_cmp(&self.max()).is_ge() {
            return other.clone();
        }
        self.at_least(&other.one).either(&other.at_least(&self.one))
    }

    /// Until the value has had a chance to exceed `bound`, it must have each of `bound`'s ones.
    fn at_least(&self, bound: &Int) -> Self {
        let forced = Int::high_bits(self.width(), (&self.zero | bound).leading_ones());
        Self { zero: self.zero.clone(), one: &self.one | (bound & forced) }
    }

    /// The greater of two values, in the order that they have once xored with `order`.
    pub(super) fn max_in_order(&self, other: &Self, order: Int) -> Self {
        let order = Self::exactly(order);
        self.xor(&order).umax(&other.xor(&order)).xor(&order)
    }

    pub(super) fn abs(&self) -> Self {
        let width = self.width();
        if self.is_non_negative() {
            return self.clone();
        }
        if self.is_negative() {
            return Self::exactly(Int::zero(width)).sub(self);
        }
        // Negating keeps the lowest one where it is.
        let zeros = self.zero.trailing_ones();
        let mut result = Self::aligned(width, zeros);
        result.one = &self.one & Int::one_bit(width, zeros);
        if !self.one.is_zero() {
            result.zero = result.zero | Int::signed_min(width);
        }
        result
    }

    pub(super) fn shl(&self, amount: &Self) -> Self {
        if self.is_unknown() {
            return Self::aligned(self.width(), amount.one.at_most(self.width()));
        }
        self.shifted(amount, &|by| Self { zero: !self.max().shl(by), one: self.one.shl(by) })
    }

    pub(super) fn lshr(&self, amount: &Self) -> Self {
        if self.is_unknown() {
            return Self::fitting(self.width(), self.width() - amount.one.at_most(self.width()));
        }
        self.shifted(amount, &|by| Self { zero: !self.max().lshr(by), one: self.one.lshr(by) })
    }

    pub(super) fn ashr(&self, amount: &Self) -> Self {
        self.shifted(amount, &|by| self.map(|mask| mask.ashr(by)))
    }

    /// What all the amounts in range have in common. With none, the result is poison: call it zero.
    fn shifted(&self, amount: &Self, shift: &dyn Fn(u32) -> Self) -> Self {
        let width = self.width();
        let (ones, allowed) = (amount.min().at_most(width), amount.max().low_u128() as u32);
        let possible = (ones..width).filter(|by| by & ones == ones && by & !allowed == 0);
        let mut common: Option<Self> = None;
        for (tried, by) in (0..).zip(possible) {
            let next = common.map_or_else(|| shift(by), |common| common.either(&shift(by)));
            if next.is_unknown() || tried == SHIFT_AMOUNTS_TRIED {
                return Self::unknown(width);
            }
            common = Some(next);
        }
        common.unwrap_or_else(|| Self::exactly(Int::zero(width)))
    }
}

/// Highest bit first, as LLVM prints it: `0000??10`.
impl fmt::Display for KnownBits {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (0..self.width()).rev().try_for_each(|bit| {
            f.write_str(match (self.zero.bit(bit), self.one.bit(bit)) {
                (true, _) => "0",
                (_, true) => "1",
                _ => "?",
            })
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const WIDTH: u32 = 3;

    fn every_value() -> impl Iterator<Item = Int> + Clone {
        (0..1 << WIDTH).map(|value| Int::new(WIDTH, value))
    }

    fn admits(known: &KnownBits, value: &Int) -> bool {
        (&known.zero & value).is_zero() && (&known.one & !value).is_zero()
    }

    #[test]
    fn every_operation_admits_every_real_result() {
        type Case = (fn(&KnownBits, &KnownBits) -> KnownBits, fn(&Int, &Int) -> Option<Int>);
        fn amount(value: &Int) -> Option<u32> {
            Some(value.at_most(WIDTH)).filter(|&amount| amount < WIDTH)
        }
        fn clamped(sum: Int) -> Option<Int> {
            let [floor, ceiling] = [Int::signed_min, Int::signed_max].map(|it| it(WIDTH).sext(8));
            Some(sum.smax(&floor).smin(&ceiling).trunc(WIDTH))
        }
        let cases: [Case; 22] = [
            (|a, b| a.udiv(b, false), Int::udiv),
            (|a, b| a.udiv(b, true), |a, b| a.udiv(b).filter(|q| q * b == *a)),
            (|a, b| a.sdiv(b, false), |a, b| a.sdiv(b).filter(|_| !a.is_signed_min())),
            (
                |a, b| a.sdiv(b, true),
                |a, b| a.sdiv(b).filter(|q| q * b == *a && !a.is_signed_min()),
            ),
            (KnownBits::urem, Int::urem),
            (KnownBits::srem, Int::srem),
            (KnownBits::distance, |a, b| Some(a.umax(b) - a.umin(b))),
            (
                |a, b| a.average(b, true, false),
                |a, b| Some((a.sext(8) + b.sext(8)).extract(1, WIDTH)),
            ),
            (|a, b| a.saturated(b, true, false), |a, b| clamped(a.sext(8) + b.sext(8))),
            (|a, b| a.saturated(b, true, true), |a, b| clamped(a.sext(8) - b.sext(8))),
            (|a, b| a.saturated(b, false, true), |a, b| Some(a.umax(b) - b)),
            (|a, b| a.saturated(b, false, false), |a, b| Some(a.umin(&!b) + b)),
            (KnownBits::add, |a, b| Some(a + b)),
            (KnownBits::sub, |a, b| Some(a - b)),
            (KnownBits::mul, |a, b| Some(a * b)),
            (KnownBits::xor, |a, b| Some(a ^ b)),
            (KnownBits::umax, |a, b| Some(a.umax(b))),
            (|a, b| a.max_in_order(b, Int::signed_max(WIDTH)), |a, b| Some(a.smin(b))),
            (|a, _| a.abs(), |a, _| Some(a.abs())),
            (KnownBits::shl, |a, b| Some(a.shl(amount(b)?))),
            (KnownBits::lshr, |a, b| Some(a.lshr(amount(b)?))),
            (KnownBits::ashr, |a, b| Some(a.ashr(amount(b)?))),
        ];
        // Each value, with each subset of its bits known.
        let inputs = every_value().flat_map(|value| {
            every_value().map(move |mask| {
                (KnownBits::exactly(value.clone()).map(|bits| bits & &mask), value.clone())
            })
        });
        for (index, (estimate, real)) in cases.into_iter().enumerate() {
            for (a, x) in inputs.clone() {
                for (b, y) in inputs.clone() {
                    let holds = real(&x, &y).is_none_or(|real| admits(&estimate(&a, &b), &real));
                    assert!(holds, "case {index}: {x} as {a}, {y} as {b}");
                }
            }
        }
    }
}
