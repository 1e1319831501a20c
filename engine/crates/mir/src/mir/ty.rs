//! Low-level types: a size and a shape. Only after LLVM 22 may a scalar say what it holds.

use std::fmt;
use std::hash::{Hash, Hasher};

use serde::{Deserialize, Serialize};

use crate::config::Release;
use crate::num::FloatFormat;

/// LLVM's `LLT`: a scalar, a pointer, or a vector of either.
///
/// `==` is LLVM's, and so is not transitive: `s32` equals both `i32` and `f32`, which differ.
/// [`Ty::is_exactly`] tells all three apart.
///
/// A pass names the type that LLVM 23 would, such as [`I32`]. A function of a release without
/// typed scalars keeps only the size.
#[derive(Clone, Copy, Default, Eq, Serialize, Deserialize)]
pub struct Ty {
    // Two plain words are passed in registers and compared in two steps, which five fields are not.
    /// The lanes above the element's bits. Zero lanes unless it is a vector.
    size: u64,
    /// The address space above [`SCALABLE`] and the [`KIND`].
    sort: u64,
}

const KIND: u64 = 0xff;
const SCALABLE: u64 = 0x100;

/// The kinds. Zero is that of [`Ty::NONE`].
const POINTER: u64 = 1;
const UNTYPED: u64 = 2;
const INTEGER: u64 = 3;
const IEEE: u64 = 4;
const BFLOAT: u64 = 5;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum ScalarKind {
    /// `s32`: any value of that size.
    Untyped,
    /// `i32`
    Integer,
    /// `f32`: IEEE 754's binary format of that size.
    Ieee,
    /// `bf16`
    Bfloat,
}

impl ScalarKind {
    const PREFIXES: [(Self, &str); 4] =
        [(Self::Untyped, "s"), (Self::Integer, "i"), (Self::Ieee, "f"), (Self::Bfloat, "bf")];

    /// The kind that MIR writes with these letters before the size.
    pub fn named(prefix: &str) -> Option<Self> {
        Self::PREFIXES.iter().find(|it| it.1 == prefix).map(|it| it.0)
    }

    pub fn prefix(self) -> &'static str {
        Self::PREFIXES[self as usize].1
    }
}

pub const S1: Ty = Ty::scalar(1);
pub const S8: Ty = Ty::scalar(8);
pub const S16: Ty = Ty::scalar(16);
pub const S32: Ty = Ty::scalar(32);
pub const S64: Ty = Ty::scalar(64);
pub const S128: Ty = Ty::scalar(128);
pub const I1: Ty = Ty::integer(1);
pub const I8: Ty = Ty::integer(8);
pub const I16: Ty = Ty::integer(16);
pub const I32: Ty = Ty::integer(32);
pub const I64: Ty = Ty::integer(64);
pub const I128: Ty = Ty::integer(128);
pub const BF16: Ty = Ty::float(FloatFormat::BFloat);
pub const F16: Ty = Ty::float(FloatFormat::Half);
pub const F32: Ty = Ty::float(FloatFormat::Single);
pub const F64: Ty = Ty::float(FloatFormat::Double);
pub const F128: Ty = Ty::float(FloatFormat::Quad);
pub const P0: Ty = Ty::pointer(0, 64);
pub const V2S8: Ty = Ty::vector(2, S8);
pub const V4S8: Ty = Ty::vector(4, S8);
pub const V8S8: Ty = Ty::vector(8, S8);
pub const V16S8: Ty = Ty::vector(16, S8);
pub const V2S16: Ty = Ty::vector(2, S16);
pub const V4S16: Ty = Ty::vector(4, S16);
pub const V8S16: Ty = Ty::vector(8, S16);
pub const V2S32: Ty = Ty::vector(2, S32);
pub const V4S32: Ty = Ty::vector(4, S32);
pub const V2S64: Ty = Ty::vector(2, S64);
pub const V8I8: Ty = Ty::vector(8, I8);
pub const V16I8: Ty = Ty::vector(16, I8);
pub const V4I16: Ty = Ty::vector(4, I16);
pub const V8I16: Ty = Ty::vector(8, I16);
pub const V2I32: Ty = Ty::vector(2, I32);
pub const V4I32: Ty = Ty::vector(4, I32);
pub const V2I64: Ty = Ty::vector(2, I64);
pub const V4BF16: Ty = Ty::vector(4, BF16);
pub const V8BF16: Ty = Ty::vector(8, BF16);
pub const V4F16: Ty = Ty::vector(4, F16);
pub const V8F16: Ty = Ty::vector(8, F16);
pub const V2F32: Ty = Ty::vector(2, F32);
pub const V4F32: Ty = Ty::vector(4, F32);
pub const V2F64: Ty = Ty::vector(2, F64);
pub const V2P0: Ty = Ty::vector(2, P0);

