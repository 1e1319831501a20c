//! What can be said of a register's value without running the code.
//!
//! Which rules fire depends on these answers, so each is as strong as that of the function's
//! release of LLVM, and no stronger.

mod bits;
mod classes;
mod known_bits;
mod later_bits;
mod poison;
mod ranges;
mod sign_bits;

use std::cell::Cell;

pub use known_bits::KnownBits;

use crate::config::OptLevel;
use crate::mir::{Function, Inst, Opcode, Operand, Reg};
use crate::num::Int;

/// Answers questions about the registers of one function. It keeps nothing between them.
pub struct Values<'a> {
    function: &'a Function,
    max_depth: u32,
    fuel: Cell<u32>,
}

/// How many definitions one question may visit. Depth alone does not bound that, since phis and
/// vectors have any number of operands, and copies do not count as depth.
const FUEL: u32 = 1 << 16;

/// The lanes that matter, one bit each. A scalar or a scalable vector has a single one.
type Lanes = Int;

impl<'a> Values<'a> {
    pub fn new(function: &'a Function, opt_level: OptLevel) -> Self {
        let max_depth = if opt_level == OptLevel::O0 { 2 } else { 6 };
        Self { function, max_depth, fuel: Cell::new(FUEL) }
    }

    /// The bits that every lane of `reg` is known to have.
    pub fn known_bits(&self, reg: Reg) -> KnownBits {
        self.fuel.set(FUEL);
        self.bits(reg, &self.all_lanes(reg), 0)
    }

    /// How many of the top bits of each lane equal its sign bit, itself included.
    pub fn sign_bits(&self, reg: Reg) -> u32 {
        self.fuel.set(FUEL);
        self.signs(reg, &self.all_lanes(reg), 0)
    }

    fn all_lanes(&self, reg: Reg) -> Lanes {
        let ty = self.function.ty(reg);
        if ty.is_fixed_vector() { Int::all_ones(ty.lanes()) } else { Int::one(1) }
    }

    /// The register that `reg` is a plain copy of, and its definition.
    fn definition(&self, mut reg: Reg) -> Option<(Reg, &'a Inst)> {
        loop {
            self.fuel.set(self.fuel.get().checked_sub(1)?);
            let ty = self.function.ty(reg);
            let def = self.function.def_inst(reg).filter(|_| ty.is_some())?;
            match def.operands.get(1) {
                Some(&Operand::Reg(source, state))
                    if def.opcode == Opcode::Copy
                        && state.sub_register == 0
                        && self.function.ty(source) == ty =>
                {
                    reg = source;
                }
                _ => return Some((reg, def)),
            }
        }
    }

    /// The operands of a build, concatenation or shuffle that feed `lanes`, with their own lanes.
    /// `None` if one of `lanes` is undefined.
    fn feeding(&self, def: &Inst, lanes: &Lanes) -> Option<Vec<(Reg, Lanes)>> {
        let each = self.function.ty(def.reg(1)).lanes();
        let mut parts: Vec<_> = def.sources().map(|part| (part, Int::zero(each))).collect();
        for lane in (0..lanes.width()).filter(|&lane| lanes.bit(lane)) {
            let from = match def.opcode {
                Opcode::ShuffleVector => u32::try_from(*def.mask().get(lane as usize)?).ok()?,
                _ => lane,
            };
            let (_, wanted) = parts.get_mut((from / each) as usize)?;
            *wanted = &*wanted | Int::one_bit(each, from % each);
        }
        parts.retain(|(_, wanted)| !wanted.is_zero());
        Some(parts)
    }
}

/// The immediate at `position` as a number of bits.
fn bit_count(def: &Inst, position: usize) -> u32 {
    def.imm(position).and_then(|imm| imm.try_into().ok()).unwrap_or(u32::MAX)
}

#[cfg(test)]
mod tests {
    use std::fmt::Write;

    use super::*;
    use crate::text::parse_function;

    /// `known.llc` is what `llc-22 -mtriple=aarch64 -passes='print<gisel-value-tracking>'` prints.
    #[test]
    fn knows_what_llc_knows() {
        let folder = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../tests/values");
        let read = |name| std::fs::read_to_string(format!("{folder}/{name}")).unwrap();
        let mut printed = String::new();
        for text in read("known.mir").split_inclusive("\n...\n") {
            let function = parse_function(text).unwrap();
            let values = Values::new(&function, OptLevel::O2);
            writeln!(printed, "name: @{}", function.name).unwrap();
            for reg in function.insts().flat_map(|id| function[id].results()) {
                if function.is_virtual(reg) {
                    let (bits, signs) = (values.known_bits(reg), values.sign_bits(reg));
                    let name = &function.reg(reg).name;
                    writeln!(printed, "  {name}:_ KnownBits:{bits} SignBits:{signs}").unwrap();
                }
            }
        }
        assert_eq!(printed, read("known.llc"));
    }
}
