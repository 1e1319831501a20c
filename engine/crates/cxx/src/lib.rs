//! An interpreter for the C++ that LLVM's combines and legality rules are written in.
//!
//! Text goes through `lexer` and `parse` to a [`Program`], which a [`Machine`] runs. Types are
//! looked at as the code runs, and not before. What the code may call is declared in tables of
//! [`Section`]s: `common` has those that all code shares, and a [`Host`] adds its own.

mod common;
mod integer;
mod lexer;
mod library;
mod machine;
mod parse;
mod program;
mod survey;
mod syntax;
#[cfg(test)]
mod tests;
mod value;

pub use common::{common_listing, flag_bits, flags_of_bits};
use gisel_mir::diag::{Diagnostic, Source};
pub use integer::{IntKind, Integer};
pub use library::{Call, Entry, Host, Listing, Section};
pub use machine::{Machine, Memory, Place, Trail};
pub use program::Program;
pub use survey::Survey;
pub use syntax::{Function, Origin, Type};
pub use value::{Handle, Value};

pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// An error that gets the place of the user's code that is running.
pub fn error(message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(message).about(Source::Rules))
}

/// Fails where one of LLVM's own assertions would.
pub fn require(holds: bool, problem: impl FnOnce() -> String) -> Result<()> {
    if holds { Ok(()) } else { Err(error(problem())) }
}

pub fn unimplemented(what: impl std::fmt::Display) -> Box<Diagnostic> {
    error(format!("gisel does not implement {what}"))
}
