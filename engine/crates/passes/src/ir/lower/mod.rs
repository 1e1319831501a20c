//! The passes on IR that GlobalISel cannot do without. Each rewrites the function's text, so that
//! the module that is printed has every block and value that the MIR names.

mod atomics;
mod constants;
mod draft;
mod exceptions;
mod guard;
mod unreachable;

use draft::Draft;
use gisel_mir::config::Config;
use gisel_mir::diag::Span;
use gisel_mir::mir::Attributes;
use gisel_mir::text::Parsed;
pub use guard::GUARD;

use super::scope::Scope;
use crate::target::Target;

/// What the lowerings have done to a function so far.
#[derive(Clone, Default)]
pub struct History {
    pub changes: Vec<Change>,
    /// The globals that they use and the module lacks, each as a line of IR.
    pub declarations: Vec<&'static str>,
    /// Whether each return must check the stack's guard.
    pub checks_guard: bool,
    /// The last number that was added to a name to make it unique.
    last_suffix: u32,
}

/// One step of the trace.
#[derive(Clone)]
pub struct Change {
    /// llc's name for the pass.
    pub pass: &'static str,
    pub summary: String,
    /// In the file.
    pub source: Span,
}

pub struct Context<'a> {
    pub target: &'a dyn Target,
    pub config: &'a Config,
    pub attributes: &'a Attributes,
}

/// It changes the draft, or leaves it as it is.
pub type Lowering = fn(&mut Draft, &Context) -> Parsed<()>;

/// In llc's order.
pub const ALL: &[Lowering] = &[
    constants::fold,
    atomics::expand,
    unreachable::remove,
    exceptions::call_unwinder,
    guard::add_if_missing,
];

/// The translator asks for this one itself, so that `-start-before=irtranslator` does not skip it.
pub const REQUIRED: &[Lowering] = &[guard::add];

/// Hands `finish` the function as the lowerings leave it.
pub fn apply<T>(
    scope: &Scope,
    lowerings: &[Lowering],
    context: &Context,
    finish: impl FnOnce(&Scope) -> Parsed<T>,
) -> Parsed<T> {
    let mut rest = lowerings;
    while let [lowering, later @ ..] = rest {
        let mut draft = Draft::new(scope);
        lowering(&mut draft, context)?;
        if let Some(body) = draft.finish()? {
            let lowered = Scope::new(scope.file, scope.name, scope.signature, &body)?;
            return apply(&lowered, later, context, finish);
        }
        rest = later;
    }
    finish(scope)
}

/// The body of a function that has been lowered, as llc would read it: with rising numbers.
pub fn printed(scope: &Scope) -> String {
    draft::renumbered(scope)
}
