//! The multipliers that stand in for division by a constant.
//!
//! `x / d` is `x * m >> p` for `m = ceil(2^p / d)`, once `p` is large enough that the error of `m`
//! cannot reach the next quotient for the largest `x`. We take the least such `p`, as Granlund and
//! Montgomery, and LLVM, do.

use gisel_mir::num::Int;

/// `q = umulh(x >> pre_shift, factor)`, then `q >> post_shift`. If the true multiplier needs one
/// bit more than `factor` has, `q` first becomes `((x - q) >> 1) + q`.
#[derive(Clone, Debug, PartialEq)]
pub struct Unsigned {
    pub pre_shift: u32,
    pub factor: Int,
    pub overflows: bool,
    pub post_shift: u32,
}

/// `q = smulh(x, factor) + x * addend`, then `q >> shift`, rounded towards zero.
#[derive(Clone, Debug, PartialEq)]
pub struct Signed {
    pub factor: Int,
    pub addend: i64,
    pub shift: u32,
}

impl Unsigned {
    /// For a divisor of 2 or more, and dividends with this many leading zeros.
    pub fn new(divisor: &Int, leading_zeros: u32) -> Option<Self> {
        let width = divisor.width();
        let (multiplier, shift) =
            least_multiplier(divisor, Dividends::Below(width - leading_zeros))?;
        let overflows = multiplier.active_bits() > width;
        // Dividing out the even part first leaves spare bits in the dividend.
        if overflows && !divisor.bit(0) {
            let pre_shift = divisor.trailing_zeros();
            let odd = Self::new(&divisor.lshr(pre_shift), leading_zeros + pre_shift)?;
            return Some(Self { pre_shift, ..odd });
        }
        let post_shift = shift.checked_sub(overflows.into())?;
        Some(Self { pre_shift: 0, factor: multiplier.trunc(width), overflows, post_shift })
    }
}

impl Signed {
    /// For a divisor other than 0, 1 and -1.
    pub fn new(divisor: &Int) -> Option<Self> {
        let (width, negative) = (divisor.width(), divisor.is_negative());
        let (multiplier, shift) = least_multiplier(&divisor.abs(), Dividends::Signed { negative })?;
        let factor = if negative { -multiplier.trunc(width) } else { multiplier.trunc(width) };
        // `smulh` reads a multiplier that fills the sign bit as 2^width less than it is.
        let addend = match (negative, factor.is_negative()) {
            (false, true) => 1,
            (true, false) if !factor.is_zero() => -1,
            _ => 0,
        };
        Some(Self { factor, addend, shift })
    }
}

enum Dividends {
    /// Unsigned, below 2 to this power.
    Below(u32),
    /// Signed, with the sign of the divisor.
    Signed { negative: bool },
}

/// The least `(m, p - width)` that is right for all `dividends`.
fn least_multiplier(divisor: &Int, dividends: Dividends) -> Option<(Int, u32)> {
    let width = divisor.width();
    let wide = 2 * width + 2;
    let (one, d) = (Int::one(wide), divisor.zext(wide));
    // Rounding a negative product towards zero needs an error above zero, even for a power of two.
    let (end, exact_is_fine) = match dividends {
        Dividends::Below(bits) => (Int::one_bit(wide, bits), true),
        Dividends::Signed { negative } => {
            (Int::one_bit(wide, width - 1) + Int::new(wide, negative.into()), false)
        }
    };
    // The last dividend before a multiple of d is the one that an error would spoil first.
    let critical = &end - &one - end.urem(&d)?;
    (width..=2 * width).find_map(|p| {
        let power = Int::one_bit(wide, p);
        let multiplier = (&power - Int::new(wide, exact_is_fine.into())).udiv(&d)? + &one;
        let error = &multiplier * &d - &power;
        (&critical * &error).unsigned_cmp(&power).is_lt().then_some((multiplier, p - width))
    })
}

/// The number that an odd `value` multiplies to 1, modulo 2^width.
pub fn inverse(value: &Int) -> Int {
    // Each step of Newton's method doubles the bits that are right, starting from three.
    let two = Int::new(value.width(), 2);
    (0..=value.width().ilog2()).fold(value.clone(), |guess, _| &guess * (&two - value * &guess))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn unsigned_multipliers_divide_every_byte() {
        for d in 2..=255u32 {
            let magic = Unsigned::new(&Int::new(8, d.into()), 0).unwrap();
            for x in 0..=255u32 {
                let q = ((x >> magic.pre_shift) * magic.factor.low_u128() as u32) >> 8;
                let q = if magic.overflows { (x - q) / 2 + q } else { q };
                assert_eq!(q >> magic.post_shift, x / d, "{x} / {d}");
            }
        }
    }

    #[test]
    fn signed_multipliers_divide_every_byte() {
        for d in (-128..=127i64).filter(|d| d.abs() > 1) {
            let magic = Signed::new(&Int::signed(8, d.into())).unwrap();
            for x in -128..=127i64 {
                let q =
                    (((x * magic.factor.to_i64().unwrap()) >> 8) + x * magic.addend) >> magic.shift;
                assert_eq!(q + i64::from(q < 0), x / d, "{x} / {d}");
            }
        }
    }

    #[test]
    fn inverses_multiply_to_one() {
        for (width, value) in [(1, 1), (8, 3), (32, 25), (200, 12345)] {
            let value = Int::new(width, value);
            assert!((&value * inverse(&value)).is_one());
        }
    }
}
