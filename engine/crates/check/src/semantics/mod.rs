//! What MIR means, and an interpreter that follows from it. `docs/semantics.md` says it in prose.
//!
//! Nothing here calls on a pass or on the constant folder, or it would repeat their mistakes.

mod choices;
mod event;
pub mod float;
mod interpret;
mod machine;
pub mod memory;
pub mod notation;
mod ops;
mod registers;
pub mod term;
mod unknowns;
mod value;
mod walk;
mod world;

pub use event::{Event, EventKind, Exceptions, NamedRegister, Ordered, Synchrony};
pub use interpret::{Execution, InputField, RegisterValue, START, interpret};
pub use machine::{
    Computation, Hazard, HazardKind, MISALIGNED, Machine, OUT_OF_BOUNDS, Refusal, Side, check_type,
};
pub use notation::{NamedValue, Reading};
pub use ops::{are_flags_live_after, clears_the_rest, early_flags_for, mentions_flags, type_of};
pub use registers::{Physical, live_in_copies};
pub use unknowns::unknown_name;
pub use value::{LICENCES, Lane, Value, cut_like, recut, total_bits};
pub use walk::{Cut, Itinerary, Path, is_branch, walk};
pub use world::{Draw, Input, Mode, World};
