//! What MIR means, and an interpreter that follows from it. `docs/semantics.md` says it in prose.
//!
//! Nothing here calls on a pass or on the constant folder, or it would repeat their mistakes.

mod ieee;
mod interpret;
mod machine;
mod memory;
pub mod notation;
mod ops;
pub mod term;
mod value;
mod walk;
mod world;

pub use ieee::FloatFn;
pub use interpret::{Execution, InputField, RegisterValue, START, interpret};
pub use machine::{Event, Hazard, HazardKind, Machine, Refusal, Side, check_type, register_family};
pub use memory::Memory;
pub use notation::NamedValue;
pub use ops::{RETURN, is_private};
pub use value::{Lane, Value, recut, total_bits};
pub use walk::{Cut, Path, live_in_copies, walk};
pub use world::{Mode, World, byte_name};
