//! Where a virtual register may live. A bank is a kind of register, chosen before instruction
//! selection; a class is the set of registers that an instruction's operand takes.

use crate::aarch64::{BANKS, CLASSES, SUBCLASSES};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bank(u8);

/// A class comes before its subclasses.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct RegClass(pub(crate) u16);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Constraint {
    Bank(Bank),
    Class(RegClass),
}

/// The class of this name, which is looked up when the program is compiled.
#[macro_export]
macro_rules! reg_class {
    ($name:ident) => {
        const { $crate::mir::RegClass::named(stringify!($name)).expect("no such class") }
    };
}

impl Bank {
    pub const fn named(name: &str) -> Option<Self> {
        let mut index = 0;
        while index < BANKS.len() {
            if BANKS[index].eq_ignore_ascii_case(name) {
                return Some(Self(index as u8));
            }
            index += 1;
        }
        None
    }

    pub fn name(self) -> &'static str {
        BANKS[usize::from(self.0)]
    }

    pub fn numbered(number: u32) -> Option<Self> {
        (number < BANKS.len() as u32).then_some(Self(number as u8))
    }

    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// Whether floats and vectors live here.
    pub fn holds_vectors(self) -> bool {
        self == crate::aarch64::FPR
    }
}

impl RegClass {
    pub const fn named(name: &str) -> Option<Self> {
        let mut index = 0;
        while index < CLASSES.len() {
            if CLASSES[index].name.eq_ignore_ascii_case(name) {
                return Some(Self(index as u16));
            }
            index += 1;
        }
        None
    }

    pub fn name(self) -> &'static str {
        CLASSES[usize::from(self.0)].name
    }

    pub fn numbered(number: u32) -> Option<Self> {
        (number < CLASSES.len() as u32).then_some(Self(number as u16))
    }

    /// LLVM's number for it, which the flags of inline assembly hold.
    pub fn number(self) -> u32 {
        self.0.into()
    }

    /// For scalable registers, the least.
    pub fn bits(self) -> u32 {
        CLASSES[usize::from(self.0)].bits.into()
    }

    /// The bank that covers it.
    pub fn bank(self) -> Option<Bank> {
        CLASSES[usize::from(self.0)].bank.map(Bank)
    }

    /// The largest class that lies within both.
    pub fn common_subclass(self, other: Self) -> Option<Self> {
        if self == other {
            return Some(self);
        }
        let [ours, theirs] = [self, other].map(Self::subclasses);
        ours.iter().find(|it| theirs.binary_search(it).is_ok()).map(|&id| Self(id))
    }

    /// In order, starting with itself.
    fn subclasses(self) -> &'static [u16] {
        let start = |id: usize| CLASSES.get(id).map(|class| class.first_subclass as usize);
        let id = usize::from(self.0);
        &SUBCLASSES[start(id).unwrap_or(0)..start(id + 1).unwrap_or(SUBCLASSES.len())]
    }
}

impl Constraint {
    pub fn named(name: &str) -> Option<Self> {
        Bank::named(name).map(Self::Bank).or_else(|| RegClass::named(name).map(Self::Class))
    }

    pub fn names() -> impl Iterator<Item = &'static str> {
        BANKS.iter().copied().chain(CLASSES.iter().map(|class| class.name))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Bank(bank) => bank.name(),
            Self::Class(class) => class.name(),
        }
    }

    /// Itself, or the bank that covers it.
    pub fn bank(self) -> Option<Bank> {
        match self {
            Self::Bank(bank) => Some(bank),
            Self::Class(class) => class.bank(),
        }
    }

    /// Whether `other` is the same, or a class that this bank covers.
    pub fn covers(self, other: Self) -> bool {
        match (self, other) {
            (Self::Bank(bank), Self::Class(class)) => class.bank() == Some(bank),
            _ => self == other,
        }
    }

    /// The largest class that meets both this and `class`.
    pub fn narrowed_to(self, class: RegClass) -> Option<RegClass> {
        match self {
            Self::Bank(bank) => (class.bank() == Some(bank)).then_some(class),
            Self::Class(own) => own.common_subclass(class),
        }
    }
}

impl std::fmt::Debug for Bank {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

impl std::fmt::Debug for RegClass {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_constraint_narrows_to_what_both_allow() {
        let narrowed = |own, class| Constraint::named(own)?.narrowed_to(class).map(RegClass::name);
        assert_eq!(narrowed("gpr64sp", reg_class!(gpr64)), Some("gpr64common"));
        assert_eq!(narrowed("gpr64all", reg_class!(tcgpr64)), Some("tcgpr64"));
        assert_eq!(narrowed("gpr32", reg_class!(gpr64)), None);
        assert_eq!(narrowed("fpr", reg_class!(qq)), Some("qq"));
        assert_eq!(narrowed("fpr", reg_class!(gpr64)), None);
    }

    #[test]
    fn a_class_comes_before_its_subclasses() {
        for id in 0..CLASSES.len() as u16 {
            let subclasses = RegClass(id).subclasses();
            assert!(subclasses[0] == id && subclasses.is_sorted());
        }
    }
}
