//! What must be so for new code to refine old code.

use std::collections::BTreeMap;
use std::rc::Rc;

use gisel_mir::mir::{Function, Reg};

use crate::semantics::Reading;
use crate::semantics::term::{Term, Terms};
use crate::semantics::{
    Hazard, HazardKind, Lane, Machine, NamedValue, Refusal, Side, Value, World, cut_like,
    total_bits,
};

/// Two pieces of code that can be run in any world.
pub trait Problem {
    fn function(&self, side: Side) -> &Function;

    fn claim<'t>(&'t self, world: &Rc<World<'t>>) -> Result<Claim<'t>, Refusal>;
}

pub struct Claim<'t> {
    pub terms: &'t Terms,
    pub duties: Vec<Duty<'t>>,
    /// When nothing is asked: the inputs cannot occur, or the runs cannot be compared.
    pub excused: Term<'t>,
    /// When the old code is undefined, by the time at which it is.
    undefined: BTreeMap<usize, Term<'t>>,
    /// When each side ran for longer than it was followed.
    pub unfollowed: [Term<'t>; 2],
    /// When the two sides differ in a way that cannot be judged, and what that is.
    pub gaps: Vec<(Term<'t>, String)>,
    /// When a difference may not be a fault, and why.
    pub doubts: Vec<(Term<'t>, String)>,
    /// An instruction without a meaning that was run.
    pub opaque: Option<String>,
    pub hazards: Vec<(Side, Hazard<'t>)>,
    pub shown: Vec<Shown<'t>>,
    /// What the interpreter must be told besides the inputs, to come to the same place.
    pub directions: Vec<NamedValue>,
}

/// A point in a run, on the inputs for which `guard` holds.
#[derive(Clone, Copy)]
pub struct Moment<'t> {
    pub guard: Term<'t>,
    /// The old code's undefined behaviour at a later time excuses nothing, since it may not come.
    pub time: usize,
}

/// At `moment`, `new` must refine `old` in each lane.
pub struct Duty<'t> {
    pub subject: Subject<'t>,
    pub moment: Moment<'t>,
    pub old: Value<'t>,
    pub new: Value<'t>,
}

#[derive(Clone)]
pub enum Subject<'t> {
    /// With what a message time it.
    Value {
        name: String,
        reading: Reading,
    },
    /// With its address.
    Byte(Term<'t>),
    Defined,
    /// Something that must not happen, in words.
    Conduct(String),
    /// The same, for a promise in the code that no freedom of the old code can justify.
    Promise(String),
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

impl<'t> Moment<'t> {
    pub fn and(self, condition: Term<'t>) -> Self {
        Self { guard: self.guard & condition, ..self }
    }
}

impl<'t> Claim<'t> {
    pub fn new(terms: &'t Terms) -> Self {
        let never = terms.truth(false);
        Self {
            terms,
            duties: Vec::new(),
            excused: never,
            undefined: BTreeMap::new(),
            unfollowed: [never; 2],
            gaps: Vec::new(),
            doubts: Vec::new(),
            opaque: None,
            hazards: Vec::new(),
            shown: Vec::new(),
            directions: Vec::new(),
        }
    }

    pub fn holds(&self) -> Term<'t> {
        self.excused | !self.terms.any(self.duties.iter().map(|duty| self.is_broken(duty)))
    }

    /// Whether it holds, or fails only where that may be no fault.
    pub fn may_hold(&self) -> Term<'t> {
        let doubt = self.doubt();
        self.excused
            | !self.terms.any(self.duties.iter().map(|duty| self.is_surely_broken(duty, doubt)))
    }

    /// False if the two sides show the very same, whether or not the old one is defined.
    pub fn may_differ(&self) -> bool {
        let is_cut_short = self.undefined.values().any(|when| when.is_always());
        is_cut_short || self.duties.iter().any(|duty| duty.old != duty.new)
    }

    pub fn doubt(&self) -> Term<'t> {
        self.terms.any(self.doubts.iter().map(|it| it.0))
    }

    pub fn is_surely_broken(&self, duty: &Duty<'t>, doubt: Term<'t>) -> Term<'t> {
        match duty.subject {
            Subject::Promise(_) => self.is_broken(duty),
            _ => self.is_broken(duty) & !doubt,
        }
    }

    fn is_broken(&self, duty: &Duty<'t>) -> Term<'t> {
        let lanes = duty.old.iter().zip(&duty.new).map(|(old, &new)| !old.allows(new));
        let differs = duty.moment.guard & self.terms.any(lanes);
        if differs.is_never() { differs } else { differs & !self.is_undefined_by(duty.moment.time) }
    }

    pub fn is_undefined_by(&self, time: usize) -> Term<'t> {
        self.terms.any(self.undefined.range(..=time).map(|(_, &when)| when))
    }

    /// Takes in what one side did where `taken` holds, whatever the other did.
    pub fn note(&mut self, machine: &Machine<'t>, taken: Term<'t>) {
        for hazard in &machine.hazards {
            let (when, time) = (taken & hazard.when, hazard.time);
            match (hazard.kind, machine.side) {
                (HazardKind::Impossible, _) => self.excused = self.excused | when,
                (HazardKind::Undefined, Side::Old) => self.note_undefined(time, when),
                (HazardKind::Undefined, Side::New) => {
                    self.forbid(Subject::Defined, Moment { guard: when, time })
                }
                (HazardKind::Poison, _) => {}
            }
            self.hazards.push((machine.side, Hazard { when, ..*hazard }));
        }
        self.doubts.extend(machine.doubts.iter().map(|(when, why)| (taken & *when, why.clone())));
        self.opaque = self.opaque.take().or(machine.opaque.first().cloned());
    }

    /// A run was not followed further, where `taken` holds.
    pub fn lose_track(&mut self, machine: &Machine<'t>, taken: Term<'t>) {
        let unfollowed = &mut self.unfollowed[machine.side as usize];
        *unfollowed = *unfollowed | taken;
        // The old code may yet turn out to be undefined.
        if machine.side == Side::Old {
            self.note_undefined(machine.time, taken);
        }
    }

    fn note_undefined(&mut self, time: usize, when: Term<'t>) {
        self.undefined.entry(time).and_modify(|known| *known = *known | when).or_insert(when);
    }

    /// The runs part in a way that may be no fault, so nothing is asked of them.
    pub fn cannot_compare(&mut self, moment: Moment<'t>, reason: impl Into<String>) {
        self.cannot_judge(moment, reason);
        self.excused = self.excused | moment.guard;
    }

    /// The new code may be wrong in a way that is not looked into.
    pub fn cannot_judge(&mut self, moment: Moment<'t>, reason: impl Into<String>) {
        if !moment.guard.is_never() {
            self.gaps.push((moment.guard & !self.is_undefined_by(moment.time), reason.into()));
        }
    }

    pub fn forbid(&mut self, subject: Subject<'t>, moment: Moment<'t>) {
        let truth = |value| vec![Lane::defined(self.terms.truth(value))];
        if !moment.guard.is_never() {
            self.duties.push(Duty { subject, moment, old: truth(false), new: truth(true) });
        }
    }

    /// `new` is cut to the lanes of `old`, since a physical register has no type.
    pub fn require(
        &mut self,
        subject: Subject<'t>,
        moment: Moment<'t>,
        old: Value<'t>,
        new: &[Lane<'t>],
    ) {
        match cut_like(new, &old).filter(|_| total_bits(new) == total_bits(&old)) {
            Some(new) => {
                self.forbid_new_licences(&subject, moment, &old, &new);
                self.duties.push(Duty { subject, moment, old, new });
            }
            None => self.cannot_compare(moment, "a value changes its size"),
        }
    }
}
