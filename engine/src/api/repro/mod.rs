//! Turning a run into something to file: a lit test, or a smaller input.

mod check_lines;
mod export;
mod reduce;
mod shrink;
mod standalone;

pub use export::export;
#[cfg(feature = "page")]
pub use export::llc_command;
pub use reduce::reduce;

use super::{Request, run};
use crate::diag::Diagnostic;

/// The same request with its input as clean MIR: parsed and printed again, or translated from IR.
fn as_mir(request: &Request) -> Result<Request, Vec<Diagnostic>> {
    let mut reading = request.clone();
    (reading.options.passes, reading.options.for_llc) = (Vec::new(), false);
    let report = run(&reading);
    report.output.map(|input| Request { input, ..request.clone() }).ok_or(report.diagnostics)
}
