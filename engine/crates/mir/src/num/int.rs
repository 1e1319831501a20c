//! A fixed-width integer with wrapping arithmetic, like LLVM's `APInt`.

mod traced;

use std::cmp::Ordering;
use std::{fmt, ops};

use num_bigint::{BigInt, BigUint, Sign};

use super::formula::{Formula, Operator};

/// A string of bits with no sign of its own: each operation says how it reads them.
///
/// A binary operation has the width of its left operand. No operation panics.
pub struct Int(Repr);

// The derived clone is too large to inline, for the sake of the rare numbers that are boxed.
impl Clone for Int {
    #[inline]
    fn clone(&self) -> Self {
        match self.0 {
            Repr::Inline { width, low, high } => Self(Repr::Inline { width, low, high }),
            _ => {
                std::hint::cold_path();
                Self(self.0.clone())
            }
        }
    }
}

/// Bits at and above `width` are always zero.
#[derive(Clone)]
enum Repr {
    // Two words, because a `u128`'s alignment would double the size of every operand.
    Inline { width: u32, low: u64, high: u64 },
    Wide { width: u32, bits: Box<BigUint> },
    Traced { width: u32, formula: Formula, bits: Box<BigUint> },
}

impl Int {
    /// The low `width` bits of `value`, zero-extended.
    #[inline]
    pub fn new(width: u32, value: u128) -> Self {
        let mask = |bits: u32| u64::MAX >> (64 - bits);
        let (low, high) = (value as u64, (value >> 64) as u64);
        match width {
            1..=64 => Self(Repr::Inline { width, low: low & mask(width), high: 0 }),
            65..=128 => Self(Repr::Inline { width, low, high: high & mask(width - 64) }),
            _ => Self::of_rare_width(width, value),
        }
    }

    #[cold]
    fn of_rare_width(width: u32, value: u128) -> Self {
        match width {
            0 => Self(Repr::Inline { width, low: 0, high: 0 }),
            _ => Self(Repr::Wide { width, bits: Box::new(value.into()) }),
        }
    }

    /// The low `width` bits of `value`, sign-extended.
    pub fn signed(width: u32, value: i128) -> Self {
        Self::new(width.min(128), value as u128).sext(width)
    }

    #[inline]
    pub fn zero(width: u32) -> Self {
        match width {
            ..=128 => Self(Repr::Inline { width, low: 0, high: 0 }),
            _ => Self::of_rare_width(width, 0),
        }
    }

    pub fn one(width: u32) -> Self {
        Self::new(width, 1)
    }

    pub fn all_ones(width: u32) -> Self {
        Self::low_bits(width, width)
    }

    pub fn signed_min(width: u32) -> Self {
        Self::one_bit(width, width.saturating_sub(1))
    }

    pub fn signed_max(width: u32) -> Self {
        Self::low_bits(width, width.saturating_sub(1))
    }

    pub fn one_bit(width: u32, index: u32) -> Self {
        Self::one(width).shl(index)
    }

    /// A mask of the lowest `count` bits.
    pub fn low_bits(width: u32, count: u32) -> Self {
        match count.min(width) {
            count @ 0..=128 => Self::new(width, u128::MAX.checked_shr(128 - count).unwrap_or(0)),
            count => Self::from_big(width, (BigUint::from(1u8) << count) - 1u8),
        }
    }

    /// A mask of the highest `count` bits.
    pub fn high_bits(width: u32, count: u32) -> Self {
        !Self::low_bits(width, width.saturating_sub(count))
    }

    /// Reads digits with an optional minus sign, keeping the low `width` bits.
    pub fn parse(width: u32, text: &str, radix: u32) -> Option<Self> {
        if let Ok(value) = i128::from_str_radix(text, radix) {
            return Some(Self::signed(width, value));
        }
        let (sign, magnitude) = BigInt::parse_bytes(text.as_bytes(), radix)?.into_parts();
        let magnitude = Self::from_big(width, magnitude);
        Some(if sign == Sign::Minus { -magnitude } else { magnitude })
    }

    fn from_big(width: u32, mut bits: BigUint) -> Self {
        if bits.bits() > u64::from(width) {
            bits &= (BigUint::from(1u8) << width) - 1u8;
        }
        if width > 128 {
            return Self(Repr::Wide { width, bits: Box::new(bits) });
        }
        Self::new(width, u128::try_from(bits).unwrap_or(0))
    }

