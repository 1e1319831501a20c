//! Bytes at addresses that may not be known yet.

use std::collections::BTreeMap;

use super::term::Term;
use super::value::Lane;

/// Writes, oldest first. Those in a row at constant offsets from one base share a layer, within
/// which no two can alias.
#[derive(Clone, Default)]
pub struct Memory<'t> {
    layers: Vec<Layer<'t>>,
}

#[derive(Clone)]
struct Layer<'t> {
    base: Option<Term<'t>>,
    bytes: BTreeMap<u64, Lane<'t>>,
}

impl<'t> Memory<'t> {
    pub fn write(&mut self, address: Term<'t>, byte: Lane<'t>) {
        let (base, offset) = split(address);
        match self.layers.last_mut() {
            Some(layer) if layer.base == base => _ = layer.bytes.insert(offset, byte),
            _ => self.layers.push(Layer { base, bytes: [(offset, byte)].into() }),
        }
    }

    /// The byte at `address`. `unwritten` gives it in case no write was to that address.
    pub fn read(&self, address: Term<'t>, unwritten: impl FnOnce() -> Lane<'t>) -> Lane<'t> {
        let ((base, offset), terms) = (split(address), address.terms);
        let certain = self.layers.iter().enumerate().rev().find_map(|(position, layer)| {
            Some((position + 1, *layer.bytes.get(&offset).filter(|_| layer.base == base)?))
        });
        let (newer, mut byte) = certain.unwrap_or_else(|| (0, unwritten()));
        let zero = terms.int(64, 0);
        for layer in self.layers[newer..].iter().filter(|layer| layer.base != base) {
            // One subtraction serves every pair of bytes from these two bases.
            let distance = base.unwrap_or(zero) - layer.base.unwrap_or(zero);
            for (&written, &candidate) in layer.bytes.iter().take_while(|_| !terms.is_full()) {
                let alias = distance.equals(zero.like(written.wrapping_sub(offset).into()));
                byte = Lane::pick(alias, candidate, byte);
            }
        }
        byte
    }

    /// Each write that may still show, as an address and a byte.
    pub fn writes(&self) -> impl Iterator<Item = (Term<'t>, Lane<'t>)> {
        self.layers.iter().flat_map(|layer| {
            layer.bytes.iter().map(|(&offset, &byte)| {
                let offset = byte.bits.terms.int(64, offset.into());
                (layer.base.map_or(offset, |base| base + offset), byte)
            })
        })
    }
}

fn split(address: Term<'_>) -> (Option<Term<'_>>, u64) {
    let (base, offset) = address.zext(64).split_offset();
    (base, offset.low_u128() as u64)
}
