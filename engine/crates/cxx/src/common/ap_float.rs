//! `APFloat`.

use std::cmp::Ordering;

use gisel_mir::num::{Float, FloatFormat, Int, Rounding};

use super::Native;
use crate::{Call, Result, Section, Value, error, require};

/// In the order of `fltSemantics` in the header.
const FORMATS: [FloatFormat; 5] = {
    use FloatFormat::*;
    [Half, BFloat, Single, Double, Quad]
};

pub const SECTION: Section<Native> = Section {
    title: "APFloat",
    header: include_str!("ap_float.h"),
    calls: &[
        ("explicit APFloat::APFloat(double)", |c| {
            Ok(Float::from_f64(FloatFormat::Double, double(c)?).into())
        }),
        ("explicit APFloat::APFloat(fltSemantics)", |c| Ok(Float::from_bits(format(c)?, 0).into())),
        ("APFloat::APFloat(fltSemantics, uint64_t)", |c| {
            Ok(Float::from_int(format(c)?, &Int::signed(64, c.int(1)?), false).into())
        }),
        ("APFloat::APFloat(fltSemantics, APInt)", |c| {
            let (format, bits) = (format(c)?, c.ap_int(1)?);
            require(bits.width() == format.width(), || {
                format!("a {} does not have {} bits", format.name(), bits.width())
            })?;
            Ok(Float::of_int(format, &bits).into())
        }),
        ("fltSemantics getFltSemanticForLLT(LLT)", |c| {
            let ty = c.ty(0)?;
            let format = ty.float_format().filter(|_| ty.is_scalar());
            format.map(semantics).ok_or_else(|| error(format!("there is no float of type {ty}")))
        }),
        ("fltSemantics APFloat::getSemantics()", |c| Ok(semantics(this(c)?.format()))),
        ("APInt APFloat::bitcastToAPInt()", |c| Ok(this(c)?.bitcast().into())),
        ("double APFloat::{convertToDouble convertToFloat}()", |c| {
            Ok(Value::Double(this(c)?.to_f64()))
        }),
        ("bool APFloat::isNaN()", |c| Ok(this(c)?.is_nan().into())),
        ("bool APFloat::isSignaling()", |c| Ok(this(c)?.is_signalling().into())),
        ("bool APFloat::isInfinity()", |c| Ok(this(c)?.is_infinite().into())),
        ("bool APFloat::isZero()", |c| Ok(this(c)?.is_zero().into())),
        ("bool APFloat::isNegative()", |c| Ok(this(c)?.is_negative().into())),
        ("bool APFloat::isDenormal()", |c| {
            let size = this(c)?.abs();
            Ok((!size.is_zero() && size.bitcast().fits(size.format().fraction_bits(), false))
                .into())
        }),
        ("bool APFloat::isExactlyValue(double)", |c| Ok(this(c)?.is_exactly(double(c)?).into())),
        ("cmpResult APFloat::compare(APFloat)", |c| {
            let (a, b) = both(c)?;
            let outcomes = [Ordering::Less, Ordering::Equal, Ordering::Greater];
            Ok(outcomes.iter().take_while(|&&it| a.compare(b) != Some(it)).count().into())
        }),
        ("APFloat APFloat::operator-()", |c| Ok(this(c)?.negated().into())),
        ("APFloat APFloat::operator+(APFloat)", |c| both(c).map(|(a, b)| a.plus(b).into())),
        ("APFloat APFloat::operator-(APFloat)", |c| both(c).map(|(a, b)| a.minus(b).into())),
        ("APFloat APFloat::operator*(APFloat)", |c| both(c).map(|(a, b)| a.times(b).into())),
        ("APFloat APFloat::operator/(APFloat)", |c| both(c).map(|(a, b)| a.over(b).into())),
        ("APFloat APFloat::integral_(RoundingMode)", |c| {
            use Rounding::*;
            let modes =
                [TowardZero, NearestTiesToEven, TowardPositive, TowardNegative, NearestTiesToAway];
            let mode =
                modes.get(c.unsigned(0)? as usize).ok_or_else(|| error("this is no mode"))?;
            Ok(this(c)?.round_to_integral(*mode).into())
        }),
        ("double sqrt(double)", |c| Ok(Value::Double(double(c)?.sqrt()))),
        ("double log2(double)", |c| Ok(Value::Double(double(c)?.log2()))),
        ("APFloat APFloat::fused_(APFloat, APFloat)", |c| {
            let ((a, b), addend) = (both(c)?, c.arg(1).ap_float()?);
            require(a.format() == addend.format(), || "the addend has another format".into())?;
            Ok(a.mul_add(b, addend).into())
        }),
        ("APFloat APFloat::makeQuiet()", |c| Ok(this(c)?.quieted().into())),
        ("APFloat APFloat::nan_(fltSemantics)", |c| Ok(Float::nan(format(c)?, true, 0).into())),
        ("APFloat APFloat::in_(fltSemantics)", |c| Ok(this(c)?.convert(format(c)?).into())),
        ("APFloat APFloat::of_(APInt, bool)", |c| {
            Ok(Float::from_int(this(c)?.format(), &c.ap_int(0)?, c.truth(1)?).into())
        }),
        ("void APFloat::nearest_(RoundingMode)", |c| match c.int(0)? {
            NEAREST_TIES_TO_EVEN => Ok(Value::Void),
            _ => Err(crate::unimplemented("arithmetic in this rounding mode")),
        }),
    ],
};

const NEAREST_TIES_TO_EVEN: i128 = 1;

fn this(c: &Call) -> Result<Float> {
    c.this()?.ap_float()
}

fn both(c: &Call) -> Result<(Float, Float)> {
    let (a, b) = (this(c)?, c.arg(0).ap_float()?);
    require(a.format() == b.format(), || {
        format!("these APFloats are a {} and a {}", a.format().name(), b.format().name())
    })?;
    Ok((a, b))
}

fn double(c: &Call) -> Result<f64> {
    if let Value::Double(value) = *c.arg(0) { Ok(value) } else { Err(c.arg(0).is_not("a double")) }
}

fn format(c: &Call) -> Result<FloatFormat> {
    FORMATS.get(c.unsigned(0)? as usize).copied().ok_or_else(|| error("this is no float format"))
}

fn semantics(format: FloatFormat) -> Value {
    FORMATS.iter().take_while(|&&it| it != format).count().into()
}