    fn to_big(&self) -> BigUint {
        match &self.0 {
            Repr::Inline { .. } => self.low_u128().into(),
            Repr::Wide { bits, .. } => (**bits).clone(),
            Repr::Traced { .. } => self.decided().to_big(),
        }
    }

    fn is_inline(&self) -> bool {
        matches!(self.0, Repr::Inline { .. })
    }

    #[inline]
    fn zip(
        &self,
        other: &Self,
        operator: Operator,
        inline: fn(u128, u128) -> u128,
        wide: fn(BigUint, BigUint) -> BigUint,
    ) -> Self {
        if self.is_inline() && other.is_inline() {
            Self::new(self.width(), inline(self.low_u128(), other.low_u128()))
        } else {
            self.zip_wide(other, operator, wide)
        }
    }

    #[cold]
    fn zip_wide(
        &self,
        other: &Self,
        operator: Operator,
        wide: fn(BigUint, BigUint) -> BigUint,
    ) -> Self {
        let operate = |a: &Self, b: &Self| Self::from_big(a.width(), wide(a.to_big(), b.to_big()));
        match self.width() == other.width() {
            true => operate(&self.untraced(), &other.untraced()).made_by(operator, &[self, other]),
            false => operate(self, other),
        }
    }
}

/// Reading the value.
impl Int {
    pub fn width(&self) -> u32 {
        let (Repr::Inline { width, .. } | Repr::Wide { width, .. } | Repr::Traced { width, .. }) =
            self.0;
        width
    }

    /// The lowest 128 bits.
    #[inline]
    pub fn low_u128(&self) -> u128 {
        match self.0 {
            Repr::Inline { low, high, .. } => u128::from(high) << 64 | u128::from(low),
            _ => self.boxed_low_u128(),
        }
    }

    #[cold]
    fn boxed_low_u128(&self) -> u128 {
        let Repr::Wide { bits, .. } = &self.0 else { return self.decided().low_u128() };
        let words = bits.iter_u64_digits().take(2).rev();
        words.fold(0, |high, word| high << 64 | u128::from(word))
    }

    /// Whether it survives being cut to `width` bits and extended again.
    pub fn fits(&self, width: u32, is_signed: bool) -> bool {
        width >= self.width() || self.trunc(width).extended(self.width(), is_signed) == *self
    }

    /// The unsigned value, if it fits.
    pub fn to_u64(&self) -> Option<u64> {
        self.fits(64, false).then(|| self.low_u128() as u64)
    }

    /// The signed value, if it fits.
    #[inline]
    pub fn to_i64(&self) -> Option<i64> {
        match self.0 {
            Repr::Inline { width: width @ 1..=64, low, .. } => {
                Some((low << (64 - width)) as i64 >> (64 - width))
            }
            _ => self.wide_to_i64(),
        }
    }

    #[cold]
    fn wide_to_i64(&self) -> Option<i64> {
        self.fits(64, true).then(|| self.sext(64).low_u128() as i64)
    }

    /// The unsigned value, or `limit` if that is smaller.
    pub fn at_most(&self, limit: u32) -> u32 {
        let is_below = self.is_less(&Self::new(32, limit.into()), false);
        if is_below { self.low_u128() as u32 } else { limit }
    }

    pub fn bit(&self, index: u32) -> bool {
        match &self.0 {
            Repr::Inline { low, .. } if index < 64 => low >> index & 1 == 1,
            Repr::Inline { .. } => self.low_u128().checked_shr(index).unwrap_or(0) & 1 == 1,
            Repr::Wide { bits, .. } => bits.bit(index.into()),
            Repr::Traced { .. } => !self.extract(index, 1).is_zero(),
        }
    }

    #[inline]
    pub fn is_zero(&self) -> bool {
        matches!(self.0, Repr::Inline { low: 0, high: 0, .. })
            || !self.is_inline() && self.is_boxed_zero()
    }

    #[cold]
    fn is_boxed_zero(&self) -> bool {
        *self == Self::zero(self.width())
    }

    pub fn is_one(&self) -> bool {
        self.width() > 0 && *self == Self::one(self.width())
    }

    pub fn is_all_ones(&self) -> bool {
        self.complement().is_zero()
    }

    pub fn is_negative(&self) -> bool {
        self.bit(self.width().saturating_sub(1))
    }

    pub fn is_signed_min(&self) -> bool {
        self.width() > 0 && *self == Self::signed_min(self.width())
    }

