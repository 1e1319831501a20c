//! What a line of a built-in table asks of a query, and the type that it answers with.
//!
//! These are data, so that one line can be both evaluated and written as C++. A `usize` in them is
//! a type index.

use gisel_mir::config::{CodeModel, Feature, Subtarget};
use gisel_mir::mir::{AtomicOrdering, Ty, ty::F16};

use super::Query;

#[derive(Clone, Copy)]
pub enum Test<'a> {
    Is(usize, Ty),
    In(usize, &'a [Ty]),
    /// The first types are those of one of these.
    Signatures(&'a [&'a [Ty]]),
    Same(usize, usize),
    Scalar(usize),
    Vector(usize),
    FixedVector(usize),
    /// It is a fixed vector of at most so many lanes.
    LanesUpTo(usize, u32),
    /// It is a pointer or a vector of them.
    Pointers(usize),
    /// It is this type, or a vector of it.
    Holds(usize, Ty),
    /// It holds `f16` itself, and not `s16`.
    Halves(usize),
    Bfloats(usize),
    /// The first is the type of the second's lanes.
    LaneOf(usize, usize),
    Less(Size<'a>, Size<'a>),
    AtMost(Size<'a>, Size<'a>),
    Equal(Size<'a>, Size<'a>),
    Among(Size<'a>, &'a [u32]),
    PowerOfTwo(Size<'a>),
    Odd(Size<'a>),
    /// It is the type in memory.
    InMemory(usize),
    OrderedFrom(AtomicOrdering),
    Has(Feature),
    SmallCodeModel,
    Not(&'a Self),
    All(&'a [Self]),
    Any(&'a [Self]),
}

#[derive(Clone, Copy)]
pub enum Size<'a> {
    N(u32),
    Bits(usize),
    ElementBits(usize),
    /// C++ may ask this only of a fixed vector.
    Lanes(usize),
    MemoryBits,
    MemoryBytes,
    Twice(&'a Self),
    Quotient(&'a Self, &'a Self),
}

/// What the type that an action changes is to become.
#[derive(Clone, Copy)]
pub enum NewType<'a> {
    To(Ty),
    Like(usize),
    WithElement(Ty),
    WithElementBits(Size<'a>),
    WithLanes(Size<'a>),
    /// The bits of an element, and the lanes.
    Reshaped(Size<'a>, Size<'a>),
    WithPowerOfTwoLanes,
}

impl Test<'_> {
    pub(super) fn holds(&self, query: &Query, subtarget: &Subtarget) -> bool {
        let types = &query.types;
        let holds = |test: &Self| test.holds(query, subtarget);
        match *self {
            Self::Is(index, ty) => types[index] == ty,
            Self::In(index, list) => list.contains(&types[index]),
            Self::Signatures(list) => list.iter().any(|it| types.starts_with(it)),
            Self::Same(a, b) => types[a] == types[b],
            Self::Scalar(index) => types[index].is_scalar(),
            Self::Vector(index) => types[index].is_vector(),
            Self::FixedVector(index) => types[index].is_fixed_vector(),
            Self::LanesUpTo(index, most) => {
                types[index].is_fixed_vector() && types[index].lanes() <= most
            }
            Self::Pointers(index) => types[index].holds_pointers(),
            Self::Holds(index, element) => types[index].element() == element,
            Self::Halves(index) => types[index].element().is_exactly(F16),
            Self::Bfloats(index) => types[index].holds_bfloats(),
            Self::LaneOf(lane, vector) => types[lane] == types[vector].element(),
            Self::Less(a, b) => a.of(query) < b.of(query),
            Self::AtMost(a, b) => a.of(query) <= b.of(query),
            Self::Equal(a, b) => a.of(query) == b.of(query),
            Self::Among(size, list) => list.contains(&size.of(query)),
            Self::PowerOfTwo(size) => size.of(query).is_power_of_two(),
            Self::Odd(size) => !size.of(query).is_multiple_of(2),
            Self::InMemory(index) => types[index] == query.memory.ty,
            Self::OrderedFrom(least) => query.memory.ordering >= Some(least),
            Self::Has(feature) => subtarget.has(feature),
            Self::SmallCodeModel => subtarget.code_model == CodeModel::Small,
            Self::Not(test) => !holds(test),
            Self::All(tests) => tests.iter().all(holds),
            Self::Any(tests) => tests.iter().any(holds),
        }
    }
}

impl Size<'_> {
    fn of(&self, query: &Query) -> u32 {
        match *self {
            Self::N(number) => number,
            Self::Bits(index) => query.types[index].bits(),
            Self::ElementBits(index) => query.types[index].element_bits(),
            Self::Lanes(index) => query.types[index].lanes(),
            Self::MemoryBits => query.memory.ty.bits(),
            Self::MemoryBytes => query.memory.ty.bytes(),
            Self::Twice(size) => size.of(query).saturating_mul(2),
            Self::Quotient(a, b) => a.of(query) / b.of(query).max(1),
        }
    }
}

impl NewType<'_> {
    pub(super) fn of(&self, query: &Query, index: usize) -> Ty {
        let old = query.types[index];
        match *self {
            Self::To(ty) => ty,
            Self::Like(other) => query.types[other],
            Self::WithElement(element) => old.with_element(element),
            Self::WithElementBits(bits) => old.with_element_bits(bits.of(query)),
            Self::WithLanes(lanes) => old.with_lanes(lanes.of(query)),
            Self::Reshaped(bits, lanes) => {
                old.with_element_bits(bits.of(query)).with_lanes(lanes.of(query))
            }
            Self::WithPowerOfTwoLanes => old.with_lanes(old.lanes().next_power_of_two()),
        }
    }
}
