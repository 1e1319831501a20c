//! Everything that the playground's page asks of the engine, as plain data.
//!
//! This is not part of the promised API. A worker holds one [`Session`], and the page draws its
//! answers.

mod attempts;
mod catalogue;
mod change;
mod chips;
mod cursors;
mod data;
mod explorer;
mod graphs;
mod hover;
mod judging;
mod layers;
mod outline;
mod places;
mod repro;
mod rows;
mod run;
mod session;
mod setup;
mod sharing;
mod step;
mod values;
mod versus;

pub use chips::FlagLine;
pub use data::*;
pub use layers::NODE_HEIGHT;
pub use outline::{Outline, OutlineRow};
pub use session::Session;
pub use setup::{Args, PASSES, Setup};

/// The most input that the page takes.
pub const INPUT_BYTES: usize = 32 << 20;
