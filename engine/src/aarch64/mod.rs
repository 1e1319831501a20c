//! Everything that is particular to AArch64.

mod legality;

pub use legality::legality;
