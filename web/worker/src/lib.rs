//! The answers to what the playground's page asks of the engine. A worker holds one [`Session`].

mod attempts;
mod catalogue;
mod change;
mod cursors;
mod explorer;
mod graphs;
mod hover;
mod judging;
mod layers;
mod places;
mod repro;
mod rows;
mod run;
pub mod serve;
mod session;
mod sharing;
mod step;
mod values;
mod versus;

use gisel_messages::*;
pub use session::Session;

// Wasm's default allocator takes a tenth of a traced run.
#[cfg(target_arch = "wasm32")]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
