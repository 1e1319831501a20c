//! Turning a run into something to file: a lit test, or a smaller input.

mod check_lines;
mod export;
mod reduce;
mod shrink;
mod standalone;

pub use export::export;
#[cfg(feature = "page")]
pub use export::{llc_command, llc_input};
use gisel_mir::diag::Diagnostic;
use gisel_mir::text::{Style, print_function};
pub use reduce::{reduce, reduce_fault};

use super::{Request, Session};

/// How MIR is printed to be read again.
const AS_INPUT: Style = Style { simplify: true, for_llc: false, is_readable_by_llc: true };

/// The same request with its input as clean MIR: parsed and printed again, or translated from IR.
fn as_mir(request: &Request) -> Result<Request, Vec<Diagnostic>> {
    let (mut reading, mut input) = (request.clone(), String::new());
    reading.options.passes.clear();
    let found = Session::each(&reading, false, |session, index, outcome| {
        if index == 0 {
            session.print_module(&mut input);
        }
        print_function(&mut input, &outcome.function, &outcome.envelope, AS_INPUT);
    });
    if found.iter().any(Diagnostic::is_error) {
        Err(found)
    } else {
        Ok(Request { input, ..request.clone() })
    }
}
