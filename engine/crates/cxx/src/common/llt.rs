//! `LLT` and `TypeSize`.

use gisel_mir::limits::{LANES, SCALAR_BITS};
use gisel_mir::mir::Ty;
use gisel_mir::num::FloatFormat;

use super::Native;
use crate::integer::Meaning;
use crate::{Call, IntKind, Integer, Result, Section, Value, error, require};

pub const SECTION: Section<Native> = Section {
    title: "Types",
    header: include_str!("llt.h"),
    calls: &[
        ("LLT::LLT()", |_| Ok(Ty::NONE.into())),
        ("LLT LLT::scalar(unsigned)", |c| Ok(Ty::scalar(width(c, 0)?).into())),
        ("LLT LLT::integer(unsigned)", |c| Ok(Ty::integer(width(c, 0)?).into())),
        ("LLT LLT::pointer(unsigned, unsigned)", |c| {
            Ok(Ty::pointer(c.unsigned(0)?, width(c, 1)?).into())
        }),
        ("LLT LLT::floatIEEE(unsigned)", |c| float(c.unsigned(0)?)),
        ("LLT LLT::{float16 float32 float64 float128}()", |c| {
            float(c.name["float".len()..].parse().unwrap_or_default())
        }),
        ("LLT LLT::bfloat16()", |_| Ok(Ty::float(FloatFormat::BFloat).into())),
        ("LLT LLT::vector_(unsigned, bool, LLT)", vector),
        ("bool LLT::isValid()", |c| test(c, Ty::is_some)),
        ("bool LLT::isScalar()", |c| test(c, Ty::is_scalar)),
        ("bool LLT::isPointer()", |c| test(c, Ty::is_pointer)),
        ("bool LLT::isVector()", |c| test(c, Ty::is_vector)),
        ("bool LLT::isFixedVector()", |c| test(c, Ty::is_fixed_vector)),
        ("bool LLT::{isScalable isScalableVector}()", |c| test(c, Ty::is_scalable)),
        ("bool LLT::isPointerOrPointerVector()", |c| test(c, Ty::holds_pointers)),
        ("bool LLT::isInteger()", |c| test(c, |ty| ty.holds_integers() && ty.is_scalar())),
        ("bool LLT::isFloat()", |c| test(c, |ty| ty.holds_floats() && ty.is_scalar())),
        ("bool LLT::isBFloat16()", |c| test(c, |ty| ty.holds_bfloats() && ty.is_scalar())),
        ("bool LLT::isIntegerOrIntegerVector()", |c| test(c, Ty::holds_integers)),
        ("bool LLT::isFloatOrFloatVector()", |c| test(c, Ty::holds_floats)),
        ("unsigned LLT::lanes_()", |c| Ok(this_vector(c)?.lanes().into())),
        ("uint16_t LLT::getNumElements()", |c| {
            let ty = this_vector(c)?;
            require(!ty.is_scalable(), || format!("{ty} has no fixed number of elements"))?;
            Ok(ty.lanes().into())
        }),
        ("TypeSize LLT::getSizeInBits()", |c| size(c, Ty::bits)),
        ("TypeSize LLT::getSizeInBytes()", |c| size(c, Ty::bytes)),
        ("unsigned LLT::getScalarSizeInBits()", |c| Ok(c.this()?.ty()?.element_bits().into())),
        ("unsigned LLT::getAddressSpace()", |c| {
            let ty = c.this()?.ty()?;
            require(ty.holds_pointers(), || format!("{ty} is not a pointer"))?;
            Ok(ty.address_space().into())
        }),
        ("LLT LLT::getScalarType()", |c| Ok(c.this()?.ty()?.element().into())),
        ("LLT LLT::getElementType()", |c| Ok(this_vector(c)?.element().into())),
        ("LLT LLT::changeElementType(LLT)", |c| {
            let (ty, element) = (c.this()?.ty()?, c.ty(0)?);
            require(!ty.is_vector() || !element.is_vector(), || format!("{element} is a vector"))?;
            Ok(if ty.is_vector() { ty.with_element(element) } else { element }.into())
        }),
        ("LLT LLT::changeElementSize(unsigned)", |c| {
            let ty = c.this()?.ty()?;
            require(!ty.holds_pointers(), || format!("the elements of {ty} cannot change size"))?;
            Ok(ty.with_element_bits(width(c, 0)?).into())
        }),
        ("bool TypeSize::isScalable()", |c| {
            Ok((c.this()?.integer()?.meaning == Meaning::Scalable).into())
        }),
        ("uint64_t TypeSize::getKnownMinValue()", |c| {
            Ok((c.this()?.integer()?.raw() as u64).into())
        }),
    ],
};

fn width(c: &Call, index: usize) -> Result<u32> {
    let bits = c.unsigned(index)?;
    require((1..=SCALAR_BITS).contains(&bits), || {
        format!("a type has from 1 to {SCALAR_BITS} bits, not {bits}")
    })?;
    Ok(bits)
}

fn float(bits: u32) -> Result<Value> {
    let format =
        FloatFormat::of_width(bits).ok_or_else(|| error(format!("there is no f{bits}")))?;
    Ok(Ty::float(format).into())
}

fn vector(c: &mut Call) -> Result<Value> {
    let (lanes, is_scalable, element) = (c.unsigned(0)?, c.truth(1)?, c.ty(2)?);
    let least = if is_scalable { 1 } else { 2 };
    require((least..=LANES).contains(&lanes), || {
        format!("a vector has from {least} to {LANES} elements, not {lanes}")
    })?;
    require(element.is_some() && !element.is_vector(), || {
        format!("{element} cannot be an element of a vector")
    })?;
    let make = if is_scalable { Ty::scalable_vector } else { Ty::vector };
    Ok(make(lanes, element).into())
}

fn test(c: &mut Call, holds: fn(Ty) -> bool) -> Result<Value> {
    Ok(holds(c.this()?.ty()?).into())
}

fn this_vector(c: &Call) -> Result<Ty> {
    let ty = c.this()?.ty()?;
    require(ty.is_vector(), || format!("{ty} is not a vector"))?;
    Ok(ty)
}

fn size(c: &mut Call, measure: fn(Ty) -> u32) -> Result<Value> {
    let ty = c.this()?.ty()?;
    let meaning = if ty.is_scalable() { Meaning::Scalable } else { Meaning::Plain };
    Ok(Value::Int(Integer::new(IntKind::UINT64, measure(ty).into()).meaning(meaning)))
}
