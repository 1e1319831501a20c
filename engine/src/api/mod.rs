//! Plain-data requests and replies. The command and the page use nothing else.

mod args;
mod carried_ir;
mod check;
mod check_rule;
mod coverage;
mod decode;
mod hunt;
mod instances;
mod known_bits;
mod link;
mod llc_flags;
mod options;
mod parallel;
mod patterns;
mod pipeline;
mod report;
mod repro;
mod rules;
mod target;

pub use check::{CheckedStep, check, check_steps, interpret};
pub use check_rule::{RuleCase, check_rule};
pub use decode::decode;
pub use gisel_aarch64::pipeline::Pass;
pub use hunt::{Fault, Findings, hunt};
pub use known_bits::known_bits;
pub use link::Link;
pub use options::{Options, RuleSwitch};
pub use pipeline::{FunctionRun, Session};
pub use report::{FunctionSteps, Report, Request, StepReport, dumps, run, trace};
pub use repro::{export, reduce};
#[cfg(feature = "page")]
pub use repro::{llc_command, llc_input};
#[cfg(feature = "page")]
pub(crate) use rules::with_chains;
pub use rules::{Attempt, RuleInfo, RuleList, explain, rules, rules_in};
