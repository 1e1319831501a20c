//! Globals and stack objects: where they lie, and which of them an address points into.
//!
//! An object's address is a variable in every mode, so that a pointer shows what it was made
//! from. Where inputs are given, [`World::placed`] fills the variables in.

use std::collections::BTreeSet;
use std::sync::Arc;

use gisel_mir::mir::ty::S64;
use gisel_mir::num::Int;
use rustc_hash::FxHashMap;

use super::place::{Area, Place, Pointer};
use crate::semantics::Reading;
use crate::semantics::term::{Op, Taint, Term, Var};
use crate::semantics::value::Lane;
use crate::semantics::world::{Input, World, key_of};

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ObjectId(usize);

#[derive(Clone)]
pub struct Object {
    pub name: String,
    pub kind: ObjectKind,
    pub align: u64,
    /// How many bytes it is known to have.
    pub size: u64,
    /// Whether it is known to have no more.
    pub is_bounded: bool,
    pub may_be_null: bool,
    /// Whether the linker may give it the address of another like it.
    pub may_be_merged: bool,
}

#[derive(Clone, PartialEq, Eq)]
pub enum ObjectKind {
    /// Made for this run of the function, and private until its address escapes.
    Slot,
    /// The arguments of calls, above `$sp`. The function's own caller cannot point there.
    Outgoing,
    /// Any pointer may point into it.
    Shared,
    /// With those of its bytes that are known.
    Constant(Arc<[Option<u8>]>),
    /// A symbol of which nothing is known. It may be another name for any object.
    Unknown,
}

#[derive(Default)]
pub struct Objects<'t> {
    list: Vec<(Object, Term<'t>)>,
    by_name: FxHashMap<String, ObjectId>,
    by_address: FxHashMap<Term<'t>, ObjectId>,
    /// Each object's variable, with its value where inputs are given.
    variables: FxHashMap<Term<'t>, (ObjectId, Int)>,
    /// For a sum that `G_PTR_ADD` made, which term was the pointer and which the offset.
    sums: FxHashMap<Term<'t>, [Term<'t>; 2]>,
}

/// A pointer is followed into no more places than this, and through no more operations.
const PLACES: usize = 8;
const DERIVATIONS: usize = 200;

impl Object {
    pub fn new(name: impl Into<String>, kind: ObjectKind, size: u64, align: u64) -> Self {
        let (is_bounded, may_be_null, may_be_merged) = Default::default();
        Self { name: name.into(), kind, align, size, is_bounded, may_be_null, may_be_merged }
    }

    /// Where it lies when nothing says otherwise: far from every other.
    fn usual_address(&self) -> Int {
        let region = match self.kind {
            ObjectKind::Slot | ObjectKind::Outgoing => 0x7f,
            _ => 0x10,
        };
        Int::new(64, region << 48 | u128::from(key_of(&self.name) % (1 << 20)) << 28)
    }
}

impl<'t> World<'t> {
    pub fn object(&self, id: ObjectId) -> Object {
        self.objects.borrow().list[id.0].0.clone()
    }

    pub(super) fn kind_of(&self, id: ObjectId) -> ObjectKind {
        self.objects.borrow().list[id.0].0.kind.clone()
    }

