//! Plain-data requests and replies. The command and the page use nothing else.

mod args;
mod carried_ir;
mod check;
mod decode;
mod hunt;
mod known_bits;
mod link;
mod llc_flags;
mod options;
mod parallel;
mod patterns;
mod pipeline;
mod proof;
mod report;
mod repro;
mod rules;
mod target;

pub use check::{CheckedStep, check, check_steps, interpret};
pub use decode::decode;
pub use gisel_aarch64::pipeline::Pass;
pub use hunt::{Fault, Findings, hunt};
pub use known_bits::known_bits;
pub use link::Link;
pub use options::{Options, RuleSwitch};
pub use pipeline::{FunctionRun, Session};
#[cfg(feature = "page")]
pub use proof::fenced;
pub use proof::{ProofRow, RuleCase, RuleProof, Strength, check_rule, prove_rule};
#[cfg(feature = "cli")]
pub use report::run_and_write;
pub use report::{FunctionSteps, Report, Request, StepReport, dumps, run, trace};
pub use repro::{export, reduce};
#[cfg(feature = "page")]
pub use repro::{llc_command, llc_input};
#[cfg(feature = "page")]
pub(crate) use rules::with_chains;
pub use rules::{Attempt, RuleInfo, RuleList, explain, rules, rules_in};