impl Ty {
    /// The type of a physical register, of a register with only a class, and of an unknown size.
    pub const NONE: Self = Self { size: 0, sort: 0 };

    pub const fn scalar(bits: u32) -> Self {
        Self::of_kind(ScalarKind::Untyped, bits)
    }

    pub const fn integer(bits: u32) -> Self {
        Self::of_kind(ScalarKind::Integer, bits)
    }

    pub const fn float(format: FloatFormat) -> Self {
        let is_bfloat = matches!(format, FloatFormat::BFloat);
        Self::of_kind(if is_bfloat { ScalarKind::Bfloat } else { ScalarKind::Ieee }, format.width())
    }

    pub const fn of_kind(kind: ScalarKind, bits: u32) -> Self {
        let kind = match kind {
            ScalarKind::Untyped => UNTYPED,
            ScalarKind::Integer => INTEGER,
            ScalarKind::Ieee => IEEE,
            ScalarKind::Bfloat => BFLOAT,
        };
        Self { size: bits as u64, sort: kind }
    }

    pub const fn pointer(address_space: u32, bits: u32) -> Self {
        Self { size: bits as u64, sort: (address_space as u64) << 32 | POINTER }
    }

    /// A fixed vector of `element`'s elements. One lane gives the element itself.
    pub const fn vector(lanes: u32, element: Self) -> Self {
        element.shaped(if lanes == 1 { 0 } else { lanes }, false)
    }

    pub const fn scalable_vector(min_lanes: u32, element: Self) -> Self {
        element.shaped(min_lanes, true)
    }

    const fn shaped(self, lanes: u32, is_scalable: bool) -> Self {
        Self {
            size: (lanes as u64) << 32 | self.element_bits() as u64,
            sort: self.sort & !SCALABLE | if is_scalable { SCALABLE } else { 0 },
        }
    }

    fn kind(self) -> u64 {
        self.sort & KIND
    }

    fn vector_lanes(self) -> u32 {
        (self.size >> 32) as u32
    }

    pub fn is_some(self) -> bool {
        self.kind() != 0
    }

    pub fn is_scalar(self) -> bool {
        self.scalar_kind().is_some() && !self.is_vector()
    }

    /// That of a scalar, or of a vector's scalar lanes.
    pub fn scalar_kind(self) -> Option<ScalarKind> {
        match self.kind() {
            UNTYPED => Some(ScalarKind::Untyped),
            INTEGER => Some(ScalarKind::Integer),
            IEEE => Some(ScalarKind::Ieee),
            BFLOAT => Some(ScalarKind::Bfloat),
            _ => None,
        }
    }

    /// Whether it is `i32` or the like, or a vector of them. `s32` is not.
    pub fn holds_integers(self) -> bool {
        self.kind() == INTEGER
    }

    /// Whether it is `f32`, `bf16` or the like, or a vector of them. `s32` is not.
    pub fn holds_floats(self) -> bool {
        matches!(self.kind(), IEEE | BFLOAT)
    }

    pub fn holds_bfloats(self) -> bool {
        self.kind() == BFLOAT
    }

    /// The format that a float operation reads each lane in.
    pub fn float_format(self) -> Option<FloatFormat> {
        match self.holds_bfloats() {
            true => Some(FloatFormat::BFloat),
            false => FloatFormat::of_width(self.element_bits()),
        }
    }

    pub fn is_exactly(self, other: Self) -> bool {
        (self.size, self.sort) == (other.size, other.sort)
    }

    /// The type as `release` has it.
    pub fn in_release(self, release: Release) -> Self {
        if release.has_typed_scalars() { self } else { self.untyped() }
    }

    /// `s32` for `i32` or `f32`, lane by lane. Pointers stay.
    pub fn untyped(self) -> Self {
        if self.scalar_kind().is_some() {
            Self { sort: self.sort & !KIND | UNTYPED, ..self }
        } else {
            self
        }
    }

