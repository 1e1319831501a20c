//! Registers, virtual and physical.

use super::{Name, Ty};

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
    /// Its register bank or class.
    pub class: Option<Name>,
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

/// The width of an AArch64 register, named without its `$`. Zero where the width is not fixed.
pub fn physical_bits(name: &str) -> Option<u32> {
    let one = |name: &str| {
        let (kind, digits) = name.split_at(name.trim_end_matches(char::is_numeric).len());
        match (kind, digits.parse::<u8>().ok()) {
            ("x", Some(..=28)) | ("d", Some(..=31)) | ("fp" | "lr" | "sp" | "xzr", None) => {
                Some(64)
            }
            ("w", Some(..=30)) | ("s", Some(..=31)) | ("wsp" | "wzr", None) => Some(32),
            ("b", Some(..=31)) => Some(8),
            ("h", Some(..=31)) => Some(16),
            ("q", Some(..=31)) => Some(128),
            ("z", Some(..=31)) | ("p" | "pn", Some(..=15)) => Some(0),
            ("nzcv" | "fpcr" | "fpsr" | "fpmr" | "ffr" | "vg" | "noreg", None) => Some(0),
            _ => (kind.starts_with("za") || kind == "zt").then_some(0),
        }
    };
    // A tuple joins the names of its parts.
    name.split('_').map(one).try_fold(0u32, |sum, bits| Some(sum.saturating_add(bits?)))
}
