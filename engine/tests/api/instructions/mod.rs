//! The meaning of each machine instruction, against what qemu-aarch64 does with it.
//!
//! `tests/instructions.txt` has a checksum of what qemu gave. With `BLESS=1` it is recorded again,
//! from more runs that are compared one by one. That needs llc, clang and lld, and a
//! qemu that has CSSC, as 10.2 does.

mod model;
mod native;
mod operands;

use std::path::Path;

use gisel_mir::mir::TargetOpcode;
use model::Subject;
use operands::{Dice, State};

use crate::support::{difference, is_blessing};

/// How many runs of each instruction are on record, and how many are compared when recording.
const RECORDED_RUNS: usize = 12;
const COMPARED_RUNS: usize = 48;
/// How many choices of immediates those runs are shared among.
const VARIANTS: usize = 6;

/// An instruction with some choices of its immediates.
pub struct Trial {
    opcode: TargetOpcode,
    variants: Vec<Subject>,
    /// Which variant is run, and on what.
    runs: Vec<(usize, State)>,
}

impl Trial {
    /// `None` for an instruction that has no meaning, or that only branches or names an address.
    fn new(opcode: TargetOpcode, runs: usize) -> Option<Self> {
        let mut dice = Dice::seeded(opcode.name());
        let first = Subject::draw(opcode, &mut dice)?;
        let more = if first.immediates.is_empty() { 0 } else { VARIANTS - 1 };
        let mut variants = vec![first];
        variants.extend((0..more).filter_map(|_| Subject::draw(opcode, &mut dice)));
        let turns = (0..variants.len()).cycle().take(runs);
        let runs = turns.map(|turn| (turn, State::draw(&variants[turn], &mut dice))).collect();
        Some(Self { opcode, variants, runs })
    }

    fn modelled(&self) -> Vec<State> {
        self.runs.iter().map(|(turn, state)| self.variants[*turn].run(state).unwrap()).collect()
    }

    fn line(&self, outcomes: &[State]) -> String {
        let add = |sum, state: &State| miniz_oxide::mz_adler32_oxide(sum, &state.0);
        format!("{} {:08x}\n", self.opcode.name(), outcomes[..RECORDED_RUNS].iter().fold(1, add))
    }

    fn disagreement(&self, native: &[State]) -> Option<String> {
        let modelled = self.modelled();
        let index = (0..self.runs.len()).find(|&index| modelled[index] != native[index])?;
        let (turn, before) = &self.runs[index];
        Some(format!(
            "{}\n  given {before}\n  qemu  {}\n  gisel {}",
            self.variants[*turn].text, native[index], modelled[index]
        ))
    }
}

#[test]
fn each_instruction_does_what_it_does_under_qemu() {
    let record = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/instructions.txt");
    let trials = |runs| TargetOpcode::all().filter_map(move |opcode| Trial::new(opcode, runs));
    if is_blessing() {
        let trials: Vec<_> = trials(COMPARED_RUNS).collect();
        let (mut lines, mut wrong) = (String::new(), Vec::new());
        for batch in trials.chunks(200) {
            for (trial, outcomes) in batch.iter().zip(native::run(batch)) {
                lines += &trial.line(&outcomes);
                wrong.extend(trial.disagreement(&outcomes));
            }
        }
        std::fs::write(&record, lines).unwrap();
        assert!(wrong.is_empty(), "{} instructions differ:\n{}", wrong.len(), wrong.join("\n"));
    }
    let lines: String = trials(RECORDED_RUNS).map(|trial| trial.line(&trial.modelled())).collect();
    assert_eq!(difference(&record, &lines), None);
}
