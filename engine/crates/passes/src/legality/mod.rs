//! Which types an opcode may have, and what to do about the others.
//!
//! A target's table is a function that walks a [`Query`] down a chain of [`Rules`]. Nothing is
//! built beforehand, and the same walk can also write down each line that it passes, in words
//! or as C++. The user's [`Chains`] take the place of the tables of their opcodes.

mod answers;
mod chains;
mod code;
mod query;
mod rules;
mod shapes;
mod terms;

use std::fmt;

pub use answers::Answers;
pub use chains::{Chains, WithChains, chain_calls};
use gisel_mir::config::{Release, Subtarget};
use gisel_mir::mir::{Opcode, Ty};
pub use query::Query;
pub use rules::{Form, Line, Rules};
pub use terms::{NewType, Size, Test};

/// One target's legality rules.
#[derive(Clone, Copy)]
pub struct Table<'a> {
    pub subtarget: Subtarget,
    pub release: Release,
    pub rules: fn(&mut Rules),
    pub chains: Option<&'a Chains>,
    pub answers: Option<&'a Answers>,
}

/// What the legalizer is to do. The number is a type index, and the type is what it should become.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Action<T = Ty> {
    Legal,
    Widen(usize, T),
    Narrow(usize, T),
    MoreElements(usize, T),
    FewerElements(usize, T),
    Bitcast(usize, T),
    Lower,
    Libcall,
    Custom,
    Unsupported,
}

impl<'a> Table<'a> {
    #[inline]
    pub fn action(&self, query: &Query) -> Action {
        let known = self.answers.and_then(|it| it.get(query));
        known.unwrap_or_else(|| self.ask(query))
    }

    #[inline(never)]
    fn ask(&self, query: &Query) -> Action {
        let (action, _) = self.walk(query, None);
        self.answers.inspect(|it| it.insert(*query, action));
        action
    }

    /// The action, and every line of the opcode's rules.
    pub fn explain(&self, query: &Query, form: Form) -> (Action, Vec<Line>) {
        self.walk(query, Some(form))
    }

    fn walk(&self, query: &Query, form: Option<Form>) -> (Action, Vec<Line>) {
        let query = query.in_release(self.release);
        if let Some(chains) = self.chains_for(query.opcode) {
            let lines = form.map(|_| chains.lines(&query));
            return (chains.action(&query), lines.unwrap_or_default());
        }
        let mut rules = Rules::new(&query, &self.subtarget, self.release, form);
        (self.rules)(&mut rules);
        rules.finish()
    }

    /// The user's chains, if one of them answers for `opcode`.
    pub fn chains_for(&self, opcode: Opcode) -> Option<&'a Chains> {
        self.chains.filter(|it| it.covers(opcode))
    }

    pub fn built_in(&self) -> Table<'static> {
        let Self { subtarget, release, rules, .. } = *self;
        Table { subtarget, release, rules, chains: None, answers: None }
    }

    /// An opcode's rules as a C++ statement.
    pub fn chain(&self, opcode: Opcode) -> String {
        let lines = match self.chains_for(opcode) {
            Some(chains) => chains.quoted(opcode),
            None => self.explain(&Query::new(opcode, &[Ty::scalar(32)]), Form::Chain).1,
        };
        let lines = Vec::from_iter(lines.iter().flat_map(|line| line.text.lines()));
        let calls = if lines.is_empty() { ".unsupported()".into() } else { lines.join("\n    ") };
        format!("getActionDefinitionsBuilder({})\n    {calls};\n", opcode.name_in(self.release))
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

impl<T> Action<T> {
    pub fn name(&self) -> &'static str {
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

    /// The same action with another new type, which `new` makes of the index and the old one.
    fn map<U>(self, new: impl FnOnce(usize, T) -> U) -> Action<U> {
        match self {
            Self::Widen(index, ty) => Action::Widen(index, new(index, ty)),
            Self::Narrow(index, ty) => Action::Narrow(index, new(index, ty)),
            Self::MoreElements(index, ty) => Action::MoreElements(index, new(index, ty)),
            Self::FewerElements(index, ty) => Action::FewerElements(index, new(index, ty)),
            Self::Bitcast(index, ty) => Action::Bitcast(index, new(index, ty)),
            Self::Legal => Action::Legal,
            Self::Lower => Action::Lower,
            Self::Libcall => Action::Libcall,
            Self::Custom => Action::Custom,
            Self::Unsupported => Action::Unsupported,
        }
    }

    /// The type index that changes, and its new type.
    pub fn change(self) -> Option<(usize, T)> {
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
