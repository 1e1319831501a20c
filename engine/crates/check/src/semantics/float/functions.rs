//! Float functions as single nodes of a term, and their values on constants.
//!
//! A format is told by its width. Which NaN comes out is decided in `ops::float`, not here.

use gisel_mir::mir::Opcode;
use gisel_mir::num::{Float, FloatFormat, Int, Rounding};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FloatFn {
    Add,
    Mul,
    Div,
    Rem,
    Fma,
    Sqrt,
    Convert,
    /// From a signed integer.
    FromInt,
    /// To a signed integer, towards zero and clamping.
    ToInt,
    /// To a whole number, as this opcode rounds.
    Round(Opcode),
    /// Times two to the power of a signed integer.
    Scale,
    /// The `e` that brings the value into [0.5, 1) when it is divided by 2^e.
    Exponent,
    /// What the C library computes for this opcode, to about a double's precision.
    Library(Opcode),
}

impl FloatFn {
    pub fn commutes(self) -> bool {
        matches!(self, Self::Add | Self::Mul)
    }

    pub fn evaluate(self, args: &[&Int], width: u32) -> Option<Int> {
        let float = |position: usize| {
            let bits = args.get(position)?;
            Some(Float::from_bits(FloatFormat::of_width(bits.width())?, bits.low_u128()))
        };
        let format = FloatFormat::of_width(width);
        let result = match self {
            Self::Add => float(0)?.plus(float(1)?),
            Self::Mul => float(0)?.times(float(1)?),
            Self::Div => float(0)?.over(float(1)?),
            Self::Rem => float(0)?.modulo(float(1)?),
            Self::Fma => float(0)?.mul_add(float(1)?, float(2)?),
            Self::Sqrt => square_root(float(0)?),
            Self::Convert => float(0)?.convert(format?),
            Self::FromInt => Float::from_int(format?, args.first()?, true),
            Self::ToInt => return Some(to_int(float(0)?, width)),
            Self::Round(opcode) => float(0)?.round_to_integral(rounding(opcode)),
            Self::Scale => {
                let exponent = args.get(1)?.sext(128).low_u128() as i128;
                scale(float(0)?, exponent.clamp(-1 << 20, 1 << 20) as i32)
            }
            Self::Exponent => {
                let (significand, exponent) = decompose(float(0)?);
                let top = significand.checked_ilog2().map_or(0, |top| exponent + top as i32 + 1);
                return Some(Int::signed(width, top.into()));
            }
            Self::Library(opcode) => {
                let second = match opcode {
                    Opcode::Fpowi => args.get(1)?.to_i64()? as f64,
                    _ => float(1).map_or(0.0, Float::to_f64),
                };
                Float::from_f64(format?, library(opcode, float(0)?.to_f64(), second))
            }
        };
        // One NaN for all, so that exchanging the operands of a sum changes nothing.
        Some(if result.is_nan() { Float::nan(result.format(), true, 0) } else { result }.bitcast())
    }
}

fn rounding(opcode: Opcode) -> Rounding {
    match opcode {
        Opcode::Fceil => Rounding::TowardPositive,
        Opcode::Ffloor => Rounding::TowardNegative,
        Opcode::IntrinsicTrunc => Rounding::TowardZero,
        Opcode::IntrinsicRound => Rounding::NearestTiesToAway,
        _ => Rounding::NearestTiesToEven,
    }
}

fn library(opcode: Opcode, x: f64, y: f64) -> f64 {
    match opcode {
        Opcode::Fpow | Opcode::Fpowi => x.powf(y),
        Opcode::Fexp => x.exp(),
        Opcode::Fexp2 => x.exp2(),
        Opcode::Fexp10 => 10f64.powf(x),
        Opcode::Flog => x.ln(),
        Opcode::Flog2 => x.log2(),
        Opcode::Flog10 => x.log10(),
        Opcode::Fsin => x.sin(),
        Opcode::Fcos => x.cos(),
        Opcode::Ftan => x.tan(),
        Opcode::Fasin => x.asin(),
        Opcode::Facos => x.acos(),
        Opcode::Fatan => x.atan(),
        Opcode::Fatan2 => x.atan2(y),
        Opcode::Fsinh => x.sinh(),
        Opcode::Fcosh => x.cosh(),
        _ => x.tanh(),
    }
}

