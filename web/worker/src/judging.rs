//! The checker's verdicts, in the page's words.

use gisel_check::check::{self, Settings, StepChecker};

use super::{Judgement, Responder, Verdict};

impl Responder {
    pub fn judge(&mut self, steps: Vec<usize>) -> Vec<Judgement> {
        let mut judge = |step: usize| {
            let run = self.run.as_mut()?;
            let index = step.checked_sub(1).filter(|&index| index < run.trace.steps.len())?;
            let settings = Settings {
                undef_inputs: run.request.options.undef_inputs,
                target: run.config.subtarget,
            };
            Some(
                run.checker
                    .get_or_insert_with(|| StepChecker::new(&run.trace, settings))
                    .verdict(&run.trace, index),
            )
        };
        let missing = || check::Verdict::Unknown { reason: "the step did not happen again".into() };
        steps.into_iter().map(|step| judgement(judge(step).unwrap_or_else(missing))).collect()
    }
}

fn judgement(verdict: check::Verdict) -> Judgement {
    let explanation =
        verdict.detail().map_or("It holds for every input.".into(), |detail| as_sentence(&detail));
    let (verdict, replay) = match verdict {
        check::Verdict::Proved => (Verdict::Proved, Vec::new()),
        check::Verdict::Tested { .. } => (Verdict::Tested, Vec::new()),
        check::Verdict::Counterexample(found) => (Verdict::Counterexample, found.replay),
        check::Verdict::Unknown { .. } => (Verdict::Unknown, Vec::new()),
    };
    Judgement {
        verdict,
        explanation,
        inputs: replay.into_iter().map(|it| (it.name, it.value)).collect(),
    }
}

pub fn as_sentence(phrase: &str) -> String {
    let (first, rest) = phrase.split_at(phrase.ceil_char_boundary(1));
    format!("{}{}.", first.to_ascii_uppercase(), rest.trim_end_matches('.'))
}
