//! What the long jobs report, while they run and at their end: a hunt, and the check of a rule.

use serde::{Deserialize, Serialize};

use crate::{Judgement, Setup};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Progress {
    #[default]
    None,
    Hunt(Haul),
    Proof(RuleCheck),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleCheck {
    pub judgement: Judgement,
    /// Each has a heading, what that covers, and perhaps why.
    pub rows: Vec<[String; 3]>,
    pub mends: Vec<String>,
    /// A run in which the rule takes its wrong step.
    pub wrong_case: Option<Setup>,
    pub markdown: Option<String>,
    /// How many typings are done, and how many are planned.
    pub progress: (usize, usize),
}

impl RuleCheck {
    pub fn without_table(judgement: Judgement) -> Self {
        let (rows, mends, wrong_case, markdown, progress) = Default::default();
        Self { judgement, rows, mends, wrong_case, markdown, progress }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Haul {
    pub functions: u64,
    pub proved: u64,
    pub tested: u64,
    pub unjudged: u64,
    /// Those of the user's rules come first.
    pub faults: Vec<Fault>,
}

/// The wrong steps of one name that go wrong in one way.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Fault {
    pub step: String,
    pub cause: String,
    pub count: u64,
    pub is_of_own_rule: bool,
    /// A reduced function in which it happens.
    pub input: String,
}
