//! Questions about all the values that some unknown constants may have.

use gisel_mir::mir::Ty;
use gisel_mir::num::Int;
use gisel_mir::num::formula::Decision;
use gisel_mir::trace::Trace;

use super::search::Effort;
use super::solve::{self, Answer, Assignment, Sampler};
use super::{Counterexample, Settings, Verdict, step};
use crate::semantics::notation::{Literal, parse};
use crate::semantics::term::{Program, Term, Terms};
use crate::semantics::{Mode, World, unknown_name};

/// A value for each unknown.
pub type Point = Vec<Int>;

/// The points that take some code the same way.
pub type Path = Vec<Decision>;

pub enum Next {
    Point(Point),
    None,
    Unsure,
}

/// Some of the points of a path.
pub struct Points {
    pub found: Vec<Point>,
    pub are_all: bool,
}

const SAMPLES: usize = 32;

/// Asks the solver, and counts its work.
pub struct Prover {
    pub settings: Settings,
    /// In about microseconds. It is the same on every run.
    pub work: u64,
}

impl Prover {
    /// Judges the first step of a trace for every point of `path`. Whatever the step did not match
    /// is any value. Without `may_solve`, only algebra can prove it.
    pub fn judge(&mut self, trace: &Trace, path: &[Decision], may_solve: bool) -> Verdict {
        let effort = if may_solve { Effort::BY_CASES } else { Effort::NONE };
        let judgement = step::judge_alone(trace, path, self.settings, effort);
        self.work += judgement.work;
        judgement.verdict
    }

    /// A point that is on none of `paths`. `like` is any other.
    pub fn beyond(&mut self, paths: &[Path], like: &[Int]) -> Next {
        let terms = Terms::default();
        let space = Space::new(&terms, like);
        let is_new = !terms.any(paths.iter().map(|path| space.world.decided(path)));
        let answer = solve::find(is_new);
        self.work += terms.microseconds();
        match answer {
            Answer::Found(found) => Next::Point(space.point(&found)),
            Answer::Impossible => Next::None,
            Answer::Unsure => Next::Unsure,
        }
    }

    /// At most `most` points of `path`, starting with `first`, which is on it.
    pub fn points_of(&mut self, path: &[Decision], first: &[Int], most: usize) -> Points {
        let terms = Terms::default();
        let space = Space::new(&terms, first);
        let is_on_path = space.world.decided(path);
        let mut found = space.samples(is_on_path, first);
        let mut are_all = false;
        while found.len() <= most {
            let is_new = !terms.any(found.iter().map(|point| space.is_at(point)));
            match solve::satisfy(is_on_path & is_new, 1) {
                Answer::Found(next) => found.push(space.point(&next)),
                other => {
                    are_all = matches!(other, Answer::Impossible);
                    break;
                }
            }
        }
        self.work += terms.microseconds();
        found.truncate(most);
        Points { found, are_all }
    }
}

/// The point at which [`Prover::judge`] found a step wrong. `like` is any other.
pub fn point_of(found: &Counterexample, like: &[Int]) -> Point {
    let value = |(number, like): (usize, &Int)| {
        let given = found.replay.iter().find(|it| it.name == unknown_name(number));
        let lanes = given.and_then(|it| parse(&it.value, Ty::scalar(like.width())).ok());
        match lanes.as_deref() {
            Some([Literal::Bits(bits)]) => bits.clone(),
            _ => Int::zero(like.width()),
        }
    };
    like.iter().enumerate().map(value).collect()
}

struct Space<'t> {
    world: World<'t>,
    unknowns: Vec<Term<'t>>,
}

impl<'t> Space<'t> {
    fn new(terms: &'t Terms, like: &[Int]) -> Self {
        let world = World::new(terms, Mode::Symbolic { undef_inputs: false }, false, &[]);
        let unknown =
            |(number, it): (usize, &Int)| world.plain_input(&unknown_name(number), it.width());
        Self { unknowns: like.iter().enumerate().map(unknown).collect(), world }
    }

    fn point(&self, assignment: &Assignment<'t>) -> Point {
        self.unknowns.iter().map(|&unknown| assignment.get(unknown)).collect()
    }

    fn is_at(&self, point: &[Int]) -> Term<'t> {
        let terms = self.world.terms;
        let differs = |(it, value): (&Term<'t>, &Int)| !it.equals(terms.constant(value.clone()));
        !terms.any(self.unknowns.iter().zip(point).map(differs))
    }

    /// `first`, and the samples on which `condition` holds.
    fn samples(&self, condition: Term<'t>, first: &[Int]) -> Vec<Point> {
        let program = Program::new(&[&[condition], &self.unknowns[..]].concat());
        let (mut sampler, mut found) = (Sampler::new(&program), vec![first.to_vec()]);
        for inputs in (0..SAMPLES).map(|_| sampler.next(&program)) {
            let values = program.run(&inputs);
            if values[0].is_one() && !found.iter().any(|it| *it == values[1..]) {
                found.push(values[1..].to_vec());
            }
        }
        found
    }
}
