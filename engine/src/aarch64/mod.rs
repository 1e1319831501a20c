//! Everything that is particular to AArch64.

pub mod calls;
pub mod combines;
mod custom;
#[cfg(any(test, feature = "page"))]
pub mod explorer;
pub mod globals;
mod legality;

pub use legality::legality;

use crate::config::Target;
use crate::diag::Diagnostic;
use crate::edit::Editor;

use crate::legalize::Backend;

/// The `legalizer` pass.
pub fn legalize(e: &mut Editor) -> Result<(), Diagnostic> {
    crate::legalize::legalize(e, &backend(e.config.target))
}

/// Whether the legalizer still has something to do about this instruction.
#[cfg(any(test, feature = "page"))]
pub fn is_illegal(function: &crate::mir::Function, target: Target, id: crate::mir::InstId) -> bool {
    backend(target).action(function, &function[id]) != crate::legality::Action::Legal
}

fn backend(target: Target) -> Backend {
    Backend {
        table: legality(target),
        accepts: custom::accepts,
        custom: custom::legalize,
        call: calls::libcall,
    }
}
