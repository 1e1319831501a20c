//! LLVM's GlobalISel for AArch64, with a trace and a check of every step.

mod api;
#[cfg(feature = "page")]
#[doc(hidden)]
pub mod unstable;
#[cfg(feature = "wasm")]
#[doc(hidden)]
pub mod wasm;

#[cfg(feature = "cli")]
#[doc(hidden)]
pub use api::run_and_write;
pub use api::{
    Attempt, CheckedStep, FunctionSteps, Link, Options, Pass, Report, Request, RuleCase, RuleInfo,
    RuleList, RuleSwitch, StepReport, check, check_rule, check_steps, decode, dumps, explain,
    export, interpret, known_bits, reduce, rules, rules_in, run, trace,
};
pub use api::{Fault, Findings, hunt};
pub use api::{ProofRow, RuleProof, Strength, prove_rule};
pub use gisel_check::check::{Counterexample, Verdict};
pub use gisel_check::semantics::{Execution, InputField, NamedValue, RegisterValue};
pub use gisel_mir::config::{
    CodeModel, CseFlags, Filler, FpContract, OptLevel, Release, RuleFlags,
};
pub use gisel_mir::diag::{Diagnostic, Severity, Source, Span};
pub use gisel_mir::limits::INPUT_BYTES as INPUT_LIMIT;
pub use gisel_mir::text::Dump;

// Wasm's default allocator takes a tenth of a traced run.
#[cfg(all(target_arch = "wasm32", feature = "wasm"))]
#[global_allocator]
static ALLOCATOR: talc::wasm::WasmDynamicTalc = talc::wasm::new_wasm_dynamic_allocator();