    /// Whether it is one or more ones with only zeros above them.
    pub fn is_mask(&self) -> bool {
        !self.is_zero() && (self & (self + Self::one(self.width()))).is_zero()
    }

    /// `n` if the unsigned value is 2^n.
    pub fn exact_log2(&self) -> Option<u32> {
        let has_no_second = || (self & (self - Self::one(self.width()))).is_zero();
        (!self.is_zero() && has_no_second()).then(|| self.trailing_zeros())
    }

    /// How many bits the unsigned value needs.
    pub fn active_bits(&self) -> u32 {
        match &self.0 {
            Repr::Inline { .. } => 128 - self.low_u128().leading_zeros(),
            Repr::Wide { bits, .. } => bits.bits() as u32,
            Repr::Traced { width, .. } => width - self.zeros_above().low_u128() as u32,
        }
    }

    /// How many bits the signed value needs.
    pub fn significant_bits(&self) -> u32 {
        self.width() + 1 - self.sign_bits()
    }

    /// How many of the top bits equal the sign bit, itself included.
    pub fn sign_bits(&self) -> u32 {
        if self.is_negative() { self.leading_ones() } else { self.leading_zeros() }
    }

    pub fn count_ones(&self) -> u32 {
        match &self.0 {
            Repr::Inline { .. } => self.low_u128().count_ones(),
            Repr::Wide { bits, .. } => bits.count_ones() as u32,
            Repr::Traced { .. } => self.population().low_u128() as u32,
        }
    }

    pub fn leading_zeros(&self) -> u32 {
        self.width() - self.active_bits()
    }

    pub fn leading_ones(&self) -> u32 {
        (!self).leading_zeros()
    }

    pub fn trailing_zeros(&self) -> u32 {
        match &self.0 {
            Repr::Inline { width, .. } => self.low_u128().trailing_zeros().min(*width),
            Repr::Wide { width, bits } => bits.trailing_zeros().map_or(*width, |n| n as u32),
            Repr::Traced { .. } => self.zeros_below().low_u128() as u32,
        }
    }

    pub fn trailing_ones(&self) -> u32 {
        (!self).trailing_zeros()
    }

    pub fn unsigned_cmp(&self, other: &Self) -> Ordering {
        if self.is_inline() && other.is_inline() {
            self.low_u128().cmp(&other.low_u128())
        } else if self.is_traced() || other.is_traced() {
            self.traced_order(other)
        } else {
            self.to_big().cmp(&other.to_big())
        }
    }

    pub fn signed_cmp(&self, other: &Self) -> Ordering {
        other.is_negative().cmp(&self.is_negative()).then_with(|| self.unsigned_cmp(other))
    }
}

/// Making new values.
impl Int {
    /// Zero-extends or truncates.
    #[inline]
    pub fn zext(&self, width: u32) -> Self {
        if self.is_inline() { Self::new(width, self.low_u128()) } else { self.zext_boxed(width) }
    }

    #[cold]
    fn zext_boxed(&self, width: u32) -> Self {
        match self.0 {
            Repr::Traced { width: own, .. } if own == width => self.clone(),
            Repr::Traced { .. } if width == 0 => Self::zero(0),
            Repr::Traced { .. } => self.traced(Operator::Zext, |it| it.zext(width)),
            Repr::Wide { .. } if width > 128 => Self::from_big(width, self.to_big()),
            _ => Self::new(width, self.low_u128()),
        }
    }

    /// Sign-extends or truncates.
    pub fn sext(&self, width: u32) -> Self {
        match width > self.width() {
            true if self.is_traced() => self.traced(Operator::Sext, |it| it.sext(width)),
            true if self.is_negative() => !(!self).zext(width),
            _ => self.zext(width),
        }
    }

    pub fn extended(&self, width: u32, is_signed: bool) -> Self {
        if is_signed { self.sext(width) } else { self.zext(width) }
    }

    pub fn trunc(&self, width: u32) -> Self {
        self.zext(width)
    }

    /// The `width` bits that start at `offset`.
    pub fn extract(&self, offset: u32, width: u32) -> Self {
        self.lshr(offset).zext(width)
    }

    /// This value with `part` written over the bits that start at `offset`.
    pub fn insert(&self, offset: u32, part: &Self) -> Self {
        let hole = Self::low_bits(self.width(), part.width()).shl(offset);
        self & !hole | part.zext(self.width()).shl(offset)
    }

