//! Memory as one run of the code sees it: what it wrote, over what it found.
//!
//! A pointer made from an object stays in that object. Any other pointer may point anywhere, but
//! into a stack slot only once the slot's address has escaped.

mod found;
mod objects;
mod place;
mod run;
mod symbols;

use std::collections::BTreeSet;
use std::rc::Rc;

pub use found::{FoundBytes, Source};
pub use objects::{Object, ObjectId, ObjectKind, Objects};
pub use place::{Area, Atomicity, Place, Pointer, Touch};
use run::Run;
pub use symbols::Slots;

use super::term::Term;
use super::value::Lane;
use super::world::World;

#[derive(Clone)]
pub struct Memory<'t> {
    world: Rc<World<'t>>,
    /// What happened since the last call, and to private slots before it. Oldest first.
    layers: Vec<Layer<'t>>,
    /// How many calls have been made, each of which may have changed all but the private slots.
    pub calls: usize,
    escaped: BTreeSet<ObjectId>,
    /// The slots that had escaped at the last call, and so no longer start as undef.
    handed_over: BTreeSet<ObjectId>,
}

#[derive(Clone)]
enum Layer<'t> {
    Bytes(Run<'t>),
    /// A stretch whose size is large or unknown.
    Block {
        start: Place<'t>,
        size: Term<'t>,
        contents: Contents<'t>,
    },
    /// What other threads did comes into sight, at the atomic operation of this number.
    Acquire(usize),
}

#[derive(Clone)]
pub enum Contents<'t> {
    Repeated(Lane<'t>),
    Undef,
    /// What is at this pointer in that memory.
    Copied(Pointer<'t>, Rc<Memory<'t>>),
}

impl<'t> Memory<'t> {
    pub fn new(world: Rc<World<'t>>) -> Self {
        let (layers, escaped, handed_over) = Default::default();
        Self { world, layers, calls: 0, escaped, handed_over }
    }

    /// A copy, which is paid for as work so that a run's copies cannot fill the computer's memory.
    pub fn snapshot(&self) -> Rc<Self> {
        const WORK_PER_BYTE: usize = 4;
        let bytes = |layer: &Layer| if let Layer::Bytes(run) = layer { run.len() } else { 1 };
        self.world.terms.spend(WORK_PER_BYTE * self.layers.iter().map(bytes).sum::<usize>());
        Rc::new(self.clone())
    }

