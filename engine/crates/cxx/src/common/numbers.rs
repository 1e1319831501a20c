//! `MathExtras.h`, `bit.h` and the predicates of comparisons.

use gisel_mir::num::Int;

use super::{Native, ap_int};
use crate::syntax::Shape;
use crate::{Call, IntKind, Integer, Result, Section, Value, error, require};

pub const SECTION: Section<Native> = Section {
    title: "Integers and predicates",
    header: include_str!("numbers.h"),
    calls: &[
        ("int popcount(auto)", |c| ap_int::count(&bits(c)?.population())),
        ("int countl_zero(auto)", |c| ap_int::count(&bits(c)?.zeros_above())),
        ("int countl_one(auto)", |c| ap_int::count(&(!bits(c)?).zeros_above())),
        ("int countr_zero(auto)", |c| ap_int::count(&bits(c)?.zeros_below())),
        ("int countr_one(auto)", |c| ap_int::count(&(!bits(c)?).zeros_below())),
        ("bool isInt(int64_t)", |c| Ok(bits(c)?.fits(count(c)?, true).into())),
        ("bool isUInt(uint64_t)", |c| Ok(bits(c)?.fits(count(c)?, false).into())),
        (
            "auto {maskTrailingOnes maskLeadingOnes maskTrailingZeros maskLeadingZeros}(unsigned)",
            mask,
        ),
        ("auto numeric_limits::max()", |c| kind(c).map(|kind| of_kind(kind, kind.max()))),
        ("auto numeric_limits::min()", |c| kind(c).map(|kind| of_kind(kind, kind.min()))),
        ("Predicate predicate_(unsigned)", |c| Ok(c.arg(0).predicate()?.into())),
        ("Predicate CmpInst::getInversePredicate(Predicate)", |c| {
            Ok(c.arg(0).predicate()?.inverse().into())
        }),
        ("Predicate CmpInst::getSwappedPredicate(Predicate)", |c| {
            Ok(c.arg(0).predicate()?.swapped().into())
        }),
    ],
};

/// The argument's bits, at the width of its type.
fn bits(c: &Call) -> Result<Int> {
    c.arg(0).bits()
}

fn count(c: &Call) -> Result<u32> {
    match c.template_argument()?.shape {
        Shape::Count(count) => Ok(count),
        _ => Err(error(format!("{} needs a <number>", c.name))),
    }
}

fn kind(c: &Call) -> Result<IntKind> {
    match c.template_argument()?.shape {
        Shape::Int(kind) => Ok(kind),
        _ => Err(error(format!("{} needs an <integer type>", c.name))),
    }
}

fn of_kind(kind: IntKind, value: i128) -> Value {
    Value::Int(Integer::new(kind, value))
}

fn mask(c: &mut Call) -> Result<Value> {
    let (kind, count) = (kind(c)?, c.unsigned(0)?);
    let width = u32::from(kind.bits);
    require(count <= width, || format!("a mask of {count} bits does not fit in {width}"))?;
    let ones = match c.name.contains("Trailing") {
        true => Int::low_bits(width, count),
        false => Int::high_bits(width, count),
    };
    let mask = if c.name.ends_with("Ones") { ones } else { !ones };
    Ok(of_kind(kind, mask.low_u128() as i128))
}
