//! The names in a function, each with its place among them.

use std::hash::{BuildHasherDefault, Hasher};

use gisel_mir::mir::Name;
use indexmap::IndexSet;
use rustc_hash::FxHasher;

/// It holds copies, since a short name is then compared where it lies.
pub type Names = IndexSet<Name, BuildHasherDefault<Neighbourly>>;

/// Puts `%120` to `%129` side by side in the table. Names are mostly numbered in the order of their
/// use, so a long function would otherwise miss the cache at every lookup.
#[derive(Default)]
pub struct Neighbourly {
    stem: FxHasher,
    last_byte: u64,
}

impl Hasher for Neighbourly {
    fn write(&mut self, name: &[u8]) {
        if let [stem @ .., last] = name {
            self.stem.write(stem);
            self.last_byte = u64::from(*last);
        }
    }

    /// This is only the mark after a string.
    fn write_u8(&mut self, _: u8) {}

    fn finish(&self) -> u64 {
        // The table takes a place from the low bits, and tells neighbours apart by the top seven.
        let top = usize::BITS - 7;
        self.stem.finish().wrapping_add(self.last_byte << top | self.last_byte)
    }
}
