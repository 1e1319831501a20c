//! What a hunt for wrong steps reports.

use serde::{Deserialize, Serialize};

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
