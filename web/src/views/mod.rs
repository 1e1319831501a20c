//! The page's parts. Each takes the signals that it shows, and knows nothing else of the state.

pub mod alerts;
pub mod attempts;
pub mod detail;
pub mod diff;
mod drafts;
pub mod facts;
pub mod graph;
pub mod guide;
pub mod hover;
pub mod input;
pub mod legality;
pub mod masthead;
mod options;
pub mod output;
pub mod parts;
pub mod problems;
mod reasons;
pub mod rule_check;
pub mod rule_list;
pub mod rules;
pub mod sheet;
pub mod source;
pub mod step_list;
pub mod steps;
pub mod values;
pub mod versus;
