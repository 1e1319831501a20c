//! Probabilities in LLVM's fixed point, with its rounding.

use std::ops::{Add, Div, Sub};

/// A share of 2^31. Sums and differences stay between none and all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Chance(pub u32);

impl Chance {
    pub const NEVER: Self = Self(0);
    pub const ALWAYS: Self = Self(1 << 31);

    /// To the nearest.
    pub fn of(part: u64, whole: u64) -> Self {
        let scaled = u128::from(part) << 31;
        Self(((scaled + u128::from(whole / 2)) / u128::from(whole.max(1))) as u32)
    }

    /// Scales them to make a whole. If none has a chance, all get the same.
    pub fn normalize(chances: &mut [Self]) {
        let (sum, count) =
            (chances.iter().map(|it| u64::from(it.0)).sum::<u64>(), chances.len() as u64);
        for it in chances {
            *it = if sum == 0 { Self::of(1, count) } else { Self::of(it.0.into(), sum) };
        }
    }
}

impl Add for Chance {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self(self.0.saturating_add(other.0)).min(Self::ALWAYS)
    }
}

impl Sub for Chance {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self(self.0.saturating_sub(other.0))
    }
}

impl Div<u32> for Chance {
    type Output = Self;

    fn div(self, divisor: u32) -> Self {
        Self(self.0 / divisor)
    }
}

impl std::iter::Sum for Chance {
    fn sum<I: Iterator<Item = Self>>(chances: I) -> Self {
        chances.fold(Self::NEVER, Add::add)
    }
}
