//! Finding values for a condition's variables that make it true, under a budget.

mod blast;
mod cases;
mod circuit;
mod dice;
mod memory;
mod sample;

pub use cases::satisfy_by_cases;
pub use dice::Dice;
use gisel_mir::num::Int;
use rustc_hash::FxHashMap;
pub use sample::Sampler;

use crate::semantics::float::circuits;
use crate::semantics::term::{Program, Taint, Term};

pub enum Answer<'t> {
    Found(Assignment<'t>),
    Impossible,
    Unsure,
}

/// Values of variables. One that is missing is zero.
#[derive(Clone, Default)]
pub struct Assignment<'t>(FxHashMap<Term<'t>, Int>);

impl<'t> Assignment<'t> {
    pub fn new(program: &Program<'t>, values: Vec<Int>) -> Self {
        Self(program.variables.iter().copied().zip(values).collect())
    }

    pub fn get(&self, variable: Term<'t>) -> Int {
        self.0.get(&variable).cloned().unwrap_or_else(|| Int::zero(variable.width()))
    }

    pub fn values_for(&self, program: &Program<'t>) -> Vec<Int> {
        program.variables.iter().map(|&variable| self.get(variable)).collect()
    }

    pub fn evaluate(&self, roots: &[Term<'t>]) -> Vec<Int> {
        let program = Program::new(roots);
        program.run(&self.values_for(&program))
    }

    /// `term` with the variables that have some of `taint` filled in.
    pub fn apply(&self, term: Term<'t>, taint: Taint) -> Term<'t> {
        let terms = term.terms;
        terms.substitute(&[term], taint, |variable, _| terms.constant(self.get(variable)))[0]
    }
}

/// With no more variable bits than this, trying every value is quicker than solving.
const ENUMERATED_BITS: u32 = 8;
const ENUMERATION_WORK: usize = 200_000;

/// Decides `condition` by enumeration or by SAT.
pub fn satisfy(condition: Term<'_>, effort: u32) -> Answer<'_> {
    let program = Program::new(&[condition]);
    let bits: u32 = program.variables.iter().map(|variable| variable.width()).sum();
    // Floats make large circuits, so for them it is worth going further.
    let most = if condition.has(Taint::FLOAT) { 2 * ENUMERATED_BITS } else { ENUMERATED_BITS };
    let is_small = bits <= most && program.cost() << bits <= ENUMERATION_WORK * effort as usize;
    let holds = |values: &Vec<Int>| program.run(values)[0].is_one();
    let found = if is_small && !condition.has(Taint::OPAQUE) {
        let values = |mut number: u32| {
            let next = |variable: &Term| {
                let value = Int::new(variable.width(), number.into());
                number >>= variable.width();
                value
            };
            program.variables.iter().map(next).collect()
        };
        (0..1 << bits).map(values).find(holds)
    } else {
        let (answer, steps) = memory::solve(&program, effort);
        condition.terms.search_steps.update(|spent| spent + steps);
        match answer {
            Some(model) if model.as_ref().is_none_or(holds) => model,
            // The model gave a float function a result that it does not have.
            Some(_) => return with_floats_spelled_out(condition, effort),
            None => return Answer::Unsure,
        }
    };
    found.map_or(Answer::Impossible, |values| Answer::Found(Assignment::new(&program, values)))
}

fn with_floats_spelled_out(condition: Term<'_>, effort: u32) -> Answer<'_> {
    match circuits::spell_out(condition) {
        same if same == condition || condition.terms.is_full() => Answer::Unsure,
        spelled_out => satisfy(spelled_out, effort),
    }
}

/// Like [`satisfy`], for a small condition that is likely to be true of something plain.
pub fn find(condition: Term<'_>) -> Answer<'_> {
    let program = Program::new(&[condition]);
    let mut sampler = Sampler::new(&program);
    let mut samples = (0..8).map(|_| sampler.next(&program));
    match samples.find(|values| program.run(values)[0].is_one()) {
        Some(values) => Answer::Found(Assignment::new(&program, values)),
        None => by_cases(condition, 6),
    }
}

/// Fixing the sign of a zero lets the float functions that read it be evaluated.
fn by_cases(condition: Term<'_>, depth: u32) -> Answer<'_> {
    let terms = condition.terms;
    let variables = terms.variables(&[condition], Taint::all());
    let flag = variables.into_iter().find(|variable| variable.width() == 1);
    let Some(flag) = flag.filter(|_| depth > 0 && condition.has(Taint::FLOAT)) else {
        return satisfy(condition, 1);
    };
    let mut answer = Answer::Impossible;
    for value in [false, true] {
        let fix = |variable, _| if variable == flag { terms.truth(value) } else { variable };
        match by_cases(terms.substitute(&[condition], Taint::all(), fix)[0], depth - 1) {
            Answer::Found(mut found) => {
                found.0.insert(flag, Int::new(1, value.into()));
                return Answer::Found(found);
            }
            Answer::Unsure => answer = Answer::Unsure,
            Answer::Impossible => {}
        }
    }
    answer
}
