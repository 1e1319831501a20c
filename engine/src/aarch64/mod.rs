//! Everything that is particular to AArch64.

pub mod calls;
pub mod combines;
mod custom;
pub mod explorer;
pub mod globals;
mod legality;

pub use legality::legality;

use crate::config::Target;
use crate::diag::Diagnostic;
use crate::edit::Editor;
use crate::legality::Action;
use crate::legalize::Backend;
use crate::mir::{Function, InstId};

/// The `legalizer` pass.
pub fn legalize(e: &mut Editor) -> Result<(), Diagnostic> {
    crate::legalize::legalize(e, &backend(e.config.target))
}

/// Whether the legalizer still has something to do about this instruction.
pub fn is_illegal(function: &Function, target: Target, id: InstId) -> bool {
    backend(target).action(function, &function[id]) != Action::Legal
}

fn backend(target: Target) -> Backend {
    Backend {
        table: legality(target),
        accepts: custom::accepts,
        custom: custom::legalize,
        call: calls::libcall,
    }
}
