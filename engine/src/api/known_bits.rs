//! What LLVM's value tracking knows of each register.

use std::fmt::Write;

use gisel_mir::analysis::Values;
use gisel_mir::diag::Diagnostic;
use gisel_mir::mir::Constraint;

use super::{FunctionRun, Report, Request, Session};

/// Runs the request's passes. The report's output is then what llc's
/// `-passes='print<gisel-value-tracking>'` prints: each register's known bits and sign bits.
pub fn known_bits(request: &Request) -> Report {
    let mut text = String::new();
    let diagnostics = Session::each(request, false, |_, _, outcome| print(&mut text, &outcome));
    let output = (!diagnostics.iter().any(Diagnostic::is_error)).then_some(text);
    Report { output, diagnostics, ..Report::default() }
}

fn print(out: &mut String, FunctionRun { function, config, .. }: &FunctionRun) {
    let values = Values::new(function, config.subtarget.opt_level);
    _ = writeln!(out, "name: @{}", function.name);
    let results = function.insts().flat_map(|id| function[id].results());
    for reg in results.filter(|&reg| function.ty(reg).is_some()) {
        let data = function.reg(reg);
        let class = data.constraint.map_or("_", Constraint::name);
        let (bits, signs) = (values.known_bits(reg), values.sign_bits(reg));
        _ = writeln!(out, "  {}:{class} KnownBits:{bits} SignBits:{signs}", data.name);
    }
}
