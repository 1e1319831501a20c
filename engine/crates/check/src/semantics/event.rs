//! What the outside sees of a run: a sequence of events.

use std::rc::Rc;

use gisel_mir::mir::{AtomicOrdering, InstId, MemOperand, Name};

use super::machine::{Machine, Side};
use super::memory::Memory;
use super::registers::Physical;
use super::term::Term;
use super::value::{Lane, Value};
use crate::semantics::Reading;

#[derive(Clone)]
pub struct Event<'t> {
    pub kind: EventKind,
    pub inst: Option<InstId>,
    pub time: usize,
    /// What it is given other than in named registers, each with what a message calls it.
    pub operands: Vec<(&'static str, Value<'t>)>,
    pub registers: Vec<NamedRegister<'t>>,
    /// Empty unless its kind shows memory.
    pub memory: Rc<Memory<'t>>,
    pub exceptions: Exceptions<'t>,
}

#[derive(Clone, PartialEq, Eq)]
pub enum EventKind {
    /// With its register mask as written, and the callee's name if it is called by that.
    Call {
        mask: Name,
        callee: Option<Name>,
    },
    Return,
    /// The return of a tail call, which gives back whatever the callee left in registers.
    TailReturn,
    /// A volatile or atomic access. Its operands are the address, and the bytes if it stores.
    Access(Ordered),
    Fence(Synchrony),
    /// A volatile copy or fill, or a call to the library that can stand for one.
    Block {
        is_call: bool,
    },
    Trap,
    /// A loop that makes no progress.
    Forever,
    /// An instruction whose effect is unknown, with all that is not a register. It is like a call.
    Opaque(String),
    /// The end of code that was cut from a function. What comes after may read anything.
    End,
}

#[derive(Clone, PartialEq, Eq)]
pub struct Ordered {
    pub loads: bool,
    pub stores: bool,
    pub bytes: u32,
    pub is_volatile: bool,
    /// Whether it is volatile alone, and one instruction of AArch64 cannot make it.
    pub may_be_split: bool,
    pub synchrony: Option<Synchrony>,
    /// How many bytes earlier volatile and atomic loads have read.
    pub bytes_before: usize,
}

/// How an atomic operation is ordered with those of other threads.
#[derive(Clone, PartialEq, Eq)]
pub struct Synchrony {
    pub ordering: AtomicOrdering,
    pub on_failure: Option<AtomicOrdering>,
    /// Empty for every thread.
    pub scope: Name,
}

#[derive(Clone)]
pub struct NamedRegister<'t> {
    pub register: Physical,
    pub value: Value<'t>,
    pub reading: Reading,
}

/// The float exceptions raised since the last call, which may have cleared them.
#[derive(Clone, Copy)]
pub struct Exceptions<'t> {
    pub by_strict_operations: Term<'t>,
    /// A library function raises its exceptions whether or not anyone asked.
    pub by_any_means: Term<'t>,
}

impl EventKind {
    pub fn ends_run(&self) -> bool {
        matches!(self, Self::Return | Self::TailReturn | Self::Trap | Self::Forever | Self::End)
    }

    pub fn synchrony(&self) -> Option<&Synchrony> {
        match self {
            Self::Access(access) => access.synchrony.as_ref(),
            Self::Fence(synchrony) => Some(synchrony),
            _ => None,
        }
    }

    /// Whether others may read plain memory at this point.
    pub fn shows_memory(&self) -> bool {
        match self {
            Self::Access(_) | Self::Fence(_) => {
                self.synchrony().is_some_and(|it| releases(it.ordering))
            }
            Self::Block { .. } | Self::Forever => false,
            _ => true,
        }
    }
}

impl Synchrony {
    /// `None` for an access that orders nothing.
    pub fn of(memory: &MemOperand) -> Option<Self> {
        let ordering = memory.ordering.filter(|&it| it != AtomicOrdering::Unordered)?;
        Some(Self {
            ordering,
            on_failure: memory.failure_ordering,
            scope: memory.sync_scope.clone(),
        })
    }

    pub fn acquires(&self) -> bool {
        acquires(self.ordering) || self.on_failure.is_some_and(acquires)
    }

    pub fn releases(&self) -> bool {
        releases(self.ordering)
    }

