//! Which types an opcode may have, and what to do about the others.
//!
//! A target's table is a function that walks a [`Query`] down a chain of [`Rules`]. Nothing is
//! built beforehand, and the same walk can also write down each line that it passes.

mod query;
mod rules;

use std::fmt;

use gisel_mir::config::{Release, Subtarget};
use gisel_mir::mir::{Opcode, Ty};
pub use query::Query;
pub use rules::{Line, Rules};

/// One target's legality rules.
#[derive(Clone, Copy)]
pub struct Table {
    pub subtarget: Subtarget,
    pub release: Release,
    pub rules: fn(&mut Rules),
}

/// What the legalizer is to do. The number is a type index, and the type is what it should become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action {
    Legal,
    Widen(usize, Ty),
    Narrow(usize, Ty),
    MoreElements(usize, Ty),
    FewerElements(usize, Ty),
    Bitcast(usize, Ty),
    Lower,
    Libcall,
    Custom,
    Unsupported,
}

impl Table {
    pub fn action(&self, query: &Query) -> Action {
        self.walk(query, false).0
    }

    /// The action, and every line of the opcode's rules.
    pub fn explain(&self, query: &Query) -> (Action, Vec<Line>) {
        self.walk(query, true)
    }

    fn walk(&self, query: &Query, explaining: bool) -> (Action, Vec<Line>) {
        let query = query.in_release(self.release);
        let mut rules = Rules::new(&query, &self.subtarget, self.release, explaining);
        (self.rules)(&mut rules);
        rules.finish()
    }

    pub fn action_for(&self, opcode: Opcode, types: &[Ty]) -> Action {
        self.action(&Query::new(opcode, types))
    }

    pub fn is_legal(&self, opcode: Opcode, types: &[Ty]) -> bool {
        self.action_for(opcode, types) == Action::Legal
    }

    pub fn is_legal_or_custom(&self, opcode: Opcode, types: &[Ty]) -> bool {
        matches!(self.action_for(opcode, types), Action::Legal | Action::Custom)
    }

    /// Whether any rule knows what to do with it.
    pub fn supports(&self, opcode: Opcode, types: &[Ty]) -> bool {
        self.action_for(opcode, types) != Action::Unsupported
    }
}

impl Action {
    pub fn name(self) -> &'static str {
        match self {
            Self::Legal => "legal",
            Self::Widen(..) => "widen",
            Self::Narrow(..) => "narrow",
            Self::MoreElements(..) => "more elements",
            Self::FewerElements(..) => "fewer elements",
            Self::Bitcast(..) => "bitcast",
            Self::Lower => "lower",
            Self::Libcall => "libcall",
            Self::Custom => "custom",
            Self::Unsupported => "unsupported",
        }
    }

    fn in_release(mut self, release: Release) -> Self {
        if let Self::Widen(_, ty)
        | Self::Narrow(_, ty)
        | Self::MoreElements(_, ty)
        | Self::FewerElements(_, ty)
        | Self::Bitcast(_, ty) = &mut self
        {
            *ty = ty.in_release(release);
        }
        self
    }

    /// The type index that changes, and its new type.
    pub fn change(self) -> Option<(usize, Ty)> {
        match self {
            Self::Widen(index, ty)
            | Self::Narrow(index, ty)
            | Self::MoreElements(index, ty)
            | Self::FewerElements(index, ty)
            | Self::Bitcast(index, ty) => Some((index, ty)),
            _ => None,
        }
    }
}

impl fmt::Display for Action {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.change() {
            Some((index, ty)) => write!(f, "{}: type {index} becomes {ty}", self.name()),
            None => f.write_str(self.name()),
        }
    }
}
