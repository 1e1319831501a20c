//! AArch64's two banks: `gpr` for integers and addresses, `fpr` for floats and vectors.

mod floats;
mod mapping;
mod words;

use gisel_mir::edit::Editor;
use gisel_mir::mir::{Bank, CC, FPR, GPR, InstId};
use gisel_passes::target::{Banks, Mapping};

use crate::AArch64;

impl Banks for AArch64 {
    fn of_physical(&self, name: &str) -> Option<Bank> {
        match name.as_bytes() {
            b"nzcv" => Some(CC),
            b"sp" | b"fp" | b"lr" | [b'w' | b'x', ..] => Some(GPR),
            [b'b' | b'h' | b's' | b'd' | b'q' | b'z', b'0'..=b'9', ..] => Some(FPR),
            _ => None,
        }
    }

    fn map(&self, e: &Editor, id: InstId, mapping: &mut Mapping) -> Option<()> {
        mapping::fill(e, self, id, mapping)
    }

    fn fit(&self, e: &mut Editor, id: InstId, copied: &[usize]) {
        words::fit(e, self, id, copied);
    }
}
