//! What the passes did to a function, as steps that can be replayed in either direction.
//!
//! A step stores its edits and not a copy of the function. Its reasons are plain text and ids, so
//! that this module knows nothing of rules or legality tables.

mod edit;
mod replay;

use std::borrow::Cow;
use std::ops::Range;
use std::sync::Arc;

pub use edit::{Edit, Erasure};
pub use replay::Replay;

use crate::diag::Span;
use crate::mir::{Flags, Function, InstId, Name, Properties, Reg};

#[derive(Clone, Debug)]
pub struct Trace {
    /// The function before the first step.
    pub input: Function,
    pub passes: Vec<PassRecord>,
    pub steps: Vec<Step>,
}

#[derive(Clone, Debug)]
pub struct PassRecord {
    /// llc's name for it.
    pub name: &'static str,
    pub steps: Range<usize>,
    pub properties_after: Properties,
}

#[derive(Clone, Debug)]
pub struct Step {
    pub kind: StepKind,
    /// A rule's name, or an action such as "widen G_ADD s8 to s32".
    pub name: String,
    /// The instruction that the step was tried on.
    pub root: Option<InstId>,
    /// The other instructions that it matched or relied on.
    pub matched: Vec<InstId>,
    /// The index of the step that this one follows from, and is folded under.
    pub parent: Option<usize>,
    pub facts: Vec<Fact>,
    pub edits: Vec<Edit>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepKind {
    Translate,
    Combine,
    Legalize,
    Artifact,
    Cse,
    /// The localizer moves or repeats an instruction.
    Localize,
    /// An instruction's values get their register banks.
    Bank,
    Select,
    /// A rewrite that has no rule, such as merging stores or tidying selected code.
    Optimize,
    DeadCode,
    /// Where a pass stopped. It may have no edits.
    Failure,
}

/// One part of the answer to "why did this step happen?".
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fact {
    /// What the rule or action does, or why the pass stopped, in a sentence.
    Summary(Cow<'static, str>),
    /// A name in the pattern and what it stood for, with the register if it is one.
    Binding { name: Name, value: String, reg: Option<Reg> },
    /// A variable of a rule's C++, and its value.
    Local { name: Name, value: String },
    /// A condition that held.
    Guard(String),
    /// Where some flags of a new instruction came from.
    FlagOrigin { inst: InstId, flags: Flags, origin: String },
    /// Flags of the root that no new instruction has.
    FlagsLost(Flags),
    /// CSE found `inst` equal to another instruction but perhaps for their flags.
    FlagsMerged { inst: InstId, existing: Flags, incoming: Flags, result: Flags },
    /// What the legality table said. Steps with the same query share it.
    Answer(Arc<TableAnswer>),
    /// The user's rule has code that was not run. The built-in rule of its name stood for that.
    StandIn,
    /// The IR that was translated.
    Source(Span),
}

#[derive(Debug, PartialEq, Eq)]
pub struct TableAnswer {
    /// The opcode and types that were asked about.
    pub query: String,
    /// The opcode's lines, each with whether it is the one that answered.
    pub lines: Vec<(String, bool)>,
}

impl Trace {
    pub fn pass_of(&self, step: usize) -> Option<&PassRecord> {
        self.passes.iter().find(|pass| pass.steps.contains(&step))
    }
}
