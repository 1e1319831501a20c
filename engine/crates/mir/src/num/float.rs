//! An IEEE float of a format chosen at run time, computed with LLVM's own arithmetic.

use std::cmp::Ordering;
use std::fmt;
use std::hash::{Hash, Hasher};

pub use rustc_apfloat::Round as Rounding;
use rustc_apfloat::{Float as _, FloatConvert, Status, ieee};

use super::Int;
use super::formula::Formula;
use crate::config::Release;

/// Equality is of the bits: NaN equals itself, and the two zeros differ.
#[derive(Clone, Copy)]
pub struct Float {
    format: FloatFormat,
    words: [u64; 2],
    /// That of its bits.
    formula: Option<Formula>,
}

impl PartialEq for Float {
    fn eq(&self, other: &Self) -> bool {
        self.format == other.format && self.bitcast() == other.bitcast()
    }
}

impl Eq for Float {}

impl Hash for Float {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (self.format, self.words).hash(state);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFormat {
    Half,
    BFloat,
    Single,
    Double,
    Quad,
}

impl FloatFormat {
    const ALL: [Self; 5] = [Self::Half, Self::BFloat, Self::Single, Self::Double, Self::Quad];

    /// The format that a scalar of this many bits holds.
    pub fn of_width(width: u32) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.width() == width)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|format| format.name() == name)
    }

    pub fn name(self) -> &'static str {
        ["half", "bfloat", "float", "double", "fp128"][self as usize]
    }

    pub const fn width(self) -> u32 {
        [16, 16, 32, 64, 128][self as usize]
    }

    /// The stored bits of the significand.
    pub fn fraction_bits(self) -> u32 {
        [10, 7, 23, 52, 112][self as usize]
    }

    fn infinity(self) -> u128 {
        self.sign_bit() - (1 << self.fraction_bits())
    }

    fn sign_bit(self) -> u128 {
        1 << (self.width() - 1)
    }

    fn quiet_bit(self) -> u128 {
        1 << (self.fraction_bits() - 1)
    }
}

/// Evaluates `$body` with `$ty` naming the `rustc_apfloat` type of `$format`.
macro_rules! with_format {
    ($format:expr, $ty:ident => $body:expr) => {
        with_format!($format, $ty => $body; Half BFloat Single Double Quad)
    };
    ($format:expr, $ty:ident => $body:expr; $($name:ident)*) => {
        match $format {
            $(FloatFormat::$name => {
                type $ty = ieee::$name;
                $body
            })*
        }
    };
}

