//! Facts about a function that are worked out, not stored.

mod cfg;
mod liveness;
mod values;
mod verify;

pub use cfg::{Dominators, Graph, post_order, post_order_of, reverse_post_order};
pub use liveness::first_unset_read;
pub use values::{KnownBits, Values};
pub use verify::{verify, verify_inst, verify_meaning};