    /// Copies of this value side by side, filling `width` bits.
    pub fn repeat(&self, width: u32) -> Self {
        let (mut all, mut filled) = (self.zext(width), self.width().max(1));
        while filled < width {
            all = all.shl(filled) | all;
            filled *= 2;
        }
        all
    }

    pub fn shl(&self, amount: u32) -> Self {
        match &self.0 {
            _ if amount >= self.width() => Self::zero(self.width()),
            Repr::Inline { width, .. } => Self::new(*width, self.low_u128() << amount),
            Repr::Wide { width, bits } => Self::from_big(*width, &**bits << amount),
            Repr::Traced { .. } => self.shl_by(&Self::new(32, amount.into())),
        }
    }

    pub fn lshr(&self, amount: u32) -> Self {
        match &self.0 {
            _ if amount >= self.width() => Self::zero(self.width()),
            Repr::Inline { width, .. } => Self::new(*width, self.low_u128() >> amount),
            Repr::Wide { width, bits } => Self::from_big(*width, &**bits >> amount),
            Repr::Traced { .. } => self.lshr_by(&Self::new(32, amount.into())),
        }
    }

    pub fn ashr(&self, amount: u32) -> Self {
        match self.0 {
            Repr::Traced { .. } => self.ashr_by(&Self::new(32, amount.into())),
            _ if self.is_negative() => !(!self).lshr(amount),
            _ => self.lshr(amount),
        }
    }

    pub fn rotate_left(&self, amount: u32) -> Self {
        let amount = amount % self.width().max(1);
        self.shl(amount) | self.lshr(self.width() - amount)
    }

    pub fn reverse_bits(&self) -> Self {
        self.reverse_chunks(1)
    }

    pub fn swap_bytes(&self) -> Self {
        self.reverse_chunks(8)
    }

    fn reverse_chunks(&self, chunk: u32) -> Self {
        let width = self.width();
        if width < 2 * chunk {
            return self.clone();
        }
        let half = width / chunk / 2 * chunk;
        let low = self.trunc(half).reverse_chunks(chunk);
        let high = self.extract(half, width - half).reverse_chunks(chunk);
        high.zext(width).insert(width - half, &low)
    }

    pub fn abs(&self) -> Self {
        if self.is_negative() { -self } else { self.clone() }
    }

    /// `None` when dividing by zero, as for the three below.
    pub fn udiv(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.zip(divisor, Operator::Udiv, |a, b| a / b, |a, b| a / b))
    }

    pub fn urem(&self, divisor: &Self) -> Option<Self> {
        (!divisor.is_zero()).then(|| self.zip(divisor, Operator::Urem, |a, b| a % b, |a, b| a % b))
    }

    pub fn sdiv(&self, divisor: &Self) -> Option<Self> {
        let quotient = self.abs().udiv(&divisor.abs())?;
        Some(if self.is_negative() == divisor.is_negative() { quotient } else { -quotient })
    }

    pub fn srem(&self, divisor: &Self) -> Option<Self> {
        let remainder = self.abs().urem(&divisor.abs())?;
        Some(if self.is_negative() { -remainder } else { remainder })
    }

    pub fn umin(&self, other: &Self) -> Self {
        if self.unsigned_cmp(other).is_le() { self } else { other }.clone()
    }

    pub fn umax(&self, other: &Self) -> Self {
        if self.unsigned_cmp(other).is_ge() { self } else { other }.clone()
    }

    pub fn smin(&self, other: &Self) -> Self {
        if self.signed_cmp(other).is_le() { self } else { other }.clone()
    }

    pub fn smax(&self, other: &Self) -> Self {
        if self.signed_cmp(other).is_ge() { self } else { other }.clone()
    }

    #[inline]
    fn complement(&self) -> Self {
        match self.0 {
            Repr::Inline { width, .. } => Self::new(width, !self.low_u128()),
            _ => self.boxed_complement(),
        }
    }

    #[cold]
    fn boxed_complement(&self) -> Self {
        match self.is_traced() {
            true => self.traced(Operator::Not, Self::complement),
            false => self ^ Self::all_ones(self.width()),
        }
    }
}

