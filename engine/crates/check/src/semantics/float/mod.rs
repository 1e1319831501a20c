//! IEEE 754 arithmetic on terms, in two forms that test each other.
//!
//! A [`FloatFn`] is one node, quick to evaluate and a black box to the solver. [`circuits`] spells
//! the same functions out in bits, for the solver and for strict operations.

pub mod circuits;
mod detours;
mod fields;
mod functions;
mod rounding;

pub use detours::{narrow_source, without_detour};
pub use fields::Ieee;
pub use functions::FloatFn;
pub use rounding::{EXCEPTION_NAMES, INEXACT, INVALID, Rounded, RoundingMode};
