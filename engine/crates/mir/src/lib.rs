//! Machine IR, its text, its analyses, and the one editor that changes it and records each change.

mod aarch64;
pub mod analysis;
pub mod config;
pub mod diag;
pub mod edit;
pub mod generate;
pub mod limits;
pub mod mir;
pub mod num;
mod release;
pub mod text;
pub mod trace;
