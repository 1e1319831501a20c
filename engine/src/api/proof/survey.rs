//! Which inputs a rule is tried on, in which order, and for how long.

use std::ops::ControlFlow;
use std::rc::Rc;

use gisel_mir::mir::{Opcode, Ty};
use rustc_hash::FxHashSet;

use super::bench::Bench;
use super::drawing::{Paper, draw};
use super::explorer::{Stamina, explore};
use super::finding::{Finding, Standing};
use super::sketch::{Sketch, Wish};
use super::specimen::Specimen;
use super::typings::{Typing, Typist};
use super::variants::variants;

/// The most sketches to grow, and the most instructions to add to a pattern.
const SKETCHES: usize = 400;
const GROWTH: usize = 6;
/// How many mixes of types a sketch gets, and one that has not been seen to fire.
const MIXES: usize = 500;
const IDLE_MIXES: usize = 30;
/// In microseconds of counted work. Mixes of types are not started after the first.
const BUDGET_OF_MIXES: u64 = 2_000_000;
const BUDGET: u64 = 6_000_000;
const BETWEEN_REPORTS: u64 = 40_000;

const OUT_OF_BUDGET: &str = "the check ran out of budget";
const ALREADY_WRONG: &str = "it is already wrong at that type";
const IN_RUST: &str = "it is written in Rust, so its inputs are samples";
const AROUND_EXAMPLE: &str = "its inputs are samples around its example";

/// What is known of the rule before it is run.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub paper: Paper<'a>,
    pub patterns: &'a [Sketch],
    /// The lines of its example, if it has one.
    pub example: &'a [&'a str],
    pub picked: &'a [Ty],
}

/// The rule at one typing of one input.
#[derive(Clone)]
pub struct Trial {
    pub typing: Typing,
    pub finding: Finding,
    /// `None` if it was not run.
    pub specimen: Option<Rc<Specimen>>,
    /// `None` if it is a variant of the example.
    pub sketch: Option<Rc<Sketch>>,
}

#[derive(Default)]
pub struct Survey {
    pub trials: Vec<Trial>,
    /// How many trials there will be, as far as is known yet.
    pub planned: usize,
    /// Whether there are sketches that were not tried.
    pub has_more_sketches: bool,
    /// Whether the inputs were guessed, and did not follow from what the rule asks.
    pub is_sampled: bool,
}

/// Is shown the survey as it grows, and may end it.
pub type Watcher<'w> = &'w mut dyn FnMut(&Survey) -> ControlFlow<()>;

struct Surveyor<'a> {
    bench: &'a Bench<'a>,
    subject: Subject<'a>,
    typist: Typist<'a>,
    watcher: Watcher<'a>,
    survey: Survey,
    sketches: Vec<Explored>,
    keys: FxHashSet<Vec<String>>,
    /// The main types of the plain typings that are wrong.
    wrong_types: Vec<Ty>,
    microseconds: u64,
    reported_at: u64,
}

struct Explored {
    sketch: Rc<Sketch>,
    stamina: Stamina,
    has_fired: bool,
}

impl Survey {
    pub fn of(subject: Subject, bench: &Bench, watcher: Watcher) -> Self {
        let (survey, sketches, keys, wrong_types, microseconds, reported_at) = Default::default();
        let typist = Typist::new(subject.paper, subject.picked);
        let mut surveyor = Surveyor {
            bench,
            subject,
            typist,
            watcher,
            survey,
            sketches,
            keys,
            wrong_types,
            microseconds,
            reported_at,
        };
        _ = surveyor.run();
        surveyor.survey
    }

    pub fn has(&self, standing: Standing) -> bool {
        self.trials.iter().any(|trial| trial.finding.standing() == standing)
    }

    pub fn has_fired(&self) -> bool {
        self.trials.iter().any(|trial| trial.finding.runs > 0)
    }

    /// The wrong trial with the plainest types.
    pub fn smallest_wrong(&self) -> Option<&Trial> {
        self.trials.iter().filter(|it| it.finding.is_wrong()).min_by_key(|it| it.size())
    }
}

impl Trial {
    pub fn is_skipped_as_wrong(&self) -> bool {
        self.finding.gap.as_deref() == Some(ALREADY_WRONG)
    }

    fn size(&self) -> (bool, bool, u32, usize) {
        let types = || self.typing.free.iter().map(|it| it.ty);
        let insts = self.specimen.as_ref().map_or(0, |it| it.insts.len());
        (self.typing.is_mixed, types().any(Ty::is_vector), types().map(Ty::bits).sum(), insts)
    }
}

