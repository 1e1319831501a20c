//! Barriers, and the instructions that read and write memory in one piece.

use gisel_mir::mir::Opcode::*;
use gisel_mir::mir::{Access, AtomicOrdering, Ty};

use super::memory::described;
use super::names::letter_bits;
use super::{Decoded, Operation, Outputs};
use crate::semantics::event::Synchrony;
use crate::semantics::machine::Machine;
use crate::semantics::value::Lane;

impl<'t> Machine<'t> {
    pub(super) fn atomic(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (ordering, scope) = match (decoded.inst.mnemonic(), &decoded.imms[..]) {
            ("DMB", [9 | 13]) => (AtomicOrdering::Acquire, ""),
            ("DMB", [11 | 15]) => (AtomicOrdering::SeqCst, ""),
            ("MEMBARRIER", []) => (AtomicOrdering::SeqCst, "syncscope(\"singlethread\")"),
            _ => return self.read_and_write(decoded),
        };
        self.pass_fence(Synchrony { ordering, on_failure: None, scope: scope.into() });
        Some(Vec::new())
    }

    fn read_and_write(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (stem, strength, bits) = parts_of(decoded.inst.mnemonic())?;
        let (opcode, operands) = match (stem, &decoded.regs[..]) {
            ("CMP_SWAP", &[address, expected, new]) | ("CAS", &[expected, new, address]) => {
                (AtomicCmpxchg, vec![address, expected, new])
            }
            ("LDCLR", &[mask, address]) => (AtomicrmwAnd, vec![address, !mask]),
            (_, &[value, address]) => (operation_of(stem)?, vec![address, value]),
            _ => return None,
        };
        let mut memory =
            described(&decoded.inst.memory, Access::LOAD | Access::STORE, bits, strength);
        memory.ordering.get_or_insert(strength);
        let args = operands.into_iter().map(|bits| vec![Lane::defined(bits)]).collect();
        let operation =
            Operation { opcode, types: vec![Ty::scalar(bits)], args, ..*decoded.operation };
        let old = self.exchange(&operation, &memory)?.pop()?;
        let mut results = vec![vec![self.bits_of(&old)?]];
        // The loop that the pseudo-instruction becomes needs a register of its own.
        results.extend((stem == "CMP_SWAP").then(|| vec![self.choose(32)]));
        Some(results)
    }
}

/// The operation, the ordering and the size in a name such as `LDADDALW`.
fn parts_of(name: &str) -> Option<(&str, AtomicOrdering, u32)> {
    if let Some(size @ ("8" | "16" | "32" | "64")) = name.strip_prefix("CMP_SWAP_") {
        return Some(("CMP_SWAP", AtomicOrdering::SeqCst, size.parse().ok()?));
    }
    let rest = name.strip_suffix(['B', 'H', 'W', 'X'])?;
    let orderings = [
        ("AL", AtomicOrdering::SeqCst),
        ("A", AtomicOrdering::Acquire),
        ("L", AtomicOrdering::Release),
        ("", AtomicOrdering::Monotonic),
    ];
    let (suffix, strength) = orderings.into_iter().find(|it| rest.ends_with(it.0))?;
    Some((rest.strip_suffix(suffix)?, strength, letter_bits(name.chars().last()?)?))
}

fn operation_of(stem: &str) -> Option<gisel_mir::mir::Opcode> {
    Some(match stem {
        "SWP" => AtomicrmwXchg,
        "LDADD" => AtomicrmwAdd,
        "LDSET" => AtomicrmwOr,
        "LDEOR" => AtomicrmwXor,
        "LDSMAX" => AtomicrmwMax,
        "LDSMIN" => AtomicrmwMin,
        "LDUMAX" => AtomicrmwUmax,
        "LDUMIN" => AtomicrmwUmin,
        _ => return None,
    })
}
