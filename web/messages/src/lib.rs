//! What the page and its workers say to each other, as plain data. Nothing here runs a pass.

mod data;
mod progress;
mod protocol;
mod setup;

pub use data::*;
pub use gisel_mir::config::{Choice, Release};
pub use gisel_mir::diag::{Severity, Source};
pub use progress::*;
pub use protocol::Call;
pub use setup::{Args, DUMP, FIT_PASSES, PASSES, PROPOSALS, PassInfo, Setup};

/// The most input that the page takes.
pub const INPUT_BYTES: usize = 32 << 20;

/// Of a node of a graph, in pixels.
pub const NODE_HEIGHT: i32 = 40;