    /// The same shape, with IEEE floats of its lanes' size if there are any.
    pub fn as_floats(self) -> Self {
        self.with_element(F32).with_element_bits(self.element_bits())
    }

    /// The same shape, with integers of its lanes' size.
    pub fn as_integers(self) -> Self {
        self.with_element(Self::integer(self.element_bits()))
    }

    pub fn is_pointer(self) -> bool {
        self.kind() == POINTER && !self.is_vector()
    }

    pub fn is_vector(self) -> bool {
        self.vector_lanes() != 0
    }

    pub fn is_fixed_vector(self) -> bool {
        self.is_vector() && !self.is_scalable()
    }

    pub fn is_scalable(self) -> bool {
        self.sort & SCALABLE != 0
    }

    /// Whether it is a pointer or a vector of them.
    pub fn holds_pointers(self) -> bool {
        self.kind() == POINTER
    }

    /// One for a scalar or a pointer, and the least count for a scalable vector.
    pub fn lanes(self) -> u32 {
        self.vector_lanes().max(1)
    }

    /// The type of one lane, or the type itself if it is no vector.
    pub fn element(self) -> Self {
        Self::vector(1, self)
    }

    pub const fn element_bits(self) -> u32 {
        self.size as u32
    }

    pub fn bits(self) -> u32 {
        self.element_bits().saturating_mul(self.lanes())
    }

    /// The size in bytes, rounded up.
    pub fn bytes(self) -> u32 {
        self.bits().div_ceil(8)
    }

    pub fn address_space(self) -> u32 {
        (self.sort >> 32) as u32
    }

    /// The same shape with another element.
    pub fn with_element(self, element: Self) -> Self {
        element.shaped(self.vector_lanes(), self.is_scalable())
    }

    /// An integer stays one, and so does an IEEE float if there is one of that size.
    pub fn with_element_bits(self, bits: u32) -> Self {
        let kind = match self.scalar_kind() {
            Some(ScalarKind::Integer) => ScalarKind::Integer,
            Some(ScalarKind::Ieee) if FloatFormat::of_width(bits).is_some() => ScalarKind::Ieee,
            _ => ScalarKind::Untyped,
        };
        self.with_element(Self::of_kind(kind, bits))
    }

    pub fn with_lanes(self, lanes: u32) -> Self {
        if self.is_scalable() {
            Self::scalable_vector(lanes, self)
        } else {
            Self::vector(lanes, self)
        }
    }

    /// Whether both have the same lanes, or both are not vectors.
    pub fn same_shape(self, other: Self) -> bool {
        (self.vector_lanes(), self.is_scalable()) == (other.vector_lanes(), other.is_scalable())
    }
}

impl PartialEq for Ty {
    fn eq(&self, other: &Self) -> bool {
        let is_loosely = |a: Self, b: Self| a.sort == b.untyped().sort;
        self.size == other.size
            && (self.sort == other.sort || is_loosely(*self, *other) || is_loosely(*other, *self))
    }
}

impl Hash for Ty {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.size.hash(state);
    }
}

impl fmt::Display for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.scalar_kind() {
            _ if self.is_scalable() => {
                write!(f, "<vscale x {} x {}>", self.vector_lanes(), self.element())
            }
            _ if self.is_vector() => write!(f, "<{} x {}>", self.vector_lanes(), self.element()),
            Some(kind) => write!(f, "{}{}", kind.prefix(), self.element_bits()),
            None if self.is_some() => write!(f, "p{}", self.address_space()),
            None => f.write_str("no type"),
        }
    }
}

impl fmt::Debug for Ty {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn scalars_of_one_size_differ_by_kind() {
        let types = ScalarKind::PREFIXES.map(|(kind, _)| Ty::vector(4, Ty::of_kind(kind, 16)));
        assert_eq!(types.map(|ty| ty.element().to_string()), ["s16", "i16", "f16", "bf16"]);
        assert_eq!(types.map(|ty| ty.is_exactly(V4S16)), [true, false, false, false]);
        assert_eq!(types.map(|ty| ty == V4S16), [true; 4]);
        assert_eq!(types.map(|ty| ty.element() == F16), [true, false, true, false]);
    }
}
