//! Looking for an input on which a claim fails, or a proof that there is none.

use gisel_mir::num::Int;
use rustc_hash::FxHashSet;

use super::claim::Claim;
use super::guess::guesses;
use super::solve::{self, Answer, Assignment, Sampler};
use crate::semantics::World;
use crate::semantics::term::{Program, Taint, Term};

#[derive(Clone, Copy)]
pub struct Effort {
    /// A multiplier on the solver's budget.
    budget: u32,
    /// Whether each shift amount, factor and divisor gets that budget to itself.
    has_cases: bool,
}

impl Effort {
    /// For algebra and samples alone.
    pub const NONE: Self = Self { budget: 0, has_cases: false };
    /// For one step of many.
    pub const QUICK: Self = Self { budget: 1, has_cases: false };
    /// For a step that stands for many, since its constants are unknown.
    pub const BY_CASES: Self = Self { budget: 1, has_cases: true };
    /// For a question that someone asked by itself.
    pub const THOROUGH: Self = Self { budget: 16, has_cases: false };
}

pub enum Finding<'t> {
    Proved,
    /// On so many inputs, on which both sides ended and the old code was defined.
    Held(u32),
    /// On these inputs and new choices, no choice of the old code serves.
    Refuted(Assignment<'t>),
    Undecided,
}

pub struct Search<'t> {
    holds: Term<'t>,
    /// True wherever the claim fails, and also where the guesses do.
    suspect: Term<'t>,
    /// What holds of the addresses of objects. Few proofs need it, so it is brought in late.
    facts: Term<'t>,
    unfollowed: Term<'t>,
    /// When an input shows nothing, since the old code is undefined on it or does not end.
    is_void: Term<'t>,
    effort: Effort,
    /// The different inputs on which it held.
    held: FxHashSet<Vec<Int>>,
    /// How many more suspect inputs may be looked into.
    inquiries: u32,
    is_unsure: bool,
}

const FIRST_SAMPLES: usize = 24;
const ALL_SAMPLES: usize = 1000;
/// The most operations to spend on sampling, and on shrinking.
const WORK: usize = 600_000;
const SOLVER_ROUNDS: usize = 7;
const INQUIRIES: u32 = 48;
const SHRINKING_INQUIRIES: u32 = 200;

impl<'t> Search<'t> {
    /// `holds` is what is asked of `claim`.
    pub fn new(world: &World<'t>, claim: &Claim<'t>, holds: Term<'t>, effort: Effort) -> Self {
        let terms = claim.terms;
        let suspect = world.placed(!terms.any(guesses(claim, holds)));
        let unfollowed = world.placed(terms.any(claim.unfollowed));
        let holds = world.placed(holds);
        Self {
            holds,
            suspect,
            facts: if suspect.has(Taint::PLACE) {
                world.layout_facts(holds)
            } else {
                terms.truth(true)
            },
            unfollowed,
            is_void: world.placed(claim.is_undefined_by(usize::MAX) | claim.excused | unfollowed),
            effort,
            held: FxHashSet::default(),
            inquiries: INQUIRIES,
            is_unsure: false,
        }
    }

