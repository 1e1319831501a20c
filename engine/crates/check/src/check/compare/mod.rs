//! What a run of the new code owes to a run of the old.

mod accesses;
mod events;
mod flags;

use gisel_mir::mir::InstId;

use super::claim::{Claim, Moment, Subject};
use crate::semantics::term::{Taint, Term};
use crate::semantics::{Machine, Value};

/// One run of each side, on the inputs for which `guard` holds.
pub struct Comparison<'a, 't> {
    pub claim: &'a mut Claim<'t>,
    pub old: &'a mut Machine<'t>,
    pub new: &'a mut Machine<'t>,
    pub guard: Term<'t>,
}

/// Where the outside reads a value: at an instruction of each side, and for which time.
#[derive(Clone, Copy)]
pub struct Look {
    pub insts: [Option<InstId>; 2],
    pub number: u64,
}

/// Looks are numbered from here, apart from the executions of an instruction.
const LOOKS: u64 = 1 << 40;

impl<'t> Comparison<'_, 't> {
    /// The claim must have taken [`Claim::note`] of the old run.
    pub fn compare(&mut self) {
        self.compare_events();
        self.compare_accesses();
        self.compare_flags();
        let count = |machine: &Machine, name: &String| {
            machine.opaque.iter().filter(|it| *it == name).count()
        };
        if let Some(name) =
            self.new.opaque.iter().find(|name| count(self.new, name) > count(self.old, name))
        {
            let reason = format!("gisel does not implement the meaning of {name}");
            self.claim.cannot_judge(self.at(0), reason);
        }
    }

    pub fn at(&self, time: usize) -> Moment<'t> {
        Moment { guard: self.guard, time }
    }

    /// Requires the new value to refine the old one, as someone outside reads them.
    pub fn observe(
        &mut self,
        subject: Subject<'t>,
        moment: Moment<'t>,
        look: Look,
        values: [Value<'t>; 2],
    ) {
        for [old, new] in self.read(look, values) {
            self.claim.require(subject.clone(), moment, old, &new);
        }
    }

    /// Reads both values, and again if that could tell a frozen value from one that is still undef.
    fn read(&mut self, look: Look, [old, new]: [Value<'t>; 2]) -> Vec<[Value<'t>; 2]> {
        let has = |value: &Value, taint| value.iter().any(|lane| lane.has(taint));
        let is_twice = has(&old, Taint::FROZEN) && has(&new, Taint::UNDEF);
        self.begin(look);
        let mut reads = vec![[self.old.read(old.clone()), self.new.read(new.clone())]];
        reads.extend(is_twice.then(|| [self.old.read_again(old), self.new.read(new)]));
        reads
    }

    fn begin(&mut self, look: Look) {
        for (machine, inst) in [&mut *self.old, &mut *self.new].into_iter().zip(look.insts) {
            machine.shares_freezes = false;
            if let Some(inst) = inst.or_else(|| machine.function.insts().next()) {
                machine.begin(inst, LOOKS + look.number);
            }
        }
    }
}
