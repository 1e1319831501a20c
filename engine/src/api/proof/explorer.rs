//! Trying a rule on every input that a specimen stands for.
//!
//! Predicates, immediates and masks are enumerated. So are the flags that turn out to matter.
//! Constants are [traced](gisel_mir::num::formula), so that one run speaks for all that take the
//! rule's code the same way, and the solver is then asked for one that takes it another way.

use std::collections::VecDeque;

use gisel_check::check::Verdict;
use gisel_check::check::unknowns::{Next, Path, Prover, point_of};
use gisel_mir::mir::{Function, Reg};
use gisel_mir::num::Int;
use gisel_mir::num::formula::Journal;
use gisel_mir::trace::Trace;
use gisel_passes::pattern::Question;

use super::bench::{Attempt, Bench};
use super::finding::{Finding, Standing, TOO_HARD};
use super::sketch::Wish;
use super::specimen::{FlagSet, Specimen, change, name_of, named};

/// The most of each to try at one typing.
#[derive(Clone, Copy)]
struct Limits {
    fillings: u64,
    flag_sets: usize,
    paths: usize,
    /// Of a path that the solver cannot prove whole.
    points: usize,
    microseconds: u64,
}

const THOROUGH: Limits =
    Limits { fillings: 1200, flag_sets: 300, paths: 160, points: 12, microseconds: 1_500_000 };
/// For where a proof is out of reach, and only a counterexample can still be found.
const SAMPLING: Limits =
    Limits { fillings: 24, flag_sets: 12, paths: 16, points: 6, microseconds: 40_000 };

/// What one run of a rule counts for, in microseconds, and each question that its code asks.
const RUN: u64 = 60;
const QUESTION: u64 = 40;
const REAL_RUN: u64 = 3000;
/// Coprime to any number of fillings that occurs, so that its multiples spread over them.
const STRIDE: u64 = 1_000_003;

/// The widths from which on something is no longer tried, because it failed at that one.
#[derive(Clone, Copy, Default)]
pub struct Stamina {
    solving: Ceiling,
    solving_points: Ceiling,
    covering: Ceiling,
}

/// A width that is no power of two is often the harder, and says nothing of those that are.
#[derive(Clone, Copy, Default)]
struct Ceiling {
    of_all: Option<u32>,
    of_odd: Option<u32>,
}

pub struct Explorer<'a> {
    bench: &'a Bench<'a>,
    specimen: &'a Specimen,
    stamina: &'a mut Stamina,
    width: u32,
    prover: Prover,
    is_sampling: bool,
    exploration: Exploration,
}

#[derive(Default)]
pub struct Exploration {
    pub finding: Finding,
    pub wishes: Vec<Wish>,
    pub microseconds: u64,
}

/// `width` is that of the typing's main type. With `gap`, the specimen is only a sample anyway.
pub fn explore(
    bench: &Bench,
    specimen: &Specimen,
    width: u32,
    stamina: &mut Stamina,
    gap: Option<&str>,
) -> Exploration {
    let prover = Prover { settings: bench.settings(&specimen.function), work: 0 };
    let is_sampling = gap.is_some() || !stamina.covering.allows(width);
    let exploration = Exploration::default();
    let mut it = Explorer { bench, specimen, stamina, width, prover, is_sampling, exploration };
    it.every_filling();
    if let Some(gap) = gap.filter(|_| it.exploration.finding.runs > 0) {
        it.exploration.finding.gap = Some(gap.into());
    }
    Exploration { microseconds: it.prover.work, ..it.exploration }
}

