//! Facts about a function that are worked out, not stored.

mod values;

pub use values::{KnownBits, Values};
