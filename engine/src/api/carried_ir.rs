//! What is wrong with the IR module of a MIR file. The passes can do without it, but llc cannot.

use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Severity};
use gisel_mir::limits;
use gisel_mir::text::{MirFile, Tidied};
use gisel_passes::ir::IrFile;

/// Warnings and notes. The IR's own first error hides those that may follow from it.
pub fn problems(file: &MirFile, source: &Tidied, release: Release) -> Vec<Diagnostic> {
    let error = match file.ir_range() {
        Some(range) if source.text.len() <= limits::CLOSELY_READ_BYTES => {
            let mut found = Vec::new();
            let ir = IrFile::read(source, range, &mut found);
            found.into_iter().next().or_else(|| ir.first_error(release))
        }
        _ => file.broken_outline(),
    };
    let Some(error) = error else { return file.mismatches() };
    let message = format!("in the IR module: {}", error.message);
    vec![error.with_message(message).with_severity(Severity::Warning)]
}
