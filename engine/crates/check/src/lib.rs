//! What machine IR means, an interpreter, and a checker that one function refines another.
//!
//! This crate cannot name a pass, so it cannot repeat a pass's mistake by calling it.

pub mod check;
pub mod semantics;
