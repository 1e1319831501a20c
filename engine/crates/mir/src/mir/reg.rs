//! Registers, virtual and physical.

use super::{Constraint, Name, RegClass, Ty};

/// A register of one function. A physical one has no type, no definition and no uses on record.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Reg(pub(super) u32);

impl Reg {
    /// `$noreg`. Asking for a register operand that is not there also gives it.
    pub const NONE: Self = Self(0);

    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct RegData {
    pub name: RegName,
    pub ty: Ty,
    pub constraint: Option<Constraint>,
}

impl RegData {
    pub fn class(&self) -> Option<RegClass> {
        match self.constraint? {
            Constraint::Class(class) => Some(class),
            Constraint::Bank(_) => None,
        }
    }
}

/// What the user called it, so that diffs speak in their words.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum RegName {
    Numbered(u32),
    Named(Name),
    Physical(Name),
}

impl std::fmt::Display for RegName {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Numbered(number) => write!(f, "%{number}"),
            Self::Named(name) => write!(f, "%{name}"),
            Self::Physical(name) => write!(f, "${name}"),
        }
    }
}
