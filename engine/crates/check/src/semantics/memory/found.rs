//! The bytes that the code finds in memory, which are inputs.

use gisel_mir::mir::ty::S8;
use rustc_hash::FxHashMap;

use super::place::Place;
use super::run::Run;
use crate::semantics::Reading;
use crate::semantics::term::{Taint, Term};
use crate::semantics::value::Lane;
use crate::semantics::world::{Input, World};

/// One function from addresses to bytes.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    /// Memory as it is after so many calls.
    AfterCalls(usize),
    /// The bits that other threads are seen to have flipped, at the atomic operation of this number.
    ChangesAt(usize),
}

#[derive(Default)]
pub struct FoundBytes<'t> {
    runs: FxHashMap<Source, Vec<Run<'t>>>,
    reads: Vec<FoundByte<'t>>,
}

/// A byte that is an input, unless an earlier one turns out to have the same address.
#[derive(Clone)]
pub struct FoundByte<'t> {
    pub source: Source,
    pub address: Term<'t>,
    pub input: Input<'t>,
}

impl Source {
    /// The name of a byte as an input.
    pub fn byte_name(self, address: u64) -> String {
        match self {
            Self::AfterCalls(0) => format!("[0x{address:X}]"),
            Self::AfterCalls(calls) => format!("[0x{address:X}] after call {calls}"),
            Self::ChangesAt(number) => format!("change to [0x{address:X}] at atomic {number}"),
        }
    }

    fn taint(self) -> Taint {
        Taint::MEMORY
            | match self {
                Self::AfterCalls(0) => Taint::DEFECT,
                Self::AfterCalls(_) => Taint::DEFECT | Taint::LATE,
                Self::ChangesAt(_) => Taint::LATE,
            }
    }
}

impl<'t> World<'t> {
    pub fn found_byte(&self, source: Source, place: Place<'t>) -> Lane<'t> {
        let address = self.placed(self.flat_address(place));
        if let Some(address) = address.as_int().filter(|_| !self.is_symbolic()) {
            let name = source.byte_name(address.low_u128() as u64);
            return self.named(&name, S8, Reading::Integer, source.taint())[0];
        }
        let FoundBytes { runs, reads } = &mut *self.bytes.borrow_mut();
        let runs = runs.entry(source).or_default();
        if let Some(byte) = runs.iter().find_map(|run| run.get(place)) {
            return byte;
        }
        let input = self.make_input(&format!("byte {}", reads.len()), S8, source.taint());
        let byte = runs.iter().fold(input.value[0], |byte, run| run.over(self, place, byte));
        match runs.iter_mut().find(|run| run.takes(place)) {
            Some(run) => run.set(place, byte),
            None => runs.push(Run::new(place, byte)),
        }
        reads.push(FoundByte { source, address, input });
        byte
    }

    /// Each byte that was found at an address that is not known, oldest first.
    pub fn found_bytes(&self) -> Vec<FoundByte<'t>> {
        self.bytes.borrow().reads.clone()
    }
}
