//! Everything that is particular to AArch64.

pub mod calls;
pub mod combines;
mod custom;
#[cfg(any(test, feature = "page"))]
pub mod explorer;
pub mod globals;
mod legality;

use gisel_mir::config::Target;
use gisel_mir::diag::Diagnostic;
use gisel_mir::edit::Editor;
pub use legality::legality;

use crate::legalize::Backend;

/// The `legalizer` pass.
pub fn legalize(e: &mut Editor) -> Result<(), Diagnostic> {
    crate::legalize::legalize(e, &backend(e.config.target))
}

/// Whether the legalizer still has something to do about this instruction.
#[cfg(any(test, feature = "page"))]
pub fn is_illegal(
    function: &gisel_mir::mir::Function,
    target: Target,
    id: gisel_mir::mir::InstId,
) -> bool {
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