    /// Whether it promises all that `other` does.
    pub fn includes(&self, other: &Self) -> bool {
        let covers = |ours: AtomicOrdering, theirs: AtomicOrdering| {
            ours >= theirs && (acquires(ours) || !acquires(theirs))
        };
        let on_failure = self.on_failure.zip(other.on_failure);
        covers(self.ordering, other.ordering)
            && on_failure.is_none_or(|(ours, theirs)| covers(ours, theirs))
            && (self.scope.is_empty() || self.scope == other.scope)
    }
}

impl std::fmt::Display for Synchrony {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let orderings = [self.ordering].into_iter().chain(self.on_failure).map(|it| it.name());
        let scope = Some(self.scope.as_str()).filter(|it| !it.is_empty());
        f.write_str(
            &scope.into_iter().chain(orderings.map(|it| it as &str)).collect::<Vec<_>>().join(" "),
        )
    }
}

fn acquires(ordering: AtomicOrdering) -> bool {
    ordering >= AtomicOrdering::Acquire && ordering != AtomicOrdering::Release
}

fn releases(ordering: AtomicOrdering) -> bool {
    ordering >= AtomicOrdering::Release
}

impl<'t> Exceptions<'t> {
    pub fn none(terms: &'t super::term::Terms) -> Self {
        let none = terms.int(super::float::EXCEPTION_NAMES.len() as u32, 0);
        Self { by_strict_operations: none, by_any_means: none }
    }

    pub fn raise(&mut self, exceptions: Term<'t>, is_strict: bool) {
        self.by_any_means = self.by_any_means | exceptions;
        if is_strict {
            self.by_strict_operations = self.by_strict_operations | exceptions;
        }
    }
}

impl<'t> Machine<'t> {
    pub fn record(
        &mut self,
        kind: EventKind,
        operands: Vec<(&'static str, Value<'t>)>,
        registers: Vec<NamedRegister<'t>>,
    ) {
        let is_access = matches!(kind, EventKind::Access(_) | EventKind::Block { .. });
        // Making an access does not give its address away.
        let given = operands.iter().skip(is_access.into()).map(|(_, value)| value);
        let given = given.chain(registers.iter().map(|it| &it.value)).flatten();
        let given: Vec<_> = given.map(|lane: &Lane<'t>| lane.bits).collect();
        match kind {
            _ if kind.shows_memory() => self.memory.publish(&given),
            EventKind::Access(_) => self.memory.expose(&given),
            _ => {}
        }
        let is_call = matches!(kind, EventKind::Call { .. } | EventKind::Opaque(_));
        // The interpreter compares nothing.
        let is_kept = kind.shows_memory() && self.world.has_choices();
        let memory =
            if is_kept { self.memory.snapshot() } else { Rc::new(Memory::new(self.world.clone())) };
        let (exceptions, time) = (self.exceptions, self.time);
        self.time += match &kind {
            // The pieces of a store take as long as the whole.
            EventKind::Access(access) if access.is_volatile && access.stores => {
                access.bytes as usize
            }
            _ => is_call.into(),
        };
        self.events.push(Event {
            kind,
            inst: self.current(),
            time,
            operands,
            registers,
            memory,
            exceptions,
        });
        if is_call {
            self.memory.pass_call();
            self.exceptions = Exceptions::none(self.terms);
        }
    }

    pub fn has_ended(&self) -> bool {
        self.events.last().is_some_and(|event| event.kind.ends_run())
    }

    /// The ordering that the next atomic operation is run with, given its own.
    ///
    /// A stronger ordering only takes behaviours away. So the new code is run with no more than
    /// the old code had at that point.
    pub(super) fn effective(&self, own: &Synchrony) -> Synchrony {
        let orderings = &mut *self.world.old_orderings.borrow_mut();
        match (self.side, orderings.get_mut(self.atomics)) {
            (Side::Old, None) => orderings.push(own.clone()),
            (Side::Old, Some(known)) if own.acquires() => *known = own.clone(),
            (Side::New, Some(old)) if !old.acquires() => return old.clone(),
            _ => {}
        }
        own.clone()
    }

    /// Finishes an atomic operation that was run with this ordering.
    pub(super) fn synchronize(&mut self, effective: &Synchrony) {
        self.atomics += 1;
        if effective.acquires() {
            self.memory.acquire(self.atomics);
        }
    }
}
