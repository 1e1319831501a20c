//! The checker's verdicts on the steps of one run, as far as they have come.

use std::sync::Arc;

use gisel_messages::{Judgement, Timeline, Verdict};

#[derive(Default)]
pub struct Verdicts {
    timeline: Arc<Timeline>,
    judgements: Vec<Option<Judgement>>,
    /// Whether the checker stopped before it had judged some step.
    has_gaps: bool,
}

/// Every step of a run is in one of these counts.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Tally {
    pub wrong: usize,
    pub proved: usize,
    pub tested: usize,
    pub unknown: usize,
    /// The translator's steps, and the one at which a pass stopped.
    pub unjudged: usize,
    pub awaited: usize,
}

impl Verdicts {
    pub fn new(timeline: Arc<Timeline>) -> Self {
        Self { judgements: vec![None; timeline.steps.len()], timeline, has_gaps: false }
    }

    pub fn of(&self, step: usize) -> Option<&Judgement> {
        self.judgements.get(step.checked_sub(1)?)?.as_ref()
    }

    pub fn is_wrong(&self, step: usize) -> bool {
        self.of(step).is_some_and(|it| it.verdict == Verdict::Counterexample)
    }

    /// The steps that have yet to be judged, starting from the one on show.
    pub fn awaited(&self, on_show: usize) -> impl Iterator<Item = usize> {
        self.around(on_show).filter(|&step| self.is_judged(step) && self.of(step).is_none())
    }

    pub fn next_wrong(&self, on_show: usize) -> Option<usize> {
        self.around(on_show + 1).find(|&step| self.is_wrong(step))
    }

    pub fn record(&mut self, steps: &[usize], judgements: Vec<Judgement>) {
        for (step, judgement) in steps.iter().zip(judgements) {
            self.judgements[step - 1] = Some(judgement);
        }
    }

    /// The checker stopped on these steps.
    pub fn give_up(&mut self, steps: &[usize], reason: &str) {
        self.has_gaps = true;
        self.record(steps, vec![Judgement::of_stopped_checker(reason); steps.len()]);
    }

    /// Whether the checker has had its say on every step that it judges.
    pub fn is_complete(&self) -> bool {
        !self.has_gaps && self.awaited(1).next().is_none()
    }

    pub fn tally(&self) -> Tally {
        let mut tally = Tally::default();
        for step in 1..=self.judgements.len() {
            *match self.of(step).map(|it| it.verdict) {
                Some(Verdict::Counterexample) => &mut tally.wrong,
                Some(Verdict::Proved) => &mut tally.proved,
                Some(Verdict::Tested) => &mut tally.tested,
                Some(Verdict::Unknown) => &mut tally.unknown,
                None if self.is_judged(step) => &mut tally.awaited,
                None => &mut tally.unjudged,
            } += 1;
        }
        tally
    }

    fn is_judged(&self, step: usize) -> bool {
        self.timeline.row(step).is_some_and(|row| row.role.is_judged())
    }

    fn around(&self, first: usize) -> impl Iterator<Item = usize> + use<> {
        (first.max(1)..=self.judgements.len()).chain(1..first)
    }
}

impl Tally {
    /// All but the wrong steps, which get a button of their own.
    pub fn sentence(self) -> String {
        let counts = [
            (self.proved, "proved"),
            (self.tested, "tested"),
            (self.unknown, "unknown"),
            (self.unjudged, "not judged"),
            (self.awaited, "to check"),
        ];
        let counts = counts.iter().filter(|(count, _)| *count > 0);
        counts.map(|(count, word)| format!("{count} {word}")).collect::<Vec<_>>().join(" · ")
    }
}

#[cfg(test)]
mod tests {
    use gisel_messages::{Role, StepRow};

    use super::*;

    #[test]
    fn the_tally_counts_the_steps_that_get_no_verdict() {
        let roles = [Role::Translation, Role::Translation, Role::Rule, Role::Rule, Role::Failure];
        let steps = roles.map(|role| StepRow { name: String::new(), role, parent: None });
        let mut verdicts =
            Verdicts::new(Arc::new(Timeline { steps: steps.into(), ..<_>::default() }));
        assert_eq!(Vec::from_iter(verdicts.awaited(4)), [4, 3]);
        let proved = Judgement { verdict: Verdict::Proved, explanation: "".into(), inputs: vec![] };
        verdicts.record(&[3], vec![proved]);
        assert_eq!(verdicts.tally().sentence(), "1 proved · 3 not judged · 1 to check");
        verdicts.give_up(&[4], "it crashed");
        assert_eq!(verdicts.tally().sentence(), "1 proved · 1 unknown · 3 not judged");
        assert!(!verdicts.is_complete());
    }
}
