//! From a problem to a verdict.

use std::rc::Rc;

use super::claim::{Claim, Problem};
use super::confirm::Witness;
use super::search::{Effort, Finding, Search};
use super::solve::{self, Answer};
use super::{Settings, Verdict};
use crate::semantics::term::{Taint, Term, Terms};
use crate::semantics::{MISALIGNED, Mode, OUT_OF_BOUNDS, Side, World};

pub struct Judgement {
    pub verdict: Verdict,
    /// Whether some runs go on for longer than they were followed, so that more tests may tell more.
    pub has_long_runs: bool,
    /// See [`Terms::microseconds`].
    pub work: u64,
}

pub const NO_RUN_ENDS: &str = "no run that was tried ends within the budget";

pub fn judge(problem: &impl Problem, settings: Settings, effort: Effort) -> Judgement {
    Judge { effort, is_final: true }.judge(problem, settings)
}

/// The verdict if it is `proved` or `tested`, with no time spent on a counterexample.
pub fn acquit(problem: &impl Problem, settings: Settings, effort: Effort) -> Option<Verdict> {
    let verdict = Judge { effort, is_final: false }.judge(problem, settings).verdict;
    Some(verdict).filter(|it| !matches!(it, Verdict::Unknown { .. }))
}

/// False if some run may go on for longer than it can be followed.
pub fn is_followed_to_the_end(problem: &impl Problem, settings: Settings) -> bool {
    let terms = Terms::with_work_limit();
    let claim = problem.claim(&symbolic_world(&terms, settings)).ok().filter(|_| !terms.is_full());
    claim
        .is_some_and(|claim| matches!(solve::find(terms.any(claim.unfollowed)), Answer::Impossible))
}

fn symbolic_world(terms: &Terms, settings: Settings) -> Rc<World<'_>> {
    let mode = Mode::Symbolic { undef_inputs: settings.undef_inputs };
    Rc::new(World::new(terms, mode, settings.target.big_endian, &[]))
}

pub struct Judge {
    pub effort: Effort,
    /// Whether a counterexample is wanted.
    pub is_final: bool,
}

impl Judge {
    fn judge(&self, problem: &impl Problem, settings: Settings) -> Judgement {
        let terms = Terms::with_work_limit();
        let world = symbolic_world(&terms, settings);
        let (verdict, has_long_runs) = match problem.claim(&world) {
            Ok(_) if terms.is_full() => {
                (Verdict::unknown("the code is too large for the budget"), true)
            }
            Ok(claim) => {
                (self.weigh(problem, &world, &claim), !terms.any(claim.unfollowed).is_never())
            }
            Err(reason) => (Verdict::Unknown { reason }, false),
        };
        Judgement { verdict, has_long_runs, work: terms.microseconds() }
    }

    pub fn weigh<'t>(
        &self,
        problem: &impl Problem,
        world: &World<'t>,
        claim: &Claim<'t>,
    ) -> Verdict {
        let holds = claim.holds();
        let mut search = Search::new(world, claim, holds, self.effort);
        let finding = search.run();
        let opaque = claim.opaque.as_ref().filter(|_| holds.has(Taint::OPAQUE));
        let can_hold = |(when, _): &&(Term<'t>, String)| {
            let when = world.placed(*when);
            !matches!(solve::satisfy(when & world.layout_facts(when), 1), Answer::Impossible)
        };
        match (finding, opaque) {
            (Finding::Held(_) | Finding::Refuted(_) | Finding::Undecided, Some(name)) => {
                Verdict::unknown(format!("gisel does not implement the meaning of {name}"))
            }
            (Finding::Refuted(_), _) if !self.is_final => Verdict::unknown(""),
            (Finding::Refuted(found), _) if claim.doubts.is_empty() => {
                confirmed(problem, Witness::new(world, holds, &search.shrink(&found)))
            }
            (Finding::Refuted(_), _) => self.weigh_despite_doubts(problem, world, claim),
            _ if let Some((_, reason)) = claim.gaps.iter().find(can_hold) => {
                Verdict::unknown(reason)
            }
            (Finding::Proved, _) if let Some(reason) = vacuity(claim) => {
                Verdict::Unknown { reason }
            }
            (Finding::Proved, _) => Verdict::Proved,
            (Finding::Held(inputs), _) => Verdict::Tested { inputs },
            (Finding::Undecided, _) if !claim.terms.any(claim.unfollowed).is_never() => {
                Verdict::unknown(NO_RUN_ENDS)
            }
            (Finding::Undecided, _) => {
                Verdict::unknown("the search ran out of budget before any input was seen to pass")
            }
        }
    }

    /// The two sides differ, perhaps only where that may be no fault.
    fn weigh_despite_doubts<'t>(
        &self,
        problem: &impl Problem,
        world: &World<'t>,
        claim: &Claim<'t>,
    ) -> Verdict {
        let may_hold = claim.may_hold();
        let mut search = Search::new(world, claim, may_hold, self.effort);
        match search.run() {
            Finding::Refuted(found) => {
                confirmed(problem, Witness::new(world, may_hold, &search.shrink(&found)))
            }
            _ => {
                let certain = claim.doubts.iter().find(|(when, _)| when.is_always());
                Verdict::unknown(certain.or(claim.doubts.first()).map_or("", |(_, why)| why))
            }
        }
    }
}

/// Old code that can never run, since an access in it is written down wrongly, would prove anything.
fn vacuity(claim: &Claim) -> Option<String> {
    let slips = claim
        .hazards
        .iter()
        .filter(|(side, it)| *side == Side::Old && [MISALIGNED, OUT_OF_BOUNDS].contains(&it.why));
    let why = slips.clone().next().filter(|_| claim.may_differ())?.1.why;
    let is_sound = !claim.terms.any(slips.map(|(_, hazard)| hazard.when));
    matches!(solve::find(is_sound), Answer::Impossible)
        .then(|| format!("on every input the old code is undefined at an access, because {why}"))
}

fn confirmed(problem: &impl Problem, witness: Witness) -> Verdict {
    match witness.confirm(problem) {
        Some(counterexample) => Verdict::Counterexample(Box::new(counterexample)),
        None => {
            Verdict::unknown("the interpreter did not confirm a difference that the search found")
        }
    }
}