impl Explorer<'_> {
    fn finding(&mut self) -> &mut Finding {
        &mut self.exploration.finding
    }

    fn limits(&self) -> Limits {
        let is_lost = self.exploration.finding.standing() > Standing::Unreached;
        if self.is_sampling || is_lost { SAMPLING } else { THOROUGH }
    }

    /// Whether to stop before one more of something of which `done` out of `most` are done.
    fn is_over(&mut self, done: usize, most: fn(Limits) -> usize, too_many: &str) -> bool {
        let limits = self.limits();
        let why = match () {
            () if self.exploration.finding.is_wrong() => return true,
            () if done >= most(limits) => too_many,
            () if done > 0 && self.prover.work > limits.microseconds => TOO_HARD,
            () => return false,
        };
        if self.exploration.finding.is_complete() {
            self.stamina.covering.lower(self.width);
        }
        self.finding().leave_out(why);
        true
    }

    fn every_filling(&mut self) {
        let (count, specimen) = (self.specimen.fillings(), self.specimen);
        let spread = (0..count).map(|number| number.wrapping_mul(STRIDE) % count);
        let is_too_many = count > self.limits().fillings;
        let own = is_too_many.then(|| specimen.function.clone());
        let fillings = own.into_iter().chain(spread.filter_map(|number| specimen.filled(number)));
        self.is_sampling |= is_too_many;
        for (done, mut function) in fillings.enumerate() {
            if self.is_over(
                done,
                |it| it.fillings as usize,
                "it has too many predicates, immediates or masks",
            ) {
                break;
            }
            if let Some((name, flag)) = &self.bench.patch.required
                && let Some(inst) = named(&function, name).and_then(|reg| function.def(reg))
            {
                change(&mut function, inst, |it| it.flags |= *flag);
            }
            self.every_flag_set(&function);
        }
    }

    /// A flag that the rule does not look at, on an instruction that its result does not read, only
    /// allows the new code more. So a proof without that flag holds with it too.
    fn every_flag_set(&mut self, function: &Function) {
        let mut waiting: VecDeque<(FlagSet, FlagSet)> = VecDeque::from([(0, 0)]);
        let mut done = 0;
        while let Some((set, mut settled)) = waiting.pop_front() {
            if self.is_over(done, |it| it.flag_sets, "it has too many sets of flags") {
                break;
            }
            let mattering = self.every_path(&self.specimen.with_flags(function, set));
            for flag in (0..self.specimen.flags.len()).map(|bit| 1 << bit) {
                if mattering & !settled & flag != 0 {
                    settled |= flag;
                    waiting.push_back((set | flag, settled));
                }
            }
            done += 1;
        }
    }

    /// Returns the flags that mattered.
    fn every_path(&mut self, function: &Function) -> FlagSet {
        let journal = Journal::open();
        let (mut paths, mut point, mut mattering) = (Vec::new(), self.specimen.point(), 0);
        while !self.is_over(paths.len(), |it| it.paths, "its code goes too many ways") {
            journal.start_run();
            let traced = point.iter().enumerate().map(|(number, it)| journal.unknown(number, it));
            let traced = self.specimen.at_point(function, &traced.collect::<Vec<_>>());
            let attempt = self.specimen.has_valid_constants(&traced).then(|| self.attempt(traced));
            mattering |= attempt.as_ref().map_or(0, |attempt| self.take_note(attempt));
            match attempt.map_or(Ok(None), |attempt| attempt.outcome) {
                Ok(None) => {}
                Ok(Some(trace)) => self.judge_path(function, &trace, journal.decisions(), &point),
                Err(mistake) => {
                    let input = self.text_at(function, &point);
                    self.finding().crash.get_or_insert((mistake, input));
                }
            }
            // The checker may have decided more, which only leaves more for later runs.
            paths.push(journal.decisions());
            match self.prover.beyond(&paths, &point) {
                Next::Point(next) => point = next,
                Next::None => break,
                Next::Unsure => {
                    self.finding().leave_out(TOO_HARD);
                    break;
                }
            }
        }
        mattering
    }

    fn attempt(&mut self, function: Function) -> Attempt {
        let attempt = self.bench.attempt(self.specimen, function);
        self.prover.work += RUN + QUESTION * attempt.questions.len() as u64;
        attempt
    }

    fn judge_path(&mut self, function: &Function, trace: &Trace, path: Path, point: &[Int]) {
        let may_solve = self.stamina.solving.allows(self.width);
        let verdict = self.prover.judge(trace, &path, may_solve);
        if let Verdict::Tested { .. } | Verdict::Unknown { .. } = verdict {
            self.stamina.solving.lower(self.width);
        }
        match &verdict {
            Verdict::Counterexample(found) => {
                self.confirm(function, &point_of(found, point), verdict.clone());
            }
            Verdict::Tested { .. } | Verdict::Unknown { .. } if !point.is_empty() => {
                self.point_by_point(function, &path, point);
            }
            _ => self.add(verdict, function, point),
        }
    }

    /// Random samples seldom pass a guard, so these are solved for. It may pass only a few.
    fn point_by_point(&mut self, function: &Function, path: &Path, first: &[Int]) {
        let mut points = self.prover.points_of(path, first, self.limits().points);
        if !points.are_all {
            points.found.truncate(SAMPLING.points);
            self.finding().leave_out(TOO_HARD);
        }
        for (done, point) in points.found.iter().enumerate() {
            if self.is_over(done, |it| it.points, TOO_HARD) {
                break;
            }
            let attempt = self.attempt(self.specimen.at_point(function, point));
            let Ok(Some(trace)) = attempt.outcome else { continue };
            let may_solve = points.are_all && self.stamina.solving_points.allows(self.width);
            match self.prover.judge(&trace, &[], may_solve) {
                verdict @ Verdict::Counterexample(_) => self.confirm(function, point, verdict),
                verdict => {
                    if may_solve && verdict != Verdict::Proved {
                        self.stamina.solving_points.lower(self.width);
                    }
                    self.add(verdict, function, point);
                }
            }
        }
    }

    /// A counterexample counts only if a real run shows it. A patch has no real run.
    fn confirm(&mut self, function: &Function, point: &[Int], found: Verdict) {
        if !self.bench.patch.is_empty() {
            return self.add(found, function, point);
        }
        let (specimen, mut last) = (self.specimen, None);
        let hidden = specimen.at_point(function, point);
        for input in specimen.without_barriers(&hidden).into_iter().chain([hidden]) {
            last = self.bench.real_verdict(&input);
            self.prover.work += REAL_RUN;
            if let Some(real) = last.take_if(|it| it.is_wrong()) {
                let verdict = self.in_own_names(function, point).unwrap_or(real);
                return self.finding().add(verdict, || specimen.text_of(&input));
            }
        }
        let reason = "a difference was found that a real run does not show".into();
        let verdict = last.filter(|_| self.bench.is_opaque).unwrap_or(Verdict::Unknown { reason });
        self.add(verdict, function, point);
    }

    /// The counterexample in terms of the rule's inputs, and not of the arguments behind them.
    fn in_own_names(&mut self, function: &Function, point: &[Int]) -> Option<Verdict> {
        let trace = self.attempt(self.specimen.at_point(function, point)).outcome.ok()??;
        Some(self.prover.judge(&trace, &[], true)).filter(Verdict::is_wrong)
    }

    fn add(&mut self, verdict: Verdict, function: &Function, point: &[Int]) {
        let specimen = self.specimen;
        self.finding().add(verdict, || specimen.text_of(&specimen.at_point(function, point)));
    }

    fn text_at(&self, function: &Function, point: &[Int]) -> String {
        self.specimen.text_of(&self.specimen.at_point(function, point))
    }

    /// Keeps what the rule asked for, and returns the flags that mattered to it.
    fn take_note(&mut self, Attempt { questions, survivors, .. }: &Attempt) -> FlagSet {
        for wish in wishes(&self.specimen.function, questions) {
            if !self.exploration.wishes.contains(&wish) {
                self.exploration.wishes.push(wish);
            }
        }
        for question in questions {
            if let Question::Other(what) = question {
                self.finding().leave_out(&format!("its code looks at {what}"));
            }
        }
        self.specimen.flags_among(|inst, flag| {
            let is_about_it = |question: &Question| match *question {
                Question::Flags(asked, flags) => asked == inst && flags.contains(flag),
                // Value tracking reads flags too.
                Question::Knows(..) => inst != self.specimen.root,
                _ => false,
            };
            self.bench.is_opaque || survivors.contains(&inst) || questions.iter().any(is_about_it)
        })
    }
}

