//! Loads and stores of several vectors at once, of one lane, and of one value for every lane.

use gisel_mir::mir::{Access, AtomicOrdering, MemOperand};

use super::memory::described;
use super::names::{Arrangement, number};
use super::{Decoded, Outputs, split};
use crate::semantics::machine::Machine;
use crate::semantics::term::Term;

/// How the elements in memory go with the lanes of the vectors.
#[derive(Clone, Copy)]
pub enum Layout {
    /// One vector after another.
    Consecutive,
    /// Lane 0 of each, then lane 1 of each, and so on.
    Interleaved,
    /// One element for all the lanes of each.
    Repeated,
    /// One element for this lane of each.
    Lane(u32),
}

#[derive(Clone, Copy)]
pub struct Structure {
    pub layout: Layout,
    pub vectors: u32,
    pub arrangement: Arrangement,
}

impl Structure {
    fn elements(self) -> u32 {
        match self.layout {
            Layout::Consecutive | Layout::Interleaved => self.vectors * self.arrangement.lanes,
            Layout::Repeated | Layout::Lane(_) => self.vectors,
        }
    }

    /// For each lane of each vector in turn, the element that goes with it.
    fn places(self) -> impl Iterator<Item = Option<usize>> {
        let lanes = self.arrangement.lanes;
        let place = move |index: u32| match (self.layout, index / lanes, index % lanes) {
            (Layout::Consecutive, ..) => Some(index),
            (Layout::Interleaved, vector, lane) => Some(lane * self.vectors + vector),
            (Layout::Repeated, vector, _) => Some(vector),
            (Layout::Lane(wanted), vector, lane) => (lane == wanted).then_some(vector),
        };
        (0..self.vectors * lanes).map(move |index| place(index).map(|it| it as usize))
    }

    /// LLVM states the alignment of the whole, which nothing promises and nothing needs.
    fn access(self, stated: &[MemOperand], access: Access) -> MemOperand {
        let bits = self.elements() * self.arrangement.width;
        let memory = described(stated, access, bits, AtomicOrdering::Monotonic);
        if self.elements() == 1 { memory } else { MemOperand { base_align: 1, ..memory } }
    }
}

impl<'t> Machine<'t> {
    pub(super) fn structure(&mut self, decoded: &Decoded<'_, 't>) -> Outputs<'t> {
        let (kind, name) = decoded.inst.mnemonic().split_at_checked(2)?;
        let structure =
            self.structure_named(name, decoded).filter(|_| matches!(kind, "LD" | "ST"))?;
        let (step, operands) = match name.ends_with("_POST") {
            true => decoded.regs.split_last().map(|(step, rest)| (Some(*step), rest))?,
            false => (None, &decoded.regs[..]),
        };
        let (&address, vectors) = operands.split_last()?;
        let width = structure.arrangement.width;
        let lanes: Vec<_> = vectors.iter().flat_map(|&it| split(it, width)).collect();
        // The zero register stands for the size of the access.
        let mut sources = decoded.inst.sources();
        let is_by_size = sources.any(|reg| self.function.physical_name(reg) == Some("xzr"));
        let size = address.like((structure.elements() * width / 8).into());
        let moved = step.map(|step| vec![address + if is_by_size { size } else { step }]);
        let mut results = Vec::from_iter(moved);
        match kind {
            "LD" => results.push(self.load_structure(
                structure,
                &lanes,
                address,
                &decoded.inst.memory,
            )?),
            _ => self.store_structure(structure, &lanes, address, &decoded.inst.memory)?,
        }
        Some(results)
    }

    /// Reads `2Twov4s`, `2Rv4s` or `2i32`.
    fn structure_named(&mut self, name: &str, decoded: &Decoded) -> Option<Structure> {
        let (members @ 1..=4, rest) = number(name)? else { return None };
        if let Some((width @ (8 | 16 | 32 | 64), _)) = rest.strip_prefix('i').and_then(number) {
            let arrangement = Arrangement { lanes: 128 / width, width };
            let layout = Layout::Lane(self.field(decoded, 0, arrangement.lanes)?);
            return Some(Structure { layout, vectors: members, arrangement });
        }
        let (word, rest) = rest.split_at(rest.find('v')?);
        let count = ["One", "Two", "Three", "Four"].iter().position(|it| *it == word);
        let (layout, vectors) = match (word, members) {
            ("R", _) => (Layout::Repeated, members),
            (_, 1) => (Layout::Consecutive, count? as u32 + 1),
            _ => (Layout::Interleaved, count? as u32 + 1),
        };
        Some(Structure { layout, vectors, arrangement: Arrangement::read(rest)?.0 })
    }

    /// The lanes of all the vectors. Those that are not loaded are as in `old`.
    pub(super) fn load_structure(
        &mut self,
        structure: Structure,
        old: &[Term<'t>],
        address: Term<'t>,
        stated: &[MemOperand],
    ) -> Option<Vec<Term<'t>>> {
        (!self.world.big_endian).then_some(())?;
        let loaded = self.load_bits(address, &structure.access(stated, Access::LOAD))?;
        let elements = split(loaded, structure.arrangement.width);
        let lane = |(index, place): (usize, Option<usize>)| {
            place.map_or(old.get(index), |place| elements.get(place)).copied()
        };
        structure.places().enumerate().map(lane).collect()
    }

    pub(super) fn store_structure(
        &mut self,
        structure: Structure,
        lanes: &[Term<'t>],
        address: Term<'t>,
        stated: &[MemOperand],
    ) -> Option<()> {
        let placed =
            structure.places().zip(lanes).filter_map(|(place, &lane)| Some((place?, lane)));
        let mut placed: Vec<_> = placed.collect();
        placed.sort_by_key(|it| it.0);
        let elements: Vec<_> = placed.into_iter().map(|it| it.1).collect();
        (elements.len() == structure.elements() as usize && !self.world.big_endian).then_some(())?;
        self.store_bits(Term::join(&elements)?, address, &structure.access(stated, Access::STORE))
    }
}