impl Surveyor<'_> {
    fn run(&mut self) -> ControlFlow<()> {
        if self.bench.is_opaque {
            self.survey.is_sampled = true;
            self.around_example(IN_RUST)?;
        }
        self.subject.patterns.iter().for_each(|sketch| self.add(sketch.clone()));
        let (mut plain, mut mixed) = (0, 0);
        while mixed < self.sketches.len() {
            if plain < self.sketches.len() {
                let typings = self.typist.plain(&self.sketches[plain].sketch);
                self.try_all(plain, typings, BUDGET)?;
                plain += 1;
            } else {
                let typings = self.mixes_of(mixed);
                self.try_all(mixed, typings, BUDGET_OF_MIXES)?;
                mixed += 1;
            }
        }
        if !self.bench.is_opaque && !self.survey.has_fired() {
            self.around_example(AROUND_EXAMPLE)?;
        }
        ControlFlow::Continue(())
    }

    fn add(&mut self, sketch: Sketch) {
        if !self.keys.insert(sketch.key()) {
            return;
        }
        if self.sketches.len() == SKETCHES || sketch.grown().len() > GROWTH {
            self.survey.has_more_sketches = true;
            return;
        }
        let (sketch, stamina) = (Rc::new(sketch), Stamina::default());
        self.sketches.push(Explored { sketch, stamina, has_fired: false });
    }

    fn mixes_of(&mut self, index: usize) -> Vec<Typing> {
        let Explored { sketch, has_fired, .. } = &self.sketches[index];
        let is_promising =
            *has_fired || !self.survey.has_fired() && index < self.subject.patterns.len();
        self.typist
            .mixed(sketch, if is_promising && !self.bench.is_opaque { MIXES } else { IDLE_MIXES })
    }

    fn try_all(&mut self, index: usize, typings: Vec<Typing>, budget: u64) -> ControlFlow<()> {
        self.survey.planned += typings.len();
        let (sketch, paper) = (self.sketches[index].sketch.clone(), self.subject.paper);
        for typing in typings {
            let gap = match self.wrong_types.contains(&typing.main()) {
                true => Some(ALREADY_WRONG),
                false => (self.microseconds > budget).then_some(OUT_OF_BUDGET),
            };
            if let Some(gap) = gap {
                let finding = Finding { gap: Some(gap.into()), ..Finding::default() };
                let sketch = Some(sketch.clone());
                self.survey.trials.push(Trial { typing, finding, specimen: None, sketch });
                continue;
            }
            let drawing = draw(&sketch, &typing.types, paper);
            let Some(specimen) = Specimen::drawn(&sketch, &drawing, paper.release) else {
                self.survey.planned -= 1;
                continue;
            };
            let (width, gap) =
                (typing.main().element_bits(), self.bench.is_opaque.then_some(IN_RUST));
            let stamina = &mut self.sketches[index].stamina;
            // A mix or a vector that is hard says nothing of the others.
            let mut own = *stamina;
            let stamina =
                if typing.is_mixed || typing.main().is_vector() { &mut own } else { stamina };
            let found = explore(self.bench, &specimen, width, stamina, gap);
            self.sketches[index].has_fired |= found.finding.runs > 0;
            for wish in [found.wishes, self.guesses(&sketch)].concat() {
                sketch.granting(&wish).into_iter().for_each(|grown| self.add(grown));
            }
            let (specimen, sketch) = (Some(Rc::new(specimen)), Some(sketch.clone()));
            self.record(
                Trial { typing, finding: found.finding, specimen, sketch },
                found.microseconds,
            )?;
        }
        ControlFlow::Continue(())
    }

    /// Rust does not say what it asks. With no example to go by, it most likely wants constants.
    fn guesses(&self, sketch: &Sketch) -> Vec<Wish> {
        let values = sketch
            .values
            .iter()
            .filter(|_| self.bench.is_opaque && self.subject.example.is_empty());
        values.map(|value| Wish::DefinedBy(value.name.clone(), Opcode::Constant)).collect()
    }

    fn around_example(&mut self, gap: &str) -> ControlFlow<()> {
        let Subject { example, paper, picked, .. } = self.subject;
        let mut variants = variants(example, self.bench, paper);
        variants.retain(|(typing, _)| picked.is_empty() || picked.contains(&typing.main()));
        variants.sort_by_key(|(typing, _)| typing.main().bits());
        self.survey.planned += variants.len();
        let mut stamina = Stamina::default();
        for (typing, specimen) in variants {
            let width = typing.main().element_bits();
            let found = explore(self.bench, &specimen, width, &mut stamina, Some(gap));
            let (finding, specimen) = (found.finding, Some(Rc::new(specimen)));
            self.record(Trial { typing, finding, specimen, sketch: None }, found.microseconds)?;
        }
        ControlFlow::Continue(())
    }

    fn record(&mut self, trial: Trial, microseconds: u64) -> ControlFlow<()> {
        let is_news = trial.finding.is_wrong() && !self.survey.has(Standing::Wrong);
        if trial.finding.is_wrong() && !trial.typing.is_mixed {
            self.wrong_types.push(trial.typing.main());
        }
        self.survey.trials.push(trial);
        self.microseconds += microseconds;
        if !is_news && self.microseconds < self.reported_at + BETWEEN_REPORTS {
            return ControlFlow::Continue(());
        }
        self.reported_at = self.microseconds;
        (self.watcher)(&self.survey)
    }
}
