//! GlobalISel's target-independent passes, and the language of their rules.
//!
//! What differs between machines is asked of a [`target::Target`]. This crate cannot name one.

pub mod banks;
pub mod combine;
pub mod cse;
pub mod ir;
pub mod legality;
pub mod legalize;
pub mod localize;
pub mod merge_stores;
pub mod pass;
pub mod pattern;
pub mod select;
pub mod target;
