//! The answers to what the playground's page asks of the engine. A worker holds one [`Responder`].

mod assembly;
mod attempts;
mod cases;
mod catalogue;
mod change;
mod cursors;
mod explorer;
mod fitting;
mod graphs;
mod hover;
mod hunting;
mod judging;
mod layers;
mod lineage;
mod listing;
mod opening;
mod own_rules;
mod partings;
mod patterns;
mod places;
mod proving;
mod repro;
mod responder;
mod rows;
mod shapes;
mod sharing;
mod step;
mod switches;
mod traced_run;
mod values;
mod versus;

use gisel_messages::*;
pub use opening::opening_calls;
pub use responder::Responder;
