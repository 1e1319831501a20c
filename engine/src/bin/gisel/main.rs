//! The `gisel` command, which stands in for `llc` on a RUN line.

mod command_line;
mod commands;
mod files;
mod hunt;
mod messages;
mod proofs;
mod rules;
mod table;
mod verdicts;

use std::process::ExitCode;

use command_line::CommandLine;

/// How the command ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Status {
    Done = 0,
    BadInput = 1,
    BadUsage = 2,
    Counterexample = 3,
}

/// glibc returns a freed block to the system, unless it has freed a larger one before. Without
/// this, each large function's memory is mapped and cleared anew.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(16 << 20)));
}

fn main() -> ExitCode {
    keep_freed_memory();
    let args: Vec<_> =
        std::env::args_os().skip(1).map(|arg| arg.to_string_lossy().into()).collect();
    let result = CommandLine::read(&args).and_then(commands::dispatch);
    ExitCode::from(result.unwrap_or_else(|status| status) as u8)
}
