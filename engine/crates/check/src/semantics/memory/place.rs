//! Addresses, as far as is known of what they point into, and the record of an access.

use gisel_mir::mir::{Access, InstId, Name};

use super::objects::{ObjectId, ObjectKind};
use crate::semantics::term::Term;
use crate::semantics::value::Value;
use crate::semantics::world::World;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Area {
    Object(ObjectId),
    /// Wherever the function's caller can point, which is not into the function's frame.
    Outside,
    /// That, or any part of the frame that has escaped.
    Anywhere,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Place<'t> {
    pub area: Area,
    /// The offset into an object, or else the address.
    pub at: Term<'t>,
}

/// An address, and the places that it may name, each with the condition on which it does.
#[derive(Clone)]
pub struct Pointer<'t> {
    pub address: Term<'t>,
    pub places: Vec<(Term<'t>, Place<'t>)>,
}

/// One access to memory, which is a promise that the memory is there.
#[derive(Clone)]
pub struct Touch<'t> {
    pub inst: InstId,
    pub when: Term<'t>,
    pub place: Place<'t>,
    pub size: Term<'t>,
    /// How many of those bytes must be there for it not to fault.
    pub needed: Term<'t>,
    /// The place as a base and a constant, and how many bytes from there it is sure to touch.
    pub certain: (Place<'t>, u64, u64),
    pub access: Access,
    pub atomicity: Atomicity,
    /// What its metadata says of aliasing.
    pub aliasing: Name,
    /// How many calls came before it, and how many events.
    pub calls: usize,
    pub events: usize,
    pub time: usize,
    /// The bytes that it found, if it is a load of a known size.
    pub found: Value<'t>,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Atomicity {
    Plain,
    Unordered,
    /// Ordered in the new code, at a point where the old code has no such access.
    Strengthened,
    Ordered,
}

impl<'t> Place<'t> {
    pub fn plus(self, offset: Term<'t>) -> Self {
        Self { at: self.at + offset, ..self }
    }

    /// The same place as a base and a constant.
    pub fn split(self) -> (Self, u64) {
        let (base, offset) = self.at.split_offset();
        let at = base.unwrap_or_else(|| self.at.like(0));
        (Self { at, ..self }, offset.low_u128() as u64)
    }

    pub fn object(self) -> Option<ObjectId> {
        match self.area {
            Area::Object(id) => Some(id),
            _ => None,
        }
    }
}

impl<'t> Touch<'t> {
    pub fn is_atomic(&self) -> bool {
        self.atomicity != Atomicity::Plain
    }

    /// Whether it is sure to touch the byte at `offset` from `base`, which is quick to tell.
    pub fn surely_covers(&self, (base, offset): (Place<'t>, u64)) -> bool {
        let (own_base, start, bytes) = self.certain;
        base == own_base && offset.wrapping_sub(start) < bytes
    }
}

impl<'t> Pointer<'t> {
    pub fn plus(&self, offset: Term<'t>) -> Self {
        let places = self.places.iter().map(|&(guard, place)| (guard, place.plus(offset)));
        Self { address: self.address + offset, places: places.collect() }
    }
}

impl<'t> World<'t> {
    pub fn flat_address(&self, place: Place<'t>) -> Term<'t> {
        place.object().map_or(place.at, |id| self.address_of(id) + place.at)
    }

    /// An input that says which byte of a block is looked at, and so stands for each.
    pub fn offset_into_block(&self) -> Term<'t> {
        self.plain_input("offset into a block", 64)
    }

    pub fn is_slot(&self, area: Area) -> bool {
        matches!(area, Area::Object(id) if self.kind_of(id) == ObjectKind::Slot)
    }

    pub fn is_in_frame(&self, area: Area) -> bool {
        let Area::Object(id) = area else { return false };
        matches!(self.kind_of(id), ObjectKind::Slot | ObjectKind::Outgoing)
    }

    /// Whether no byte can be in both.
    pub fn are_apart(&self, a: Area, b: Area) -> bool {
        match (a, b) {
            (Area::Object(a), Area::Object(b)) => a != b,
            (Area::Outside, other) | (other, Area::Outside) => self.is_in_frame(other),
            _ => false,
        }
    }

    /// How far `place` lies after `start`. `None` if they cannot be in one object.
    pub fn distance(&self, place: Place<'t>, start: Place<'t>) -> Option<Term<'t>> {
        match place.area == start.area {
            _ if self.are_apart(place.area, start.area) => None,
            true => Some(place.at.distance_from(start.at)),
            false => Some(self.flat_address(place).distance_from(self.flat_address(start))),
        }
    }

    /// Whether `place` is among the `size` bytes from `start`.
    pub fn is_within(&self, place: Place<'t>, start: Place<'t>, size: Term<'t>) -> Term<'t> {
        let distance = self.distance(place, start);
        distance.map_or(self.terms.truth(false), |distance| distance.less(size, false))
    }

    pub fn overlap(&self, a: &Touch<'t>, b: &Touch<'t>) -> Term<'t> {
        let starts_in = |a: &Touch<'t>, b: &Touch<'t>| {
            !a.size.is_zero() & self.is_within(a.place, b.place, b.size)
        };
        a.when & b.when & (starts_in(a, b) | starts_in(b, a))
    }

    /// Whether the `size` bytes at `place` are known to be part of its object.
    pub fn is_in_bounds(&self, place: Place<'t>, size: Term<'t>) -> Term<'t> {
        let Some(id) = place.object() else { return self.terms.truth(false) };
        let end = place.at.zext(65) + size;
        !end.like(self.object(id).size.into()).less(end, false)
    }
}