fn wishes(function: &Function, questions: &[Question]) -> Vec<Wish> {
    let name = |reg: Reg| {
        let is_old = reg.index() < function.regs().len();
        is_old.then(|| name_of(function, reg)).flatten().map(str::to_owned)
    };
    let (mut wishes, mut asked) = (Vec::new(), Vec::new());
    for &question in questions {
        match question {
            Question::Opcode(reg) => asked.extend(name(reg).map(|name| (reg, name))),
            Question::Opcodes(actual, wanted) => {
                let has_it = |reg| function.def_inst(reg).is_some_and(|it| it.opcode == actual);
                let names = asked.iter().filter(|it| has_it(it.0)).map(|it| it.1.clone());
                wishes.extend(names.map(|name| Wish::DefinedBy(name, wanted)));
            }
            Question::DefinedBy(reg, by) => {
                wishes.extend(name(reg).map(|it| Wish::DefinedBy(it, by)))
            }
            Question::Same(a, b) => {
                wishes.extend(name(a).zip(name(b)).map(|(a, b)| Wish::Same(a, b)))
            }
            Question::Alike(a, b) => {
                wishes.extend(name(a).zip(name(b)).map(|(a, b)| Wish::Alike(a, b)))
            }
            Question::Uses(reg) => wishes.extend(name(reg).map(Wish::OtherUses)),
            Question::Knows(reg, what) => wishes.extend(name(reg).map(|it| Wish::Knows(it, what))),
            Question::Flags(..) | Question::Other(_) => {}
        }
    }
    wishes
}

impl Ceiling {
    fn allows(self, width: u32) -> bool {
        let odd = self.of_odd.filter(|_| !width.is_power_of_two());
        self.of_all.into_iter().chain(odd).all(|ceiling| width < ceiling)
    }

    fn lower(&mut self, width: u32) {
        let ceiling = if width.is_power_of_two() { &mut self.of_all } else { &mut self.of_odd };
        *ceiling = Some(ceiling.map_or(width, |old| old.min(width)));
    }
}