fn bias(format: FloatFormat) -> i32 {
    (1 << (format.width() - format.fraction_bits() - 2)) - 1
}

/// The magnitude of a finite value as `significand * 2^exponent`.
fn decompose(value: Float) -> (u128, i32) {
    let (bits, fraction_bits) = (value.abs().bits(), value.format().fraction_bits());
    let field = (bits >> fraction_bits) as i32;
    let significand = bits & ((1 << fraction_bits) - 1) | u128::from(field != 0) << fraction_bits;
    (significand, field.max(1) - bias(value.format()) - fraction_bits as i32)
}

/// `significand * 2^exponent`, rounded to nearest with ties to even.
fn compose(format: FloatFormat, significand: u128, exponent: i32) -> Float {
    let Some(top) = significand.checked_ilog2() else { return Float::from_bits(format, 0) };
    let (fraction_bits, bias) = (format.fraction_bits() as i32, bias(format));
    let field = (top as i32 + exponent + bias).max(1);
    if field > 2 * bias {
        return Float::infinity(format);
    }
    let dropped = field - bias - fraction_bits - exponent;
    let kept = match dropped {
        ..=0 => significand << -dropped,
        1..127 => {
            (significand + (1 << (dropped - 1)) - 1 + (significand >> dropped & 1)) >> dropped
        }
        _ => 0,
    };
    Float::from_bits(format, ((field as u128 - 1) << fraction_bits) + kept)
}

fn scale(value: Float, by: i32) -> Float {
    if value.is_nan() || value.is_infinite() {
        return value;
    }
    let (significand, exponent) = decompose(value);
    compose(value.format(), significand, exponent + by).with_sign_of(value)
}

fn square_root(value: Float) -> Float {
    if value.is_negative() && !value.is_zero() {
        return Float::nan(value.format(), true, 0);
    }
    if value.is_zero() || value.is_nan() || value.is_infinite() {
        return value;
    }
    // Scale up until the root has bits to spare, and mark an inexact one in its lowest bit.
    let (significand, exponent) = decompose(value);
    let room = 238 - significand.ilog2() as i32;
    let shift = room + ((exponent - room) & 1);
    let square = num_bigint::BigUint::from(significand) << shift;
    let root = square.sqrt();
    let inexact = u128::from(&root * &root != square);
    compose(value.format(), u128::try_from(root).unwrap_or(0) | inexact, (exponent - shift) / 2)
}

fn to_int(value: Float, width: u32) -> Int {
    let (significand, exponent) = decompose(value);
    let needed = significand.checked_ilog2().map_or(0, |top| top as i32 + exponent + 2);
    let magnitude = match exponent {
        _ if value.is_nan() => Int::zero(width),
        _ if value.is_infinite() || needed > width as i32 => Int::signed_max(width),
        ..0 => Int::new(width, significand).lshr(exponent.unsigned_abs()),
        _ => Int::new(width, significand).shl(exponent.unsigned_abs()),
    };
    if value.is_negative() { -magnitude } else { magnitude }
}

#[cfg(test)]
mod tests {
    use super::*;

    const SAMPLES: [f64; 8] = [0.0, 5e-324, 3e-310, 0.1, 2.0, 12345.678, 1e300, f64::MAX];

    fn double(value: f64) -> Float {
        Float::from_f64(FloatFormat::Double, value)
    }

    #[test]
    fn roots_scaling_and_truncation_agree_with_the_host() {
        for value in SAMPLES {
            assert_eq!(square_root(double(value)), double(value.sqrt()));
            for by in [-1000, -3, 0, 7, 1000] {
                assert_eq!(scale(double(-value), by), double(-value * 2f64.powi(by)));
            }
            assert_eq!(to_int(double(value), 128), Int::signed(128, value as i128));
        }
    }
}
