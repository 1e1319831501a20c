//! A refutation is written out as text, and believed only if both sides, run again on that text,
//! still disagree.

use std::rc::Rc;

use gisel_mir::num::Int;
use rustc_hash::FxHashSet;

use super::Counterexample;
use super::claim::Problem;
use super::explain::Witnessed;
use super::solve::{self, Answer, Assignment};
use crate::semantics::notation::{Literal, show, show_int};
use crate::semantics::term::{Taint, Term, Terms, Var};
use crate::semantics::{Input, Mode, NamedValue, World};

/// Inputs, and how the new code's choices fall, apart from the terms in which they were found.
pub struct Witness {
    pub inputs: Vec<NamedValue>,
    /// Each with its name for the interpreter.
    choices: Vec<(Var, Int, Option<String>)>,
    big_endian: bool,
}

impl Witness {
    /// The inputs that `claim` depends on, and the bytes of memory that are not zero.
    pub fn new<'t>(world: &World<'t>, claim: Term<'t>, found: &Assignment<'t>) -> Self {
        let variables = world.terms.variables(&[claim], Taint::INPUT | Taint::NEW_CHOICE);
        let choices = variables.iter().filter(|variable| variable.has(Taint::NEW_CHOICE));
        let choice = |&it: &Term<'t>| Some((it.as_var()?, found.get(it), world.choice(it)));
        let choices = choices.filter_map(choice).collect();
        let relevant: FxHashSet<_> = variables.into_iter().collect();

        let mut inputs = Vec::new();
        for input in world.inputs() {
            let own = world.terms.variables(&roots(&input), Taint::INPUT);
            let (value, is_zero) = written(&input, found);
            let is_relevant = !world.is_symbolic() || own.iter().any(|it| relevant.contains(it));
            // Where an object lies or which way a phi was reached is worth saying only if it is odd.
            let is_usual = if own.is_empty() {
                is_zero
            } else {
                own.iter().all(|&it| found.get(it).is_zero())
            };
            if is_relevant && (input.name.starts_with(['%', '$']) || !is_usual) {
                inputs.push(NamedValue { name: input.name, value });
            }
        }
        let bytes = world.found_bytes();
        let addresses = found.evaluate(&bytes.iter().map(|byte| byte.address).collect::<Vec<_>>());
        let mut seen = FxHashSet::default();
        for (byte, address) in bytes.iter().zip(addresses) {
            let (name, (value, is_zero)) =
                (byte.source.byte_name(address.low_u128() as u64), written(&byte.input, found));
            if seen.insert(name.clone()) && !is_zero {
                inputs.push(NamedValue { name, value });
            }
        }
        Self { inputs, choices, big_endian: world.big_endian }
    }

    pub fn confirm(self, problem: &impl Problem) -> Option<Counterexample> {
        let terms = Terms::with_work_limit();
        let world = Rc::new(World::new(&terms, Mode::Confirming, self.big_endian, &self.inputs));
        let claim = problem.claim(&world).ok()?;
        let fill = |term| {
            let value = |variable: Term<'_>, var| {
                let chosen =
                    self.choices.iter().find(|it| it.0 == var && it.1.width() == variable.width());
                terms.constant(chosen.map_or(Int::zero(variable.width()), |it| it.1.clone()))
            };
            terms.substitute(&[world.placed(term)], Taint::INPUT | Taint::NEW_CHOICE, value)[0]
        };
        if terms.is_full() || !matches!(solve::find(fill(claim.may_hold())), Answer::Impossible) {
            return None;
        }
        let odd = self.choices.iter().filter(|(_, value, _)| !value.is_zero());
        let named = odd.filter_map(|(_, value, name)| {
            Some(NamedValue { name: name.clone()?, value: show_int(value) })
        });
        Witnessed { problem, claim: &claim, fill: &fill }
            .counterexample(self.inputs.clone(), named.collect())
    }
}

fn roots<'t>(input: &Input<'t>) -> Vec<Term<'t>> {
    let lanes = input.value.iter().zip(&input.undef);
    lanes.flat_map(|(lane, &undef)| [lane.bits, lane.poison, undef]).collect()
}

/// An input as text, and whether it is zero.
fn written<'t>(input: &Input<'t>, found: &Assignment<'t>) -> (String, bool) {
    let values = found.evaluate(&roots(input));
    let literals = values.chunks(3).map(|lane| match (lane[1].is_one(), lane[2].is_one()) {
        (true, _) => Literal::Poison,
        (_, true) => Literal::Undef,
        _ => Literal::Bits(lane[0].clone()),
    });
    (show(literals, input.reading), values.iter().all(Int::is_zero))
}
