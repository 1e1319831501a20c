//! Machine IR, its text, its analyses, and the one editor that changes it and records each change.

pub mod aarch64;
pub mod analysis;
pub mod config;
pub mod edit;
pub mod generate;
pub mod mir;
pub mod num;
mod release;
pub mod text;
pub mod trace;

pub use gisel_base::{diag, limits};