/// Implements an operator for every mix of values and references.
macro_rules! operator {
    ($trait:ident $method:ident |$a:ident| $body:expr) => {
        operator!(@unary $trait $method Int, |$a| $body);
        operator!(@unary $trait $method &Int, |$a| $body);
    };
    ($trait:ident $method:ident |$a:ident, $b:ident| $body:expr) => {
        operator!(@binary $trait $method Int, Int, |$a, $b| $body);
        operator!(@binary $trait $method Int, &Int, |$a, $b| $body);
        operator!(@binary $trait $method &Int, Int, |$a, $b| $body);
        operator!(@binary $trait $method &Int, &Int, |$a, $b| $body);
    };
    (@unary $trait:ident $method:ident $ty:ty, |$a:ident| $body:expr) => {
        impl ops::$trait for $ty {
            type Output = Int;
            fn $method(self) -> Int {
                let $a: &Int = &self;
                $body
            }
        }
    };
    (@binary $trait:ident $method:ident $left:ty, $right:ty, |$a:ident, $b:ident| $body:expr) => {
        impl ops::$trait<$right> for $left {
            type Output = Int;
            fn $method(self, other: $right) -> Int {
                let ($a, $b): (&Int, &Int) = (&self, &other);
                $body
            }
        }
    };
}

fn difference(a: &Int, b: &Int) -> Int {
    if a.is_traced() || b.is_traced() {
        let b = b.zext(a.width());
        (a.untraced() - b.untraced()).made_by(Operator::Sub, &[a, &b])
    } else if a.is_inline() {
        Int::new(a.width(), a.low_u128().wrapping_sub(b.low_u128()))
    } else {
        a + !b.zext(a.width()) + Int::one(a.width())
    }
}

operator!(Not not |a| a.complement());
operator!(Neg neg |a| difference(&Int::zero(a.width()), a));
operator!(Add add |a, b| a.zip(b, Operator::Add, u128::wrapping_add, ops::Add::add));
operator!(Sub sub |a, b| difference(a, b));
operator!(Mul mul |a, b| a.zip(b, Operator::Mul, u128::wrapping_mul, ops::Mul::mul));
operator!(BitAnd bitand |a, b| a.zip(b, Operator::And, ops::BitAnd::bitand, ops::BitAnd::bitand));
operator!(BitOr bitor |a, b| a.zip(b, Operator::Or, ops::BitOr::bitor, ops::BitOr::bitor));
operator!(BitXor bitxor |a, b| a.zip(b, Operator::Xor, ops::BitXor::bitxor, ops::BitXor::bitxor));

/// The signed value in decimal, as MIR prints it.
impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = self.untraced();
        match value.to_i64() {
            Some(value) => value.fmt(f),
            None if value.is_negative() => write!(f, "-{}", value.abs().to_big()),
            None => value.to_big().fmt(f),
        }
    }
}

impl fmt::UpperHex for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::UpperHex::fmt(&self.untraced().to_big(), f)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "i{} {self}", self.width())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLES: [i64; 9] = [0, 1, -1, 7, -8, 255, 0x1234_5678, i64::MAX, i64::MIN];

    #[test]
    fn every_width_agrees_with_i128() {
        for width in [128, 129, 200] {
            for (a, b) in SAMPLES.iter().flat_map(|&a| SAMPLES.map(|b| (a, b))) {
                let (a, b) = (i128::from(a), i128::from(b));
                let int = |value| Int::signed(width, value);
                assert_eq!(int(a) + int(b), int(a + b));
                assert_eq!(int(a) - int(b), int(a - b));
                assert_eq!(int(a) * int(b), int(a * b));
                assert_eq!(int(a) ^ !int(b), int(a ^ !b));
                assert_eq!(int(a).sdiv(&int(b)), a.checked_div(b).map(int));
                assert_eq!(int(a).srem(&int(b)), a.checked_rem(b).map(int));
                assert_eq!(int(a).signed_cmp(&int(b)), a.cmp(&b));
                assert_eq!(int(a).ashr(3), int(a >> 3));
                assert_eq!((int(a) * int(b)).to_string(), (a * b).to_string());
            }
        }
    }

    #[test]
    fn wide_values_parse_and_print() {
        let min = Int::signed_min(256);
        assert_eq!(Int::parse(256, &min.to_string(), 10), Some(min));
        assert_eq!(Int::parse(8, "255", 10).and_then(|int| int.to_i64()), Some(-1));
    }

    #[test]
    fn reverses_odd_widths() {
        assert_eq!(Int::new(5, 0b00011).reverse_bits(), Int::new(5, 0b11000));
        assert_eq!(Int::new(48, 0x0102_0304_0506).swap_bytes(), Int::new(48, 0x0605_0403_0201));
    }
}
