//! Whether new code refines old code: whatever it may do, the old code was allowed to do.
//!
//! Both are run on the same variables, and [`compare`] makes a [`claim`] of the two runs: for all
//! inputs and all choices of the new code, the old code has choices under which each thing that
//! it shows is poison or equal to the new one, or it is undefined by then. [`search`] guesses the old code's choices as expressions,
//! which leaves a plain formula, and samples and then solves that. A guess can only make the
//! claim harder, so a proof stands. An input on which the guesses fail counts only if no choice
//! at all serves, and [`confirm`] then runs both sides again on that input alone.
//!
//! What the model leaves out is never filled in. It is a gap, which keeps the verdict from being
//! `proved`, or a doubt, which keeps it from being a counterexample.

mod claim;
mod compare;
mod confirm;
mod explain;
mod guess;
mod judge;
mod pair;
mod search;
pub(crate) mod solve;
mod step;
pub mod unknowns;

use gisel_mir::config::Subtarget;
pub use pair::{Language, check_functions};
use serde::{Deserialize, Serialize};
pub use step::StepChecker;

use crate::semantics::NamedValue;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    /// Whether inputs may be undef, as well as poison.
    pub undef_inputs: bool,
    pub target: Subtarget,
}

/// Whether the code after a step refines the code before it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// It does, for every input.
    Proved,
    /// It does on this many edge-case and seeded random inputs, not counting those on which a run
    /// did not end or the old code was undefined.
    Tested { inputs: u32 },
    /// It does not.
    Counterexample(Box<Counterexample>),
    /// The checker cannot tell.
    Unknown { reason: String },
}

/// Inputs on which a step is wrong.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Counterexample {
    /// "with %x = 1, %r was -1 and is now poison, because nuw does not hold"
    pub explanation: String,
    /// The same without names or values: "poison, because nuw does not hold".
    #[doc(hidden)]
    #[serde(skip)]
    pub cause: String,
    /// The inputs that matter, and how the new code's choices fell.
    pub inputs: Vec<NamedValue>,
    /// The registers that the old code defines.
    pub before: Vec<NamedValue>,
    /// The registers that the new code defines.
    pub after: Vec<NamedValue>,
    /// What to give the interpreter to see it happen.
    pub replay: Vec<NamedValue>,
}

impl Verdict {
    /// `proved`, `tested`, `counterexample` or `unknown`.
    pub fn word(&self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Tested { .. } => "tested",
            Self::Counterexample(_) => "counterexample",
            Self::Unknown { .. } => "unknown",
        }
    }

    /// What there is to say beyond the word.
    pub fn detail(&self) -> Option<String> {
        match self {
            Self::Proved => None,
            Self::Tested { inputs } => {
                Some(format!("held on {inputs} inputs whose runs ended and were defined"))
            }
            Self::Counterexample(found) => Some(found.explanation.clone()),
            Self::Unknown { reason } => Some(reason.clone()),
        }
    }

    /// Whether it is a counterexample.
    pub fn is_wrong(&self) -> bool {
        matches!(self, Self::Counterexample(_))
    }

    fn unknown(reason: impl Into<String>) -> Self {
        Self::Unknown { reason: reason.into() }
    }
}
