//! Bytes at constant offsets from one base, no two of which can alias.

use std::collections::BTreeMap;

use super::place::Place;
use crate::semantics::value::Lane;
use crate::semantics::world::World;

#[derive(Clone)]
pub struct Run<'t> {
    pub base: Place<'t>,
    bytes: BTreeMap<u64, Lane<'t>>,
}

impl<'t> Run<'t> {
    pub fn new(place: Place<'t>, byte: Lane<'t>) -> Self {
        let (base, offset) = place.split();
        Self { base, bytes: [(offset, byte)].into() }
    }

    /// Whether `place` is at a constant offset from the base.
    pub fn takes(&self, place: Place<'t>) -> bool {
        place.split().0 == self.base
    }

    pub fn set(&mut self, place: Place<'t>, byte: Lane<'t>) {
        self.bytes.insert(place.split().1, byte);
    }

    /// The byte that is certainly the one at `place`.
    pub fn get(&self, place: Place<'t>) -> Option<Lane<'t>> {
        let (base, offset) = place.split();
        self.bytes.get(&offset).copied().filter(|_| base == self.base)
    }

    /// The byte of this run that is at `place`, or else `beneath`.
    pub fn over(&self, world: &World<'t>, place: Place<'t>, beneath: Lane<'t>) -> Lane<'t> {
        let (base, offset) = place.split();
        if base == self.base {
            return self.bytes.get(&offset).copied().unwrap_or(beneath);
        }
        // One subtraction serves every pair of bytes from these two bases.
        let Some(distance) = world.distance(base, self.base) else { return beneath };
        let bytes = self.bytes.iter().take_while(|_| !world.terms.is_full());
        bytes.fold(beneath, |beneath, (&own, &byte)| {
            let is_here = distance.equals(distance.like(own.wrapping_sub(offset).into()));
            Lane::pick(is_here, byte, beneath)
        })
    }

    pub fn len(&self) -> usize {
        self.bytes.len()
    }

    pub fn bytes(&self) -> impl Iterator<Item = (Place<'t>, Lane<'t>)> {
        let place = |offset: u64| self.base.plus(self.base.at.like(offset.into()));
        self.bytes.iter().map(move |(&offset, &byte)| (place(offset), byte))
    }
}
