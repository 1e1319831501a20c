//! The combiner: which rules there are, which of them are on, and the loop that applies them.

mod candidates;
pub mod costs;
mod driver;
pub mod groups;
mod known;
mod library;
mod observer;
mod probe;
pub mod rules;
mod selection;
mod source;
mod steps;

pub use driver::{Miss, Watch, attempts, run};
pub use known::KnownRules;
pub use library::{BuiltIn, Library, Listed};
pub use probe::{Probe, probe};
pub use selection::{Selection, rule_numbers};
pub use source::{Notes, PackedRule, RuleSource, pack};

/// The rules of one of LLVM's combiner passes.
pub struct Combiner {
    /// How the flags that switch its rules begin.
    pub flag_prefix: &'static str,
    /// Its place in lists of rules, which name a rule under the first combiner that has it.
    pub rank: u8,
    /// The head of its column in such a list.
    pub column: &'static str,
    /// Its rules and groups, as [`groups::listed`] reads them. Their order gives the rules their
    /// numbers.
    pub members: &'static str,
    /// What LLVM tries in C++ when no rule has matched. These have no numbers, and stay on unless
    /// they are named.
    pub afterwards: &'static str,
    pub stage: Stage,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stage {
    /// Before the legalizer at `-O0`: no CSE, and dead code is erased only at the start.
    Unoptimized,
    BeforeLegalizer,
    AfterLegalizer,
    /// After the legalizer at every level, to prepare for selection.
    Lowering,
}

impl Stage {
    fn is_before_legalizer(self) -> bool {
        matches!(self, Self::Unoptimized | Self::BeforeLegalizer)
    }

    /// Whether it is there to make the code better, and not only to make it selectable.
    fn optimizes(self) -> bool {
        matches!(self, Self::BeforeLegalizer | Self::AfterLegalizer)
    }
}
