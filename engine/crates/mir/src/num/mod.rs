//! Integers of any width and IEEE floats, as values.

mod float;
mod int;

pub use float::{Float, FloatFormat, Rounding};
pub use int::Int;
