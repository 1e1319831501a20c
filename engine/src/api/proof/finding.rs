//! What came of trying a rule at one typing.

use gisel_check::check::Verdict;
use gisel_mir::diag::Diagnostic;

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    /// There is no such input on which it fires.
    Idle,
    Proved,
    Unreached,
    Tested,
    Unknown,
    Crashes,
    Wrong,
}

#[derive(Clone, Default)]
pub struct Finding {
    /// The weakest verdict, and an input that got it.
    pub weakest: Option<(Verdict, String)>,
    /// Why some inputs were left out.
    pub gap: Option<String>,
    /// A mistake that would stop llc, and an input on which it is made.
    pub crash: Option<(Diagnostic, String)>,
    /// How many times the rule fired.
    pub runs: u32,
}

impl Finding {
    pub fn add(&mut self, verdict: Verdict, input: impl FnOnce() -> String) {
        self.runs += 1;
        let is_weaker = |(old, _): &(Verdict, _)| standing_of(&verdict) > standing_of(old);
        if self.weakest.as_ref().is_none_or(is_weaker) {
            self.weakest = Some((verdict, input()));
        }
    }

    pub fn leave_out(&mut self, why: &str) {
        self.gap.get_or_insert_with(|| why.into());
    }

    pub fn standing(&self) -> Standing {
        let judged = self.weakest.as_ref().map_or(Standing::Idle, |(it, _)| standing_of(it));
        let gap = match (&self.gap, judged) {
            (None, _) => Standing::Idle,
            (_, Standing::Idle) => Standing::Unreached,
            _ => Standing::Tested,
        };
        judged.max(gap).max(if self.crash.is_some() { Standing::Crashes } else { Standing::Idle })
    }

    pub fn is_wrong(&self) -> bool {
        self.standing() == Standing::Wrong
    }

    pub fn is_complete(&self) -> bool {
        self.standing() <= Standing::Proved
    }

    /// Why it stands as it does, unless that goes without saying.
    pub fn reason(&self) -> String {
        let detail = self.weakest.as_ref().and_then(|(verdict, _)| verdict.detail());
        let reason = match self.standing() {
            Standing::Idle | Standing::Proved | Standing::Wrong => None,
            Standing::Unreached | Standing::Tested => self.gap.clone().or(Some(TOO_HARD.into())),
            Standing::Unknown => detail,
            Standing::Crashes => self.crash.as_ref().map(|(crash, _)| crash.message.clone()),
        };
        reason.unwrap_or_default()
    }
}

pub const TOO_HARD: &str = "the solver ran out of budget";

pub fn standing_of(verdict: &Verdict) -> Standing {
    match verdict {
        Verdict::Proved => Standing::Proved,
        Verdict::Tested { .. } => Standing::Tested,
        Verdict::Unknown { .. } => Standing::Unknown,
        Verdict::Counterexample(_) => Standing::Wrong,
    }
}

impl Standing {
    pub fn words(self) -> &'static str {
        match self {
            Self::Idle => "never fires",
            Self::Proved => "proved",
            Self::Unreached => "not reached",
            Self::Tested => "only tested",
            Self::Unknown => "not judged",
            Self::Crashes => "stops llc",
            Self::Wrong => "wrong",
        }
    }
}