/// Defines operations that round to nearest, ties to even.
macro_rules! arithmetic {
    ($($(#[$doc:meta])* $name:ident($($other:ident),*) = $method:ident($($extra:expr)?);)*) => {$(
        $(#[$doc])*
        pub fn $name(self, $($other: Self),*) -> Self {
            let bits = with_format!(self.format, F => F::from_bits(self.bits())
                .$method($(F::from_bits($other.bits()),)* $($extra)?).value.to_bits());
            Self::from_bits(self.format, bits)
        }
    )*};
}

const NEAREST: Rounding = Rounding::NearestTiesToEven;

impl Float {
    pub fn from_bits(format: FloatFormat, bits: u128) -> Self {
        let bits = bits & (u128::MAX >> (128 - format.width()));
        Self { format, words: [bits as u64, (bits >> 64) as u64], formula: None }
    }

    /// The float with these bits, which must be as many as the format has.
    pub fn of_int(format: FloatFormat, bits: &Int) -> Self {
        Self { formula: bits.formula(), ..Self::from_bits(format, bits.untraced().low_u128()) }
    }

    /// See [`Int::untraced`].
    pub fn untraced(self) -> Self {
        Self { formula: None, ..self }
    }

    /// `value`, rounded to `format`.
    pub fn from_f64(format: FloatFormat, value: f64) -> Self {
        Self::from_bits(FloatFormat::Double, value.to_bits().into()).convert(format)
    }

    /// The decimal number, rounded to `format`.
    pub fn from_decimal(format: FloatFormat, text: &str) -> Option<Self> {
        // The library reads more than decimals, and may panic on what is none.
        let double: f64 = text.parse().ok()?;
        let near = Self::from_f64(format, double);
        if format != FloatFormat::Quad {
            return Some(near);
        }
        Some(Self::from_bits(format, text.parse::<ieee::Quad>().ok()?.to_bits()))
    }

    /// `value`, rounded to `format`.
    pub fn from_int(format: FloatFormat, value: &Int, signed: bool) -> Self {
        let negative = signed && value.is_negative();
        let magnitude = if negative { -value } else { value.clone() };
        // Bits that do not fit still decide the rounding, so they leave a trace in the lowest.
        let dropped = magnitude.active_bits().saturating_sub(128);
        let sticky = dropped > 0 && magnitude.trailing_zeros() < dropped;
        let top = magnitude.lshr(dropped).low_u128() | u128::from(sticky);
        let bits =
            with_format!(format, F => F::from_u128(top).value.scalbn(dropped as i32).to_bits());
        let float = Self::from_bits(format, bits);
        if negative { float.negated() } else { float }
    }

    pub fn infinity(format: FloatFormat) -> Self {
        Self::from_bits(format, format.infinity())
    }

    pub fn nan(format: FloatFormat, quiet: bool, payload: u128) -> Self {
        let fraction = match payload & (format.quiet_bit() - 1) {
            payload if quiet => payload | format.quiet_bit(),
            0 => format.quiet_bit() >> 1,
            payload => payload,
        };
        Self::from_bits(format, format.infinity() | fraction)
    }

    pub fn format(self) -> FloatFormat {
        self.format
    }

    pub fn bits(self) -> u128 {
        self.bitcast().low_u128()
    }

    /// The same bits as an integer.
    #[inline]
    pub fn bitcast(self) -> Int {
        let bits = self.int(u128::from(self.words[1]) << 64 | u128::from(self.words[0]));
        if self.formula.is_some() { bits.with_formula(self.formula) } else { bits }
    }

    fn int(self, bits: u128) -> Int {
        Int::new(self.format.width(), bits)
    }

    fn masked(self, mask: u128) -> Int {
        self.bitcast() & self.int(mask)
    }

    fn magnitude(self) -> Int {
        self.masked(!self.format.sign_bit())
    }

    pub fn to_f64(self) -> f64 {
        f64::from_bits(self.convert(FloatFormat::Double).bits() as u64)
    }

    /// Rounds towards zero. `None` for NaN, for what does not fit, and past 128 bits.
    pub fn to_int(self, width: u32, signed: bool) -> Option<Int> {
        let limit = width.clamp(1, 128) as usize;
        let result = with_format!(self.format, F => {
                    let value = F::from_bits(self.bits());
                    if signed && limit == 1 {
        // The library cannot do one signed bit, whose values are 0 and -1.
        (-value).to_u128(1).map(|int| Int::new(width, int))
        } else if signed {
        value.to_i128(limit).map(|int| Int::signed(width, int))
                    } else {
                        value.to_u128(limit).map(|int| Int::new(width, int))
                    }
                });
        (!result.status.contains(Status::INVALID_OP)).then_some(result.value)
    }

    /// Rounds to another format. A signalling NaN comes out quiet.
    pub fn convert(self, format: FloatFormat) -> Self {
        if format == self.format {
            return self;
        }
        // Quad holds every other format exactly, so going through it rounds only once.
        let quad: ieee::Quad =
            with_format!(self.format, F => F::from_bits(self.bits()).convert(&mut false).value);
        let bits =
            with_format!(format, F => FloatConvert::<F>::convert(quad, &mut false).value.to_bits());
        Self::from_bits(format, bits)
    }

    /// Converts without losing a bit of the value or of a NaN, if that is possible.
    pub fn convert_exactly(self, format: FloatFormat) -> Option<Self> {
        let convert = |float: Self, format: FloatFormat| match float.convert(format) {
            quiet if float.is_signalling() => {
                Self::from_bits(format, quiet.bits() & !format.quiet_bit())
            }
            converted => converted,
        };
        let converted = convert(self, format);
        (convert(converted, self.format) == self).then_some(converted)
    }

    pub fn is_nan(self) -> bool {
        self.int(self.format.infinity()).is_less(&self.magnitude(), false)
    }

    pub fn is_signalling(self) -> bool {
        self.is_nan() && self.masked(self.format.quiet_bit()).is_zero()
    }

    pub fn is_infinite(self) -> bool {
        self.magnitude() == self.int(self.format.infinity())
    }

    pub fn is_zero(self) -> bool {
        self.magnitude().is_zero()
    }

    pub fn is_negative(self) -> bool {
        self.bitcast().is_negative()
    }

    /// Whether it has the very bits of `value` in its own format.
    pub fn is_exactly(self, value: f64) -> bool {
        self == Self::from_f64(self.format, value)
    }

    /// IEEE's comparison: `None` if either is NaN.
    pub fn compare(self, other: Self) -> Option<Ordering> {
        let rank = |float: Self| {
            let magnitude = float.magnitude().zext(128);
            if float.is_negative() { -magnitude } else { magnitude }
        };
        (!self.is_nan() && !other.is_nan()).then(|| rank(self).signed_cmp(&rank(other)))
    }

    pub fn negated(self) -> Self {
        Self::of_int(self.format, &(self.bitcast() ^ self.int(self.format.sign_bit())))
    }

    pub fn abs(self) -> Self {
        Self::of_int(self.format, &self.magnitude())
    }

    pub fn with_sign_of(self, other: Self) -> Self {
        if self.is_negative() == other.is_negative() { self } else { self.negated() }
    }

    pub fn quieted(self) -> Self {
        let quiet = if self.is_nan() { self.format.quiet_bit() } else { 0 };
        Self::from_bits(self.format, self.bits() | quiet)
    }

    pub fn round_to_integral(self, rounding: Rounding) -> Self {
        let bits = with_format!(self.format, F => {
            F::from_bits(self.bits()).round_to_integral(rounding).value.to_bits()
        });
        Self::from_bits(self.format, bits)
    }

    arithmetic! {
        plus(other) = add_r(NEAREST);
        minus(other) = sub_r(NEAREST);
        times(other) = mul_r(NEAREST);
        over(other) = div_r(NEAREST);
        /// C's `fmod`.
        modulo(other) = c_fmod();
        mul_add(factor, addend) = mul_add_r(NEAREST);
    }
}

impl Float {
    /// The literal as `release` prints it.
    pub fn literal(mut self, release: Release) -> String {
        self = self.untraced();
        if !release.writes_floats_in_own_format() {
            return self.to_string();
        }
        let sign = if self.is_negative() { '-' } else { '+' };
        match self.bits() & (self.format.quiet_bit() - 1) {
            _ if self.is_infinite() => format!("{sign}inf"),
            payload if self.is_signalling() => format!("{sign}snan({payload:#X})"),
            0 if self.is_nan() => format!("{sign}qnan"),
            payload if self.is_nan() => format!("{sign}nan({payload:#X})"),
            _ => {
                let short = with_format!(self.format, F => format!("{:#1$.6}", F::from_bits(self.bits()), 0));
                match Self::from_decimal(self.format, &short) == Some(self) {
                    true => short,
                    false => self.as_own_bits(),
                }
            }
        }
    }

    /// A literal that `release` reads in MIR. LLVM 23 prints `+inf` and `+qnan` there, but reads neither.
    pub fn readable_literal(self, release: Release) -> String {
        let is_word =
            release.writes_floats_in_own_format() && (self.is_infinite() || self.is_nan());
        if is_word { self.as_own_bits() } else { self.literal(release) }
    }

    fn as_own_bits(self) -> String {
        format!("f0x{:01$X}", self.bits(), self.format.width() as usize / 4)
    }
}

/// The literal as LLVM 22 prints it: six digits where they are exact, otherwise hexadecimal.
impl fmt::Display for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (value, [low, high]) = (self.untraced(), self.words);
        let double = match self.format {
            FloatFormat::Half => return write!(f, "0xH{low:04X}"),
            FloatFormat::BFloat => return write!(f, "0xR{low:04X}"),
            FloatFormat::Quad => return write!(f, "0xL{low:016X}{high:016X}"),
            _ => value.convert_exactly(FloatFormat::Double).unwrap_or(value).to_f64(),
        };
        // LLVM's six digits are not always the nearest, so 0.999 is printed in hexadecimal.
        let short = format!("{:#1$.6}", ieee::Double::from_bits(double.to_bits().into()), 0);
        if double.is_finite() && short.parse() == Ok(double) {
            return f.write_str(&short);
        }
        write!(f, "0x{:X}", double.to_bits())
    }
}

impl fmt::Debug for Float {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {self}", self.format.name())
    }
}

#[cfg(test)]
mod tests {
    use super::FloatFormat::*;
    use super::*;

    #[test]
    fn prints_as_llvm_does() {
        let text = |format, value| Float::from_f64(format, value).to_string();
        assert_eq!(text(Single, -0.5), "-5.000000e-01");
        assert_eq!(text(Single, 0.1), "0x3FB99999A0000000");
        assert_eq!(text(Double, 1e100), "1.000000e+100");
        assert_eq!(text(Half, 1.0), "0xH3C00");
        assert_eq!(Float::nan(Single, false, 0).to_string(), "0x7FF4000000000000");
    }

    #[test]
    fn wide_integers_round_once() {
        let just_past_a_tie = Int::one_bit(200, 180) | Int::one_bit(200, 127) | Int::one(200);
        let rounded = Float::from_int(Double, &just_past_a_tie, false).to_f64();
        assert_eq!(rounded, 2f64.powi(180).next_up());
    }
}
