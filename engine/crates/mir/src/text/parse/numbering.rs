//! What the numbers in the text stand for.

use rustc_hash::FxHashMap;

/// Numbers are small in what llc prints, and index a table. A user may write any.
pub struct Numbering<T> {
    small: Vec<Option<T>>,
    large: FxHashMap<u32, T>,
}

impl<T: Copy> Numbering<T> {
    pub fn dense_below(limit: usize) -> Self {
        Self { small: vec![None; limit], large: FxHashMap::default() }
    }

    pub fn get(&self, number: u32) -> Option<T> {
        match self.small.get(number as usize) {
            Some(&found) => found,
            None => self.large.get(&number).copied(),
        }
    }

    /// Returns what the number stood for before.
    pub fn insert(&mut self, number: u32, meaning: T) -> Option<T> {
        match self.small.get_mut(number as usize) {
            Some(slot) => slot.replace(meaning),
            None => self.large.insert(number, meaning),
        }
    }
}
