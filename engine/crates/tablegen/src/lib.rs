//! TableGen's syntax. The engine reads rules with it, and build scripts index the built-in ones.

pub mod index;
mod lexer;
mod needs;
mod parser;
mod survey;
pub mod syntax;

use gisel_base::diag::{Diagnostic, Source, Span};
use gisel_base::limits::NESTING;
pub use parser::{parse, parse_part};

/// Boxed, so that the recursive functions here keep small stack frames.
pub type Result<T> = std::result::Result<T, Box<Diagnostic>>;

/// An error at a place in a rule file.
pub fn error(span: Span, message: impl Into<String>) -> Box<Diagnostic> {
    Box::new(Diagnostic::error(message).at(span).about(Source::Rules))
}

pub fn too_deep(span: Span) -> Box<Diagnostic> {
    error(span, format!("this nests past the limit of {NESTING} levels"))
}
