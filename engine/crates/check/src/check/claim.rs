//! What must be so for new code to refine old code.

use std::rc::Rc;

use gisel_mir::mir::{Function, Reg};

use crate::semantics::term::{Term, Terms};
use crate::semantics::{
    Event, Hazard, HazardKind, Lane, Machine, Memory, NamedValue, RETURN, Refusal, Side, Value,
    World, is_private, recut, total_bits,
};

/// Two pieces of code that can be run in any world.
pub trait Problem {
    fn function(&self, side: Side) -> &Function;

    fn claim<'t>(&'t self, world: &Rc<World<'t>>) -> Result<Claim<'t>, Refusal>;
}

pub struct Claim<'t> {
    pub terms: &'t Terms,
    pub duties: Vec<Duty<'t>>,
    /// When anything goes: the old code is undefined, or the inputs cannot occur.
    pub excused: Term<'t>,
    /// When a loop ran for longer than it was followed.
    pub unfollowed: Term<'t>,
    /// When the two sides differ in a way that cannot be judged, and what that is.
    pub gaps: Vec<(Term<'t>, String)>,
    /// Why a difference may not be a fault.
    pub doubt: Option<String>,
    /// An instruction without a meaning that was run.
    pub opaque: Option<String>,
    pub hazards: Vec<(Side, Hazard<'t>)>,
    pub shown: Vec<Shown<'t>>,
    /// What the interpreter must be told besides the inputs, to come to the same place.
    pub directions: Vec<NamedValue>,
}

/// Where `guard` holds, `new` must refine `old` in each lane.
pub struct Duty<'t> {
    pub subject: Subject<'t>,
    pub guard: Term<'t>,
    pub old: Value<'t>,
    pub new: Value<'t>,
}

pub enum Subject<'t> {
    Register { name: String, is_float: bool },
    Byte(Term<'t>),
    NextBlock,
    Defined,
    Effect(&'static str),
}

/// A register to list in a counterexample.
pub struct Shown<'t> {
    pub side: Side,
    pub reg: Reg,
    pub value: Value<'t>,
    pub role: Role,
    /// Whether the step itself reads it, and whether the step defines it.
    pub is_operand: bool,
    pub is_result: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Computed,
    /// Computed from things that the interpreter would not come by.
    Pinned,
    Input,
}

impl<'t> Duty<'t> {
    pub fn holds(&self) -> Term<'t> {
        let broken = self.old.iter().zip(&self.new).map(|(old, &new)| !old.allows(new));
        !(self.guard & self.guard.terms.any(broken))
    }
}

impl<'t> Claim<'t> {
    pub fn new(terms: &'t Terms) -> Self {
        let (duties, gaps, doubt, opaque, hazards, shown, directions) = Default::default();
        let (excused, unfollowed) = (terms.truth(false), terms.truth(false));
        Self { terms, duties, excused, unfollowed, gaps, doubt, opaque, hazards, shown, directions }
    }

