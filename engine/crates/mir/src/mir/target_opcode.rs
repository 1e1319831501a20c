//! The instructions that are not generic: the machine's own, and LLVM's pseudo-instructions.

use std::cmp::Ordering;

use super::{RegClass, Traits};
use crate::aarch64::{FORM_OF, FORMS, Form, IMPLICIT, NAMES, OPERANDS};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct TargetOpcode(u16);

/// What one explicit operand must be.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OperandInfo {
    /// `None` for an immediate or a label, and for a register of any class.
    pub class: Option<RegClass>,
    /// The result that must get the same register.
    pub tied_to: Option<u8>,
    /// It is written before the sources have all been read.
    pub is_early_clobber: bool,
}

/// The physical registers that an instruction always writes and reads.
pub struct Implicit {
    pub defs: &'static [&'static str],
    pub uses: &'static [&'static str],
}

/// The target opcode of this name, which is looked up when the program is compiled.
#[macro_export]
macro_rules! target_opcode {
    ($name:ident) => {
        const { $crate::mir::TargetOpcode::named(stringify!($name)).expect("no such instruction") }
    };
}

impl TargetOpcode {
    pub const fn named(name: &str) -> Option<Self> {
        let length = name.len();
        if length == 0 || length >= NAMES.len() {
            return None;
        }
        let run = &NAMES[length];
        let (mut low, mut high) = (0, run.names.len() / length);
        while low < high {
            let middle = low.midpoint(high);
            let (_, from_middle) = run.names.as_bytes().split_at(middle * length);
            match compare_start(name.as_bytes(), from_middle) {
                Ordering::Less => high = middle,
                Ordering::Greater => low = middle + 1,
                Ordering::Equal => return Some(Self(run.first + middle as u16)),
            }
        }
        None
    }

    /// Shorter names come first.
    pub fn all() -> impl Iterator<Item = Self> {
        (0..FORM_OF.len() as u16).map(Self)
    }

    pub fn numbered(number: u32) -> Option<Self> {
        (number < FORM_OF.len() as u32).then_some(Self(number as u16))
    }

    /// Its place in [`Self::all`].
    pub fn number(self) -> u32 {
        self.0.into()
    }

    pub fn name(self) -> &'static str {
        let length = NAMES.partition_point(|run| run.first <= self.0) - 1;
        let start = usize::from(self.0 - NAMES[length].first) * length;
        &NAMES[length].names[start..start + length]
    }

    pub fn traits(self) -> Traits {
        self.form().traits
    }

    /// The explicit ones, results first.
    pub fn operands(self) -> &'static [OperandInfo] {
        let Form { first_operand, results, sources, .. } = *self.form();
        &OPERANDS[first_operand.into()..][..usize::from(results + sources)]
    }

    pub fn result_count(self) -> usize {
        self.form().results.into()
    }

    /// Whether any number of explicit operands may follow those that are listed.
    pub fn is_variadic(self) -> bool {
        self.form().is_variadic
    }

    pub fn implicit(self) -> &'static Implicit {
        &IMPLICIT[usize::from(self.form().implicit)]
    }

    fn form(self) -> &'static Form {
        &FORMS[usize::from(FORM_OF[usize::from(self.0)])]
    }
}

/// Compares `name` with as many bytes of `text`. `Ord` cannot be called in a constant.
const fn compare_start(name: &[u8], text: &[u8]) -> Ordering {
    let mut at = 0;
    while at < name.len() {
        if name[at] != text[at] {
            return if name[at] < text[at] { Ordering::Less } else { Ordering::Greater };
        }
        at += 1;
    }
    Ordering::Equal
}

impl std::fmt::Debug for TargetOpcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::reg_class;

    #[test]
    fn every_name_leads_back_to_its_instruction() {
        assert!(TargetOpcode::all().all(|it| TargetOpcode::named(it.name()) == Some(it)));
        assert_eq!(["", "AND", "G_ADD", "COPY"].map(TargetOpcode::named), [None; 4]);
    }

    #[test]
    fn the_table_has_operands_and_effects() {
        let subtract = target_opcode!(SUBSXri);
        let classes: Vec<_> = subtract.operands().iter().map(|it| it.class).collect();
        assert_eq!(classes, [Some(reg_class!(gpr64)), Some(reg_class!(gpr64sp)), None, None]);
        assert_eq!((subtract.result_count(), subtract.implicit().defs), (1, &["nzcv"][..]));
        assert_eq!(target_opcode!(MOVKXi).operands()[1].tied_to, Some(0));
        assert_eq!(target_opcode!(LDRXui).traits(), Traits::LOADS);
        assert!(target_opcode!(PHI).is_variadic() && !subtract.is_variadic());
    }
}
