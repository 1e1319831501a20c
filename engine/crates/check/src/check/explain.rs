//! Saying what went wrong, from a run on the inputs of a counterexample.

use rustc_hash::FxHashSet;

use super::Counterexample;
use super::claim::{Claim, Duty, Problem, Role, Shown, Subject};
use super::solve::{self, Answer, Assignment};
use crate::semantics::Reading;
use crate::semantics::notation::{Literal, reading_of, show};
use crate::semantics::term::{Taint, Term};
use crate::semantics::{Hazard, HazardKind, Lane, NamedValue, Side};

/// A claim whose inputs are constants, and which fails.
pub struct Witnessed<'a, 't, P> {
    pub problem: &'a P,
    pub claim: &'a Claim<'t>,
    /// Fills in the choices that the new code made.
    pub fill: &'a dyn Fn(Term<'t>) -> Term<'t>,
}

/// The sentence names no more inputs than this.
const NAMED_INPUTS: usize = 6;

impl<'t, P: Problem> Witnessed<'_, 't, P> {
    fn broken_duty(&self) -> Option<&Duty<'t>> {
        let (duties, doubt) = (|| self.claim.duties.iter(), self.claim.doubt());
        let holds = |duty| !self.claim.is_surely_broken(duty, doubt);
        let cannot_hold =
            |&duty: &_| matches!(solve::find((self.fill)(holds(duty))), Answer::Impossible);
        let fails = |&duty: &_| self.settled(holds(duty)).is_never();
        let duty = duties().filter(fails).take(16).find(cannot_hold);
        duty.or_else(|| duties().filter(fails).find(|duty| self.gains_poison(duty)))
            .or_else(|| duties().find(fails))
            .or_else(|| duties().take(64).find(cannot_hold))
    }

    fn gains_poison(&self, duty: &Duty<'t>) -> bool {
        let mut lanes = duty.old.iter().zip(&duty.new);
        lanes.any(|(old, new)| self.settled(new.poison & !old.poison).is_always())
    }

    /// What such counterexamples have in common, with no names or values.
    fn kind(&self, duty: &Duty<'t>) -> String {
        match duty.subject {
            Subject::Promise(_) => "a promise that was not made".into(),
            Subject::Conduct(_) => "other effects".into(),
            Subject::Defined => "undefined behaviour".into(),
            _ if self.gains_poison(duty) => {
                let old = || self.met(Side::Old, HazardKind::Poison);
                let mut reasons = self.met(Side::New, HazardKind::Poison).map(|hazard| hazard.why);
                let why = reasons.find(|&why| old().all(|hazard| hazard.why != why));
                why.map_or("poison that spreads".into(), |why| format!("poison, because {why}"))
            }
            _ if duty.new.iter().any(|lane| lane.has(Taint::UNDEF)) => "an undef value".into(),
            _ => "a wrong value".into(),
        }
    }

    fn explanation(&self, duty: &Duty<'t>, inputs: &[NamedValue]) -> String {
        // A promise is as wrong on one input as on another.
        if let Subject::Promise(broken) = &duty.subject {
            return broken.clone();
        }
        let named =
            inputs.iter().take(NAMED_INPUTS).map(|it| format!("{} = {}", it.name, it.value));
        let mut named: Vec<_> = named.collect();
        if inputs.len() > NAMED_INPUTS {
            named.push(format!("{} more", inputs.len() - NAMED_INPUTS));
        }
        let opening = match named.split_last() {
            None => String::new(),
            Some((only, [])) => format!("with {only}, "),
            Some((last, others)) => format!("with {} and {last}, ", others.join(", ")),
        };
        opening + &self.breach(duty, inputs)
    }

    /// `given` is what the run was told, and `choices` is how the new code's choices fell.
    pub fn counterexample(
        &self,
        mut given: Vec<NamedValue>,
        choices: Vec<NamedValue>,
    ) -> Option<Counterexample> {
        let rows = |wanted: &dyn Fn(&Shown) -> bool| {
            let mut seen = FxHashSet::default();
            let shown = self.claim.shown.iter().filter(|it| wanted(it) && seen.insert(it.reg));
            shown.map(|it| self.row(it)).collect::<Vec<_>>()
        };
        // A register that stands for a load has only the bits that the load can give.
        for actual in rows(&|it| it.role == Role::Input) {
            given
                .iter_mut()
                .filter(|it| it.name == actual.name)
                .for_each(|it| *it = actual.clone());
        }
        // Where much feeds the step, its own operands say more than the inputs far behind them.
        let operands = rows(&|it| it.is_operand);
        let is_far = |input: &NamedValue| input.name.starts_with('%') && input.name.contains(' ');
        let is_brief = operands.is_empty()
            || given.len() <= operands.len().max(3) && !given.iter().any(is_far);
        let bytes = given.iter().filter(|input| input.name.starts_with('[')).cloned();
        let mut inputs =
            if is_brief { given.clone() } else { operands.into_iter().chain(bytes).collect() };
        let duty = self.broken_duty()?;
        let (explanation, cause) = (self.explanation(duty, &inputs), self.kind(duty));
        let is_listed = |it: &Shown| it.role != Role::Input && (it.is_result || it.is_operand);
        let [mut before, mut after] =
            [Side::Old, Side::New].map(|side| rows(&|it| it.side == side && is_listed(it)));
        for rows in [&mut before, &mut after] {
            rows.retain(|row| !inputs.contains(row));
        }
        let mut pinned = rows(&|it| it.role != Role::Computed);
        pinned.retain(|row| !given.contains(row));
        given.retain(|input| !is_far(input));
        let replay = [&given[..], &choices, &pinned, &self.claim.directions].concat();
        inputs.extend(choices);
        Some(Counterexample { explanation, cause, inputs, before, after, replay })
    }

    fn breach(&self, duty: &Duty<'t>, inputs: &[NamedValue]) -> String {
        let (name, reading) = match &duty.subject {
            Subject::Value { name, reading } => (name.clone(), *reading),
            Subject::Byte(address) => {
                let address = self.settled(*address).as_int().and_then(|it| it.to_u64());
                (format!("the byte at 0x{:X}", address.unwrap_or(0)), Reading::Integer)
            }
            Subject::Conduct(words) | Subject::Promise(words) => return words.clone(),
            Subject::Defined => {
                let is_cause = |(side, it): &&(Side, Hazard<'t>)| {
                    (*side, it.kind, it.when)
                        == (Side::New, HazardKind::Undefined, duty.moment.guard)
                };
                let cause = self.claim.hazards.iter().find(is_cause).map(|(_, hazard)| {
                    format!(
                        "{}, because {}",
                        hazard.place(self.problem.function(Side::New)),
                        hazard.why
                    )
                });
                let is_sooner = self.settled(self.claim.is_undefined_by(usize::MAX)).is_always();
                let when = if is_sooner {
                    ", before a call or a volatile store that may not return"
                } else {
                    ""
                };
                return format!(
                    "the behaviour is now undefined{}{when}",
                    cause.unwrap_or_default()
                );
            }
        };
        let (old, new) = (self.text(&duty.old, reading), self.text(&duty.new, reading));
        let varies = |lanes: &[Lane<'t>], taint| lanes.iter().any(|it| it.has(taint));
        let chooses = varies(&duty.new, Taint::NEW_CHOICE);
        let now = if chooses { "can now be" } else { "is now" };
        let is_undef = |lanes: &[Lane<'t>]| lanes.iter().all(|lane| lane.is_undef());
        if varies(&duty.old, Taint::FROZEN) && varies(&duty.new, Taint::UNDEF) {
            return format!(
                "{name} was one frozen value and is now undef, which may differ at each read"
            );
        } else if is_undef(&duty.new) && !varies(&duty.old, Taint::OLD_CHOICE) {
            return format!("{name} was {old} and is now undef");
        }
        let change = match varies(&duty.old, Taint::OLD_CHOICE) {
            true if is_undef(&duty.old) => format!("{name} was undef and {now} {new}"),
            true => format!(
                "{name} could be {old} but never {new}, and now it {}",
                if chooses { "can" } else { "is" }
            ),
            false => format!("{name} was {old} and {now} {new}"),
        };
        if !self.gains_poison(duty) {
            let rereads = varies(&duty.new, Taint::UNDEF);
            return change + if rereads { ", because each read of undef may differ" } else { "" };
        }
        let spread = || {
            let source = inputs.iter().find(|input| input.value.contains("poison"));
            format!(
                "the poison{} now reaches it",
                source.map_or(String::new(), |it| format!(" in {}", it.name))
            )
        };
        format!(
            "{change}, because {}",
            self.cause(HazardKind::Poison).map_or_else(spread, |it| it.why.into())
        )
    }

    /// The first hazard that comes about in the new code, preferring one that the old code lacks.
    fn cause(&self, kind: HazardKind) -> Option<Hazard<'t>> {
        let met = |side: Side| self.met(side, kind);
        let old: Vec<_> = met(Side::Old).map(|hazard| (hazard.inst, hazard.why)).collect();
        met(Side::New)
            .find(|it| !old.contains(&(it.inst, it.why)))
            .or_else(|| met(Side::New).next())
    }

    fn met(&self, side: Side, kind: HazardKind) -> impl Iterator<Item = Hazard<'t>> {
        let hazards = self.claim.hazards.iter().filter(move |it| it.0 == side && it.1.kind == kind);
        hazards.map(|it| it.1).filter(|it| self.may_hold(it.when))
    }

    /// A condition on an undef falls anew wherever it is read.
    fn may_hold(&self, condition: Term<'t>) -> bool {
        match condition.has(Taint::UNDEF) {
            true => matches!(solve::find(condition), Answer::Found(_)),
            false => self.settled(condition).is_always(),
        }
    }

    /// The value of `term` when the old code, and anything still undef, chooses zero.
    fn settled(&self, term: Term<'t>) -> Term<'t> {
        Assignment::default().apply((self.fill)(term), Taint::OLD_CHOICE | Taint::UNDEF)
    }

    fn text(&self, lanes: &[Lane<'t>], reading: Reading) -> String {
        let settle =
            |lane: &Lane<'t>| Lane::new(self.settled(lane.bits), self.settled(lane.poison));
        show(lanes.iter().map(settle).map(Literal::of), reading)
    }

    fn row(&self, shown: &Shown<'t>) -> NamedValue {
        let function = self.problem.function(shown.side);
        let literal = |lane: &Lane<'t>| {
            let bits =
                if lane.bits.has(Taint::UNDEF) { lane.bits } else { self.settled(lane.bits) };
            Literal::of(Lane::new(bits, self.settled(lane.poison)))
        };
        let value = show(shown.value.iter().map(literal), reading_of(function, shown.reg));
        NamedValue { name: function.reg(shown.reg).name.to_string(), value }
    }
}
