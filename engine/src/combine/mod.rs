//! The combiner: which rules there are, which of them are on, and the loop that applies them.

mod book;
pub mod costs;
mod driver;
mod example;
pub mod groups;
mod library;
mod observer;
pub mod rules;
mod selection;
mod steps;
mod theme;

pub use book::RuleBook;
pub use driver::{Miss, Watch, attempts, run};
pub use example::Example;
pub use library::Library;
pub use selection::{Selection, rule_numbers};
pub use theme::{Notes, Theme};

/// One of LLVM's combiner passes.
pub struct Combiner {
    /// llc's name for it.
    pub pass: &'static str,
    /// Its rules and groups, separated by spaces. Their order gives the rules their numbers.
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
}

impl Combiner {
    /// Its numbered rules, each with the group that lists it.
    pub fn numbered(&self) -> Vec<(&'static str, Option<&'static str>)> {
        let mut seen = rustc_hash::FxHashSet::with_capacity_and_hasher(400, Default::default());
        let mut rules = Vec::new();
        let poison = (self.stage != Stage::Unoptimized).then_some(groups::POISON);
        for member in self.members.split_ascii_whitespace().chain(poison) {
            groups::flatten(member, None, &mut |rule, group| {
                if seen.insert(rule) {
                    rules.push((rule, group));
                }
            });
        }
        rules
    }
}
