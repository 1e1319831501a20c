//! Integers of any width and IEEE floats, as values.

mod float;
pub mod formula;
mod int;

pub use float::{Float, FloatFormat, Rounding};
pub use int::Int;