    pub fn holds(&self) -> Term<'t> {
        self.excused | !self.terms.any(self.duties.iter().map(|duty| !duty.holds()))
    }

    /// Takes in what one side did where `taken` holds, whatever the other did.
    pub fn note(&mut self, machine: &Machine<'t>, taken: Term<'t>) {
        let undefined = taken & machine.any(HazardKind::Undefined);
        self.excused = self.excused | taken & machine.any(HazardKind::Impossible);
        match machine.side {
            Side::Old => self.excused = self.excused | undefined,
            Side::New => self.forbid(Subject::Defined, undefined),
        }
        if machine.side == Side::Old && self.doubt.is_none() {
            self.doubt = machine.licence.map(Into::into);
        }
        self.opaque = self.opaque.take().or(machine.opaque.clone());
        let on_this_path = |hazard: &Hazard<'t>| Hazard { when: taken & hazard.when, ..*hazard };
        self.hazards.extend(machine.hazards.iter().map(|it| (machine.side, on_this_path(it))));
    }

    /// What follows such a difference may differ for no fault, so nothing is asked of it.
    fn cannot_judge(&mut self, when: Term<'t>, reason: String) {
        self.excused = self.excused | when;
        self.gaps.push((when, reason));
    }

    fn forbid(&mut self, subject: Subject<'t>, when: Term<'t>) {
        let truth = |value| vec![Lane::defined(self.terms.truth(value))];
        self.duties.push(Duty { subject, guard: when, old: truth(false), new: truth(true) });
    }

    /// `new` is cut to the lanes of `old`, since a physical register has no type.
    pub fn require(
        &mut self,
        subject: Subject<'t>,
        guard: Term<'t>,
        old: Value<'t>,
        new: &[Lane<'t>],
    ) {
        let recut = recut(new, 0, old.len() as u32, old[0].bits.width());
        match recut.filter(|_| total_bits(new) == total_bits(&old)) {
            Some(new) => self.duties.push(Duty { subject, guard, old, new }),
            None => self.cannot_judge(guard, "a value changes its size".into()),
        }
    }

    /// Requires of `new` whatever the outside could see of `old`.
    pub fn compare(&mut self, old: &mut Machine<'t>, new: &mut Machine<'t>, guard: Term<'t>) {
        self.compare_effects(old, new, guard);
        let names = |events: &[Event]| events.iter().map(|it| it.what.clone()).collect::<Vec<_>>();
        let (before, after) = (names(&old.events), names(&new.events));
        if before != after {
            let first = (0..).find(|&index| before.get(index) != after.get(index)).unwrap_or(0);
            let what = before.get(first).or(after.get(first)).and_then(|it| it.split(' ').next());
            let reason =
                format!("gisel does not implement the effect of {}", what.unwrap_or_default());
            return self.cannot_judge(guard, reason);
        }
        for (calls, (ours, theirs)) in old.events.iter().zip(&new.events).enumerate() {
            if ours.args.len() > theirs.args.len() {
                self.cannot_judge(guard, "a call or a return loses an operand".into());
            }
            for ((reg, before), (_, after)) in ours.args.iter().zip(&theirs.args) {
                self.require(physical(old, *reg), guard, before.clone(), after);
            }
            let is_last = ours.what == RETURN;
            self.compare_memory(&old.world, calls, [&ours.memory, &theirs.memory], is_last, guard);
        }
        if before.last().is_none_or(|last| last != RETURN) {
            self.compare_memory(&old.world, before.len(), [&old.memory, &new.memory], true, guard);
            self.compare_physical(old, new, guard);
        }
    }

    fn compare_effects(&mut self, old: &Machine<'t>, new: &Machine<'t>, guard: Term<'t>) {
        let effects = old.hazards.iter().filter(|it| it.kind == HazardKind::Effect);
        for why in effects.map(|it| it.why).collect::<std::collections::BTreeSet<_>>() {
            let happens = |machine: &Machine<'t>| {
                self.terms.any(machine.hazards.iter().filter(|it| it.why == why).map(|it| it.when))
            };
            self.forbid(Subject::Effect(why), guard & happens(old) & !happens(new));
        }
    }

    fn compare_physical(&mut self, old: &mut Machine<'t>, new: &mut Machine<'t>, guard: Term<'t>) {
        let mut written: Vec<_> = old.physical.clone().into_iter().collect();
        written.sort_by(|a, b| a.0.cmp(&b.0));
        for (family, (reg, before)) in written {
            match new.physical.get(&family).cloned() {
                Some((_, after)) => {
                    self.require(physical(old, reg), guard, old.read(before), &new.read(after))
                }
                None => self.cannot_judge(guard, format!("{} is no longer written", old.name(reg))),
            }
        }
    }

    fn compare_memory(
        &mut self,
        world: &World<'t>,
        calls: usize,
        sides: [&Memory<'t>; 2],
        is_last: bool,
        guard: Term<'t>,
    ) {
        let mut seen = rustc_hash::FxHashSet::default();
        for (address, _) in sides.iter().flat_map(|memory| memory.writes()) {
            let is_seen = !(is_private(address) & self.terms.truth(is_last));
            if is_seen.is_never() || !seen.insert(address) || self.terms.is_full() {
                continue;
            }
            let [old, new] =
                sides.map(|memory| memory.read(address, || world.found_byte(calls, address)));
            if is_private(address).is_always() && old != new {
                self.doubt.get_or_insert("a call may or may not see the stack".into());
            }
            self.require(Subject::Byte(address), guard & is_seen, vec![old], &[new]);
        }
    }
}

fn physical<'t>(machine: &Machine, reg: Reg) -> Subject<'t> {
    let is_float = machine.float_registers.contains(&reg);
    Subject::Register { name: machine.name(reg), is_float }
}
