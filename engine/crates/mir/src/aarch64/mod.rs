//! The words that AArch64's MIR is written in: its instructions, registers, banks and classes.
//!
//! They are here, and not with AArch64's other answers, because the checker needs them too.
//! `table.txt` comes from LLVM, and the build script turns it into the arrays below.

mod getters;
pub mod processors;

use crate::config::Release;
use crate::diag::Diagnostic;
use crate::mir::{Bank, Implicit, OperandInfo, RegClass, Traits};

pub struct ClassRow {
    pub name: &'static str,
    pub bits: u16,
    pub bank: Option<u8>,
    /// An index into `SUBCLASSES`. Its own end where the next row's begin.
    pub first_subclass: u32,
}

/// What many instructions have in common: all but their name.
pub struct Form {
    /// An index into `OPERANDS`.
    pub first_operand: u16,
    pub results: u8,
    pub sources: u8,
    pub is_variadic: bool,
    /// An index into `IMPLICIT`.
    pub implicit: u8,
    pub traits: Traits,
}

/// The instructions whose names have one length, which is the run's index in `NAMES`.
pub struct Run {
    /// The id of the first.
    pub first: u16,
    /// Sorted, with nothing between them.
    pub names: &'static str,
}

include!(concat!(env!("OUT_DIR"), "/aarch64.rs"));

/// Whether a row holds that is marked with this release's number, or with zero for all.
pub(crate) fn is_in_release(only_in: u8, release: Release) -> bool {
    only_in == 0 || u32::from(only_in) == release.number()
}

pub const GPR: Bank = Bank::named("gpr").expect("the table has it");
pub const FPR: Bank = Bank::named("fpr").expect("the table has it");
/// The condition flags.
pub const CC: Bank = Bank::named("cc").expect("the table has it");

/// What a call is taken to preserve where a dump does not say.
pub const USUAL_MASK: &str = "csr_aarch64_aapcs";

pub fn unknown_register(name: &str) -> Diagnostic {
    let help = match name {
        "x29" | "x30" => "LLVM calls x29 $fp, and x30 $lr",
        _ => "gisel implements only AArch64; is this MIR for another target?",
    };
    Diagnostic::error(format!("${name} is not an AArch64 register")).with_help(help)
}

/// The width of a register, named without its `$`. Zero where the width is not fixed.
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
