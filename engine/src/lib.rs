//! LLVM's GlobalISel combiners and AArch64 legalizer, with a trace and a check of every step.

// Some of what the modules offer is for the page alone. The lints run with every feature on.
#![cfg_attr(not(feature = "page"), allow(dead_code, unused_imports))]

mod aarch64;
mod analysis;
mod api;
mod check;
mod combine;
mod config;
mod diag;
mod edit;
mod ir;
mod legality;
mod legalize;
mod limits;
mod mir;
mod num;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod page;
mod pattern;
mod semantics;
mod text;
mod trace;
#[cfg(feature = "wasm")]
#[doc(hidden)]
pub mod wasm;

pub use api::{
    Attempt, CheckedStep, FunctionSteps, Link, Options, Pass, Report, Request, RuleCase, RuleInfo,
    RuleList, RuleSwitch, StepReport, check, check_rule, check_steps, explain, export, interpret,
    reduce, rules, run, trace,
};
pub use check::{Counterexample, Verdict};
pub use config::{CodeModel, CseFlags, Filler, FpContract, OptLevel, RuleFlags};
pub use diag::{Diagnostic, Severity, Source, Span};
pub use limits::INPUT_BYTES as INPUT_LIMIT;
pub use semantics::{Execution, InputField, NamedValue, RegisterValue};
pub use text::decode;

// Wasm's default allocator takes a tenth of a traced run.
#[cfg(all(target_arch = "wasm32", any(feature = "wasm", feature = "page")))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