    pub fn address_of(&self, id: ObjectId) -> Term<'t> {
        self.objects.borrow().list[id.0].1
    }

    /// The object of this name, which is `object` if there is none yet.
    pub fn add_object(&self, object: Object) -> ObjectId {
        let (terms, objects) = (self.terms, &mut *self.objects.borrow_mut());
        if let Some(&id) = objects.by_name.get(&object.name) {
            return id;
        }
        let (id, name) = (ObjectId(objects.list.len()), format!("address of {}", object.name));
        let variable =
            terms.var(Var { key: key_of(&name), taint: Taint::INPUT | Taint::PLACE }, 64);
        // The variable says how the address differs from the usual one, so zero is a sound value.
        let usual = object.usual_address();
        let mask = variable.like(-i128::from(object.align.max(1)));
        let address = (variable ^ terms.constant(usual.clone())) & mask;
        let given = self.given(&name).and_then(|_| self.plain_input(&name, 64).as_int());
        if self.is_symbolic() {
            let (value, undef) = (vec![Lane::defined(address)], vec![terms.truth(false)]);
            self.declare(Input {
                name,
                ty: S64,
                reading: Reading::Integer,
                value,
                undef,
                error: None,
            });
        }
        objects.variables.insert(variable, (id, given.map_or(Int::zero(64), |it| it ^ usual)));
        objects.by_address.insert(address, id);
        objects.by_name.insert(object.name.clone(), id);
        objects.list.push((object, address));
        id
    }

    /// `term` with each object where it was given to lie. A symbolic world gives nothing.
    pub fn placed(&self, term: Term<'t>) -> Term<'t> {
        if self.is_symbolic() || !term.has(Taint::PLACE) {
            return term;
        }
        let variables = &self.objects.borrow().variables;
        let value = |variable, _| self.terms.constant(variables[&variable].1.clone());
        self.terms.substitute(&[term], Taint::PLACE, value)[0]
    }

    /// `pointer + offset`, which points into the same object as `pointer`.
    pub fn offset_pointer(&self, pointer: Term<'t>, offset: Term<'t>) -> Term<'t> {
        let sum = pointer + offset;
        if pointer.has(Taint::PLACE) && offset.as_int().is_none() {
            self.objects.borrow_mut().sums.entry(sum).or_insert([pointer, offset]);
        }
        sum
    }

    /// The places that `address` may name, told from how it was computed.
    pub fn resolve(&self, address: Term<'t>) -> Pointer<'t> {
        let (terms, objects) = (self.terms, self.objects.borrow());
        let mut waiting = vec![(terms.truth(true), address, terms.int(64, 0))];
        let (mut places, mut fuel) = (Vec::new(), DERIVATIONS);
        while let Some((guard, pointer, offset)) = waiting.pop() {
            fuel = fuel.saturating_sub(1);
            let (base, added) = pointer.split_offset();
            let base = base.filter(|base| base.has(Taint::PLACE) && fuel > 0);
            let whole = offset + terms.constant(added);
            let object = base.and_then(|base| objects.by_address.get(&base));
            let object = object.filter(|id| objects.list[id.0].0.kind != ObjectKind::Unknown);
            let has_room = places.len() + waiting.len() + 2 <= PLACES;
            if let Some(&id) = object {
                places.push((guard, Place { area: Area::Object(id), at: whole }));
            } else if let Some(&[inner, more]) = base.and_then(|base| objects.sums.get(&base)) {
                waiting.push((guard, inner, more + whole));
            } else if let Some(choice) = base.filter(|base| base.op() == Op::Ite && has_room) {
                let args = choice.args();
                waiting.push((guard & args[0], args[1], whole));
                waiting.push((guard & !args[0], args[2], whole));
            } else {
                // A constant no longer shows where it came from.
                let is_early = self.is_symbolic() && !pointer.has(Taint::LATE | Taint::PLACE);
                let area = if is_early { Area::Outside } else { Area::Anywhere };
                places.push((guard, Place { area, at: pointer + offset }));
            }
        }
        Pointer { address, places }
    }

    /// The stack slots whose addresses can be worked out from `values`.
    pub(super) fn slots_in(&self, values: &[Term<'t>]) -> BTreeSet<ObjectId> {
        // The result of a comparison cannot be turned back into a pointer.
        let leaks = |term: Term| term.has(Taint::PLACE) && !matches!(term.op(), Op::Eq | Op::Ult);
        let objects = self.objects.borrow();
        let parts = self.terms.reachable(values, leaks);
        let found = parts.iter().filter_map(|part| Some(objects.variables.get(part)?.0));
        found.filter(|id| objects.list[id.0].0.kind == ObjectKind::Slot).collect()
    }

    /// What holds of the addresses of the objects that `claim` depends on.
    pub fn layout_facts(&self, claim: Term<'t>) -> Term<'t> {
        let (terms, objects) = (self.terms, self.objects.borrow());
        let variables = terms.variables(&[claim], Taint::PLACE | Taint::POINTER);
        let ids = variables.iter().filter_map(|it| Some(objects.variables.get(it)?.0));
        let relevant: Vec<_> = ids.map(|id| &objects.list[id.0]).collect();
        let is_callers = |it: &&Term| !it.has(Taint::PLACE | Taint::LATE) && it.width() == 64;
        let holds = |(object, start): &(Object, Term<'t>), address: Term<'t>| {
            (address - *start).less(start.like(object.size.into()), false)
        };
        let mut violations = Vec::new();
        for (index, &ours) in relevant.iter().enumerate() {
            let (object, address) = ours;
            violations.extend((!object.may_be_null).then(|| address.is_zero()));
            violations.push((!*address).less(address.like(object.size.into()), false));
            for &theirs in relevant[..index].iter().filter(|it| are_apart(object, &it.0)) {
                let both_exist = !address.is_zero() & !theirs.1.is_zero();
                violations.push(both_exist & (holds(ours, theirs.1) | holds(theirs, *address)));
            }
            if object.kind == ObjectKind::Slot {
                let pointers = variables.iter().filter(is_callers);
                violations.extend(pointers.map(|&pointer| holds(ours, pointer)));
            }
        }
        !terms.any(violations)
    }
}

fn are_apart(a: &Object, b: &Object) -> bool {
    let is_slot = |it: &Object| it.kind == ObjectKind::Slot;
    let is_distinct = |it: &Object| it.kind != ObjectKind::Unknown && it.size > 0;
    let may_be_merged = (a.may_be_merged || b.may_be_merged) && !is_slot(a) && !is_slot(b);
    is_distinct(a) && is_distinct(b) && !may_be_merged
}
