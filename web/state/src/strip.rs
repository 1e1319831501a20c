//! The pipeline strip: each pass, whether it runs, and how it went.

use gisel_messages::{Args, PASSES, PassInfo, Role, Timeline, Verdict};

use crate::options;
use crate::verdicts::Verdicts;
use crate::words::counted;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Outcome {
    Off,
    /// The input is already past it.
    Skipped,
    /// An earlier pass stopped, or nothing has run.
    NotReached,
    /// `worst` is of the verdicts that have come so far.
    Ran {
        steps: usize,
        worst: Option<Verdict>,
        has_stopped: bool,
    },
}

/// The places in [`PASSES`] of those to show: llc's pipeline, and any other pass that is on.
pub fn stops(args: &Args, is_ir: bool) -> Vec<usize> {
    let (pipeline, planned) = (args.pipeline(), args.passes());
    let is_shown = |pass: &PassInfo| {
        pipeline.contains(&pass.name)
            || planned.contains(&pass.name)
            || (pass.is_translator() && is_ir)
            || (pass.name == options::CSE && options::has_preset(args, true))
    };
    (0..PASSES.len()).filter(|&at| is_shown(&PASSES[at])).collect()
}

impl Outcome {
    pub fn of(pass: &PassInfo, args: &Args, timeline: &Timeline, verdicts: &Verdicts) -> Self {
        if !pass.is_translator() && !args.passes().contains(&pass.name) {
            return Self::Off;
        }
        if timeline.skipped.iter().any(|name| name == pass.name) {
            return Self::Skipped;
        }
        let Some((_, steps)) = timeline.steps_by_pass().find(|(name, _)| *name == pass.name) else {
            return Self::NotReached;
        };
        let judged = steps.clone().filter_map(|step| Some(verdicts.of(step)?.verdict));
        let last = steps.clone().last().and_then(|step| timeline.row(step));
        Self::Ran {
            steps: steps.len(),
            worst: judged.max_by_key(|verdict| verdict.gravity()),
            has_stopped: last.is_some_and(|row| row.role == Role::Failure),
        }
    }

    pub fn is_on(self) -> bool {
        !matches!(self, Self::Off | Self::Skipped)
    }

    pub fn words(self) -> String {
        match self {
            Self::Off => "off".into(),
            Self::Skipped => "skipped, since the input is past it".into(),
            Self::NotReached => "not reached".into(),
            Self::Ran { steps, has_stopped: true, .. } => format!("stopped at its step {steps}"),
            Self::Ran { steps, worst: None, .. } => counted(steps, "step"),
            Self::Ran { steps, worst: Some(worst), .. } => {
                format!("{}, at worst {}", counted(steps, "step"), worst.word())
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use gisel_messages::{Judgement, StepRow};

    use super::*;

    #[test]
    fn each_pass_says_how_it_went() {
        let [combiner, localizer] = ["aarch64-prelegalizer-combiner", "localizer"];
        let roles = [Role::Rule, Role::Rule, Role::Rule, Role::Failure];
        let timeline = Arc::new(Timeline {
            passes: vec![(localizer.into(), 3), ("legalizer".into(), 1)],
            skipped: vec![combiner.into()],
            steps: roles.map(|role| StepRow { name: "".into(), role, parent: None }).into(),
            ..Timeline::default()
        });
        let mut verdicts = Verdicts::new(timeline.clone());
        let judged = [Verdict::Proved, Verdict::Counterexample, Verdict::Unknown]
            .map(|verdict| Judgement { verdict, explanation: "".into(), inputs: vec![] });
        verdicts.record(&[1, 2, 3], judged.into());
        for (name, words) in [
            ("cse", "off"),
            (combiner, "skipped, since the input is past it"),
            (localizer, "3 steps, at worst counterexample"),
            ("legalizer", "stopped at its step 1"),
            ("aarch64-postlegalizer-combiner", "not reached"),
        ] {
            let pass = PASSES.iter().find(|pass| pass.name == name).unwrap();
            assert_eq!(Outcome::of(pass, &Args::fresh(), &timeline, &verdicts).words(), words);
        }
    }
}
