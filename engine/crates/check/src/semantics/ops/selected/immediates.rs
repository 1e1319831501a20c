//! The values that encoded immediates stand for.

use gisel_mir::num::{FloatFormat, Int};

use super::names::Arrangement;
use super::{Decoded, Outputs, split};
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;

/// A logical instruction's mask: a run of ones, rotated within an element that is repeated.
pub fn logical_mask(code: u32, width: u32) -> Option<Int> {
    let (is_wide, rotation, ones) = (code >> 12, code >> 6 & 63, code & 63);
    let size = 1 << (is_wide << 6 | !ones & 63).checked_ilog2()?;
    let (rotation, ones) = (rotation % size, ones % size + 1);
    if size > width || ones == size {
        return None;
    }
    let run = (1u128 << ones) - 1;
    Some(Int::new(size, run >> rotation | run << (size - rotation)).repeat(width))
}

/// The float that eight bits stand for: a sign, three bits of exponent and four of fraction.
pub fn small_float(code: u32, width: u32) -> Option<Int> {
    let fraction_bits = FloatFormat::of_width(width)?.fraction_bits();
    let bias = (1 << (width - fraction_bits - 2)) - 1;
    let code = u128::from(code);
    let exponent = bias - 3 + ((code >> 4 & 7) ^ 4);
    let magnitude = exponent << fraction_bits | (code & 15) << (fraction_bits - 4);
    Some(Int::new(width, (code >> 7) << (width - 1) | magnitude))
}

impl<'t> Machine<'t> {
    pub(super) fn vector_constant(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (Arrangement { lanes, width }, rest) = match decoded.head {
            "MOVID" => (Arrangement { lanes: 1, width: 64 }, ""),
            "MOVI" | "MVNI" | "FMOV" | "ORR" | "BIC" => Arrangement::read(decoded.form)?,
            _ => return None,
        };
        let code = self.field(decoded, 0, 256)?;
        let lane = match (decoded.head, width) {
            ("FMOV", _) => self.terms.constant(small_float(code, width)?),
            (_, 8) => self.terms.int(8, code.into()),
            (_, 64) => {
                let byte = |bit: u32| self.terms.int(8, -i128::from(code >> bit & 1));
                Term::join(&(0..8).map(byte).collect::<Vec<_>>())?
            }
            _ => self.shifted_byte(code, *decoded.imms.get(1)?, width, rest == "_msl"),
        };
        let old = || decoded.regs.iter().flat_map(|&old| split(old, width));
        Some(vec![match decoded.head {
            "ORR" => old().map(|old| old | lane).collect(),
            "BIC" => old().map(|old| old & !lane).collect(),
            "MVNI" => vec![!lane; lanes as usize],
            _ => vec![lane; lanes as usize],
        }])
    }

    fn shifted_byte(&mut self, byte: u32, shifter: i64, width: u32, fills: bool) -> Term<'t> {
        const FILLING: i64 = 4 << 6;
        let amount = shifter & 24;
        self.require_encoding(match fills {
            true => shifter == FILLING + 8 || shifter == FILLING + 16,
            false => shifter == amount && amount < width.into(),
        });
        let ones = if fills { (1 << amount) - 1 } else { 0 };
        self.terms.int(width, i128::from(byte) << amount | ones)
    }
}