    pub fn run(&mut self) -> Finding<'t> {
        if self.suspect.is_never() && self.unfollowed.is_never() {
            return Finding::Proved;
        }
        let is_void = Assignment::default().apply(self.is_void, Taint::OLD_CHOICE) | !self.facts;
        let program = Program::new(&[self.suspect & self.facts, is_void]);
        let most = if program.variables.is_empty() { 1 } else { ALL_SAMPLES };
        let affordable = (WORK / program.cost()).max(4).min(most);
        let (first, sampler) = (FIRST_SAMPLES.min(affordable), &mut Sampler::new(&program));
        let finding = self.sample(&program, sampler, first).or_else(|| self.prove());
        let finding = finding.or_else(|| self.sample(&program, sampler, affordable - first));
        finding.unwrap_or(match self.held.len() {
            count @ 1.. if !self.is_unsure => Finding::Held(count as u32),
            _ => Finding::Undecided,
        })
    }

    fn sample(
        &mut self,
        program: &Program<'t>,
        sampler: &mut Sampler,
        count: usize,
    ) -> Option<Finding<'t>> {
        self.holds.terms.search_steps.update(|spent| spent + (count * program.cost() / 4) as u64);
        for _ in 0..count {
            let inputs = sampler.next(program);
            let [suspect, is_void] = &program.run(&inputs)[..] else { continue };
            if suspect.is_zero() {
                self.held.extend(is_void.is_zero().then_some(inputs));
                continue;
            }
            let assignment = Assignment::new(program, inputs.clone());
            match self.inquire(&assignment) {
                Some(Answer::Impossible) => return Some(Finding::Refuted(assignment)),
                Some(Answer::Found(_)) => self.held.extend(is_void.is_zero().then_some(inputs)),
                Some(Answer::Unsure) => self.is_unsure = true,
                None => {}
            }
        }
        None
    }

    fn prove(&mut self) -> Option<Finding<'t>> {
        let mut suspect = self.suspect;
        for _ in 0..SOLVER_ROUNDS {
            let satisfy =
                if self.effort.has_cases { solve::satisfy_by_cases } else { solve::satisfy };
            let assignment = match satisfy(suspect, self.effort.budget) {
                Answer::Impossible => {
                    let followed = matches!(solve::satisfy(self.unfollowed, 1), Answer::Impossible);
                    return followed.then_some(Finding::Proved);
                }
                Answer::Found(assignment) => assignment,
                Answer::Unsure => return None,
            };
            if assignment.evaluate(&[self.facts])[0].is_zero() {
                suspect = suspect & self.facts;
                continue;
            }
            self.inquiries += 1;
            match self.inquire(&assignment)? {
                Answer::Impossible => return Some(Finding::Refuted(assignment)),
                Answer::Found(choices) => {
                    suspect = suspect & !choices.apply(self.holds, Taint::OLD_CHOICE)
                }
                Answer::Unsure => {
                    self.is_unsure = true;
                    return None;
                }
            }
        }
        None
    }

    /// Looks for choices that serve the old code on a suspect input. `None` when out of budget.
    fn inquire(&mut self, assignment: &Assignment<'t>) -> Option<Answer<'t>> {
        if !self.holds.has(Taint::OLD_CHOICE) {
            return Some(Answer::Impossible);
        }
        self.inquiries = self.inquiries.checked_sub(1).filter(|_| !self.holds.terms.is_full())?;
        let answer = solve::find(assignment.apply(self.holds, Taint::INPUT | Taint::NEW_CHOICE));
        // That took the solver's whole budget, and so would the next.
        if matches!(answer, Answer::Unsure) {
            self.inquiries /= 16;
        }
        Some(answer)
    }

    /// Makes each value of a refutation as plain as it can be.
    pub fn shrink(&mut self, found: &Assignment<'t>) -> Assignment<'t> {
        let program = Program::new(&[self.suspect & self.facts]);
        let (values, tries) = (found.values_for(&program), (WORK / program.cost()).max(16));
        let mut order: Vec<_> = (0..values.len()).collect();
        // Of the bytes in memory the last go first, so that the number that they make is small.
        let turn = |&index: &usize| match program.variables[index] {
            variable if variable.has(Taint::DEFECT) => (0, index),
            variable if variable.has(Taint::MEMORY) => (2, values.len() - index),
            _ => (1, index),
        };
        order.sort_by_key(turn);
        self.inquiries = SHRINKING_INQUIRIES;
        let mut shrinker = Shrinker { search: self, program: &program, values, tries };
        // One value's becoming plain may let an earlier one follow.
        order.iter().chain(&order).for_each(|&index| shrinker.try_plain_values(index));
        order.iter().for_each(|&index| shrinker.clear_bits(index));
        Assignment::new(&program, shrinker.values)
    }
}

struct Shrinker<'a, 't> {
    search: &'a mut Search<'t>,
    program: &'a Program<'t>,
    /// These always refute the claim.
    values: Vec<Int>,
    tries: usize,
}

impl Shrinker<'_, '_> {
    fn try_plain_values(&mut self, index: usize) {
        let old = self.values[index].clone();
        let small: &[u128] = match self.program.variables[index] {
            variable if variable.has(Taint::PLACE) => &[0, 1, 2, 4, 8, 16],
            variable if variable.has(Taint::POINTER) => &[0, 0x10000, 0x20000, 0x30000],
            _ => &[0, 1, 2],
        };
        let small = small.iter().map(|&value| Int::new(old.width(), value));
        let extremes =
            [Int::signed_min, Int::all_ones, Int::signed_max].map(|make| make(old.width()));
        for new in small.chain(extremes).take_while(|new| *new != old) {
            // Inputs that are equal may have to stay so.
            if self.replace(&new, |other, _| other == index)
                || self.replace(&new, |_, value| *value == old)
            {
                return;
            }
        }
    }

    fn clear_bits(&mut self, index: usize) {
        let width = self.values[index].width();
        for bit in (0..width.min(256)).rev() {
            let value = &self.values[index];
            if value.bit(bit) && value.significant_bits() > 3 && *value != Int::signed_max(width) {
                self.replace(&(value ^ Int::one_bit(width, bit)), |other, _| other == index);
            }
        }
    }

    /// Puts `new` for the values that are `wanted`, if the claim still fails then.
    fn replace(&mut self, new: &Int, wanted: impl Fn(usize, &Int) -> bool) -> bool {
        let Some(left) = self.tries.checked_sub(1) else { return false };
        self.tries = left;
        let pick = |(index, old)| if wanted(index, old) { new } else { old }.clone();
        let changed: Vec<_> = self.values.iter().enumerate().map(pick).collect();
        let assignment = || Assignment::new(self.program, changed.clone());
        let fails = self.program.run(&changed)[0].is_one()
            && matches!(self.search.inquire(&assignment()), Some(Answer::Impossible));
        if fails {
            self.values = changed;
        }
        fails
    }
}
