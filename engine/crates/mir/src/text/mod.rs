//! Reading and printing MIR, and the outline of the IR module that comes with it.

mod assembly;
mod cursor;
mod documents;
mod dump;
mod envelope;
mod fields;
mod file;
mod literal;
pub mod llvm;
mod parse;
mod print;
mod references;
mod scan;
mod tidy;
mod yaml;

pub use cursor::{Cursor, Parsed};
pub use dump::{Dump, dumps};
pub use envelope::Envelope;
pub use file::{MirFile, parse_function, parse_function_for};
pub use literal::{float_literal, int_literal, unescaped};
pub use print::{
    Style, block_header, body_text, inst_text, ir_document, print_function, readable_body,
};
pub use scan::lines_of;
pub use tidy::Tidied;
