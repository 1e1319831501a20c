//! From a search to a verdict. A refutation is written out as text, and believed only if both
//! sides, run again on that text, still disagree.

use std::rc::Rc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::claim::{Claim, Problem};
use super::explain::Witnessed;
use super::search::{Effort, Finding, Search};
use super::solve::{self, Answer, Assignment};
use super::{Counterexample, Settings, Verdict};
use crate::semantics::notation::{Literal, show, show_int};
use crate::semantics::term::{Taint, Term, Terms};
use crate::semantics::{Mode, NamedValue, World, byte_name};

pub fn judge(problem: &impl Problem, settings: Settings, effort: Effort) -> Verdict {
    verdict(problem, settings, effort, true)
}

/// The verdict if it is `proved` or `tested`, with no time spent on a counterexample.
pub fn acquit(problem: &impl Problem, settings: Settings, effort: Effort) -> Option<Verdict> {
    Some(verdict(problem, settings, effort, false))
        .filter(|it| !matches!(it, Verdict::Unknown { .. }))
}

fn verdict(problem: &impl Problem, settings: Settings, effort: Effort, is_final: bool) -> Verdict {
    let terms = Terms::default();
    let mode = Mode::Symbolic { undef_inputs: settings.undef_inputs };
    let world = Rc::new(World::new(&terms, mode, settings.target.big_endian, &[]));
    let claim = match problem.claim(&world) {
        Ok(_) if terms.is_full() => {
            return Verdict::unknown("the code is too large for the budget");
        }
        Ok(claim) => claim,
        Err(reason) => return Verdict::Unknown { reason },
    };
    let mut search = Search::new(&claim, effort);
    let finding = search.run();
    let is_open = |(when, _): &&(Term, _)| !matches!(solve::satisfy(*when, 1), Answer::Impossible);
    let opaque = claim.opaque.as_ref().filter(|_| claim.holds().has(Taint::OPAQUE));
    match (finding, opaque) {
        (Finding::Held(_) | Finding::Refuted(_) | Finding::Undecided, Some(name)) => {
            Verdict::unknown(format!("gisel does not implement the meaning of {name}"))
        }
        (Finding::Refuted(_), _) if !is_final || claim.doubt.is_some() => {
            Verdict::unknown(claim.doubt.clone().unwrap_or_default())
        }
        (Finding::Refuted(found), _) => {
            match confirm(problem, &world, &claim, &search.shrink(&found)) {
                Some(counterexample) => Verdict::Counterexample(Box::new(counterexample)),
                None => Verdict::unknown(
                    "the interpreter did not confirm a difference that the search found",
                ),
            }
        }
        _ if let Some((_, reason)) = claim.gaps.iter().find(is_open) => Verdict::unknown(reason),
        (Finding::Proved, _) => Verdict::Proved,
        (Finding::Held(inputs), _) => Verdict::Tested { inputs },
        (Finding::Undecided, _) if !claim.unfollowed.is_never() => {
            Verdict::unknown("no run ends within the budget")
        }
        (Finding::Undecided, _) => {
            Verdict::unknown("the search of the old code's choices ran out of budget")
        }
    }
}

fn confirm<'t>(
    problem: &impl Problem,
    symbolic: &World<'t>,
    claim: &Claim<'t>,
    found: &Assignment<'t>,
) -> Option<Counterexample> {
    let relevant = claim.terms.variables(&[claim.holds()], Taint::INPUT | Taint::NEW_CHOICE);
    let inputs = write_inputs(symbolic, found, &relevant.iter().copied().collect());
    let choices = relevant.into_iter().filter(|variable| variable.has(Taint::NEW_CHOICE));
    let choices: Vec<_> = choices.map(|variable| (variable, found.get(variable))).collect();
    let key = |variable: Term| (variable.as_var(), variable.width());
    let chosen: FxHashMap<_, _> =
        choices.iter().map(|(variable, value)| (key(*variable), value)).collect();

    let terms = Terms::default();
    let world = Rc::new(World::new(&terms, Mode::Confirming, symbolic.big_endian, &inputs));
    let rerun = problem.claim(&world).ok()?;
    let fill = |term| {
        let value = |variable, _| match chosen.get(&key(variable)) {
            Some(&value) => terms.constant(value.clone()),
            None => Term::like(variable, 0),
        };
        terms.substitute(&[term], Taint::INPUT | Taint::NEW_CHOICE, value)[0]
    };
    if terms.is_full() || !matches!(solve::find(fill(rerun.holds())), Answer::Impossible) {
        return None;
    }
    let named =
        choices.iter().filter(|(_, value)| !value.is_zero()).filter_map(|(variable, value)| {
            Some(NamedValue { name: symbolic.choice(*variable)?, value: show_int(value) })
        });
    Witnessed { problem, claim: &rerun, fill: &fill }.counterexample(inputs, named.collect())
}

/// The inputs that the claim depends on, and the bytes of memory that are not zero.
fn write_inputs<'t>(
    world: &World<'t>,
    found: &Assignment<'t>,
    relevant: &FxHashSet<Term<'t>>,
) -> Vec<NamedValue> {
    let mut written = Vec::new();
    for input in world.inputs() {
        let lanes = input.value.iter().zip(&input.undef);
        let roots: Vec<_> =
            lanes.flat_map(|(lane, &undef)| [lane.bits, lane.poison, undef]).collect();
        let values = found.evaluate(&roots);
        let is_relevant =
            world.terms.variables(&roots, Taint::INPUT).iter().any(|it| relevant.contains(it));
        let literals = values.chunks(3).map(|lane| match (lane[1].is_one(), lane[2].is_one()) {
            (true, _) => Literal::Poison,
            (_, true) => Literal::Undef,
            _ => Literal::Bits(lane[0].clone()),
        });
        // Where an object lies or which way a phi was reached is worth saying only if it is odd.
        if is_relevant
            && (input.name.starts_with(['%', '$']) || !values.iter().all(|it| it.is_zero()))
        {
            written.push(NamedValue { name: input.name, value: show(literals, input.is_float) });
        }
    }
    let reads = world.reads();
    let roots: Vec<_> = reads.iter().flat_map(|&(_, address, byte)| [address, byte]).collect();
    for ((calls, ..), read) in reads.iter().zip(found.evaluate(&roots).chunks(2)) {
        let name = byte_name(*calls, read[0].low_u128() as u64);
        if !read[1].is_zero() && written.iter().all(|it| it.name != name) {
            written.push(NamedValue { name, value: show_int(&read[1]) });
        }
    }
    written
}