    /// The byte that `pointer` points to. One of a slot that was never written is `undef`.
    pub fn read(&self, pointer: &Pointer<'t>, undef: Lane<'t>) -> Lane<'t> {
        let bytes =
            pointer.places.iter().map(|&(guard, place)| (guard, self.read_at(place, undef)));
        let picked =
            bytes.reduce(|(_, others), (guard, byte)| (guard, Lane::pick(guard, byte, others)));
        picked.map_or(undef, |(_, byte)| byte)
    }

    pub fn read_at(&self, place: Place<'t>, undef: Lane<'t>) -> Lane<'t> {
        if let Some(ObjectKind::Constant(bytes)) = place.object().map(|id| self.world.kind_of(id)) {
            return self.constant_byte(place, &bytes);
        }
        let certain = self.layers.iter().enumerate().rev().find_map(|(index, layer)| match layer {
            Layer::Bytes(run) if run.base.area == place.area => Some((index + 1, run.get(place)?)),
            _ => None,
        });
        let (newer, byte) = certain.unwrap_or_else(|| (0, self.unwritten(place, undef)));
        self.layers[newer..]
            .iter()
            .fold(byte, |beneath, layer| self.over(layer, place, beneath, undef))
    }

    fn over(
        &self,
        layer: &Layer<'t>,
        place: Place<'t>,
        beneath: Lane<'t>,
        undef: Lane<'t>,
    ) -> Lane<'t> {
        let is_reachable = |area| !self.are_apart(area, place.area);
        match layer {
            Layer::Bytes(run) if is_reachable(run.base.area) => {
                run.over(&self.world, place, beneath)
            }
            Layer::Block { start, size, contents } if is_reachable(start.area) => {
                let Some(offset) = self.world.distance(place, *start) else { return beneath };
                let is_inside = offset.less(*size, false);
                let byte = match contents {
                    _ if is_inside.is_never() => beneath,
                    Contents::Repeated(byte) => *byte,
                    Contents::Undef => undef,
                    Contents::Copied(from, memory) => memory.read(&from.plus(offset), undef),
                };
                Lane::pick(is_inside, byte, beneath)
            }
            &Layer::Acquire(number) if !self.is_private(place.area) => {
                beneath.changed_by(self.world.found_byte(Source::ChangesAt(number), place).bits)
            }
            _ => beneath,
        }
    }

    fn unwritten(&self, place: Place<'t>, undef: Lane<'t>) -> Lane<'t> {
        let is_fresh = |id: &ObjectId| !self.handed_over.contains(id);
        if self.world.is_slot(place.area) && place.object().iter().all(is_fresh) {
            return undef;
        }
        let found = self.world.found_byte(Source::AfterCalls(self.calls), place);
        match place.area {
            Area::Anywhere => Lane::pick(
                self.is_in_any(place, self.escaped.iter().copied().filter(is_fresh)),
                undef,
                found,
            ),
            _ => found,
        }
    }

    fn constant_byte(&self, place: Place<'t>, known: &[Option<u8>]) -> Lane<'t> {
        let byte = |value: u8| Lane::defined(self.world.terms.int(8, value.into()));
        let unknown = || self.world.found_byte(Source::AfterCalls(0), place);
        if let Some(offset) = place.at.as_int() {
            let value = known.get(offset.at_most(u32::MAX) as usize).copied().flatten();
            return value.map_or_else(unknown, byte);
        }
        let values = known.iter().zip(0..).filter_map(|(value, offset)| Some(((*value)?, offset)));
        values.fold(unknown(), |others, (value, offset)| {
            Lane::pick(place.at.equals(place.at.like(offset)), byte(value), others)
        })
    }

    pub fn write(&mut self, pointer: &Pointer<'t>, byte: Lane<'t>) {
        for &(guard, place) in &pointer.places {
            if !guard.is_always() {
                self.push_block(place, guard.zext(64), Contents::Repeated(byte));
                continue;
            }
            // Writes to other objects do not part a run.
            let is_elsewhere = |layer: &Layer| matches!(layer, Layer::Bytes(run) if self.are_apart(run.base.area, place.area));
            let last = self.layers.iter().rposition(|layer| !is_elsewhere(layer));
            match last.map(|index| &mut self.layers[index]) {
                Some(Layer::Bytes(run)) if run.takes(place) => run.set(place, byte),
                _ => self.layers.push(Layer::Bytes(Run::new(place, byte))),
            }
        }
    }

    fn are_apart(&self, a: Area, b: Area) -> bool {
        self.world.are_apart(a, b) || a != b && (self.is_private(a) || self.is_private(b))
    }

    pub fn write_block(&mut self, pointer: &Pointer<'t>, size: Term<'t>, contents: Contents<'t>) {
        for &(guard, place) in &pointer.places {
            self.push_block(place, guard.pick(size, size.like(0)), contents.clone());
        }
    }

    fn push_block(&mut self, start: Place<'t>, size: Term<'t>, contents: Contents<'t>) {
        self.layers.push(Layer::Block { start, size, contents });
    }

    /// How many copies of copies a read may have to look through.
    pub fn copy_depth(&self) -> usize {
        let depth = |layer: &Layer| match layer {
            Layer::Block { contents: Contents::Copied(_, from), .. } => Some(from.copy_depth() + 1),
            _ => None,
        };
        self.layers.iter().rev().find_map(depth).unwrap_or(0)
    }

    /// A place for each write that may still show. In a block it is `offset` bytes in.
    pub fn written(&self, offset: impl Fn() -> Term<'t>) -> Vec<Place<'t>> {
        let places = |layer: &Layer<'t>| match layer {
            Layer::Bytes(run) => run.bytes().map(|(place, _)| place).collect(),
            Layer::Block { start, size, .. } => {
                let offset = offset();
                vec![start.plus(offset.less(*size, false).pick(offset, offset.like(0)))]
            }
            Layer::Acquire(_) => Vec::new(),
        };
        self.layers.iter().flat_map(places).collect()
    }

    pub fn is_private(&self, area: Area) -> bool {
        matches!(area, Area::Object(id) if self.world.is_slot(area) && !self.escaped.contains(&id))
    }

    pub fn has_escaped_slots(&self) -> bool {
        !self.escaped.is_empty()
    }

    /// Whether `place` is in a slot that has escaped.
    pub fn is_in_escaped_slot(&self, place: Place<'t>) -> Term<'t> {
        self.is_in_any(place, self.escaped.iter().copied())
    }

    fn is_in_any(&self, place: Place<'t>, slots: impl Iterator<Item = ObjectId>) -> Term<'t> {
        let is_in = |id: ObjectId| {
            let start = Place { area: Area::Object(id), at: place.at.like(0) };
            self.world.is_within(place, start, place.at.like(self.world.object(id).size.into()))
        };
        self.world.terms.any(slots.map(is_in))
    }

    /// Lets other pointers reach the slots whose addresses are in `values`.
    pub fn expose(&mut self, values: &[Term<'t>]) {
        self.escaped.extend(self.world.slots_in(values));
    }

    /// The outside learns `values`, and so every address that it can then come by in memory.
    pub fn publish(&mut self, values: &[Term<'t>]) {
        self.expose(values);
        loop {
            let known = self.escaped.len();
            self.expose(&self.stored(&|area| !self.is_private(area)));
            if self.escaped.len() == known {
                return;
            }
        }
    }

    /// Whatever may have been written in the `wanted` areas.
    fn stored(&self, wanted: &dyn Fn(Area) -> bool) -> Vec<Term<'t>> {
        let bytes = |layer: &Layer<'t>| match layer {
            Layer::Bytes(run) if wanted(run.base.area) => run.bytes().map(|it| it.1.bits).collect(),
            Layer::Block { start, contents, .. } if wanted(start.area) => match contents {
                Contents::Repeated(byte) => vec![byte.bits],
                Contents::Undef => Vec::new(),
                Contents::Copied(from, memory) => memory.stored(&|area| {
                    !memory.is_private(area) || from.places.iter().any(|it| it.1.area == area)
                }),
            },
            _ => Vec::new(),
        };
        self.layers.iter().flat_map(bytes).collect()
    }

    /// A call may write whatever it can reach.
    pub fn pass_call(&mut self) {
        let mut layers = std::mem::take(&mut self.layers);
        layers.retain(|layer| match layer {
            Layer::Bytes(Run { base: start, .. }) | Layer::Block { start, .. } => {
                self.is_private(start.area)
            }
            Layer::Acquire(_) => false,
        });
        self.layers = layers;
        self.handed_over = self.escaped.clone();
        self.calls += 1;
    }

    pub fn acquire(&mut self, number: usize) {
        self.layers.push(Layer::Acquire(number));
    }
}
