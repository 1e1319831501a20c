//! "Check this rule": its answer, and what is known on the way to it.

use gisel::{RuleProof, Strength, prove_rule};

use super::judging::as_sentence;
use super::responder::first_error;
use super::sharing::request_of;
use super::{Judgement, Progress, Responder, RuleCheck, Setup, Shared, Verdict, cases};

impl Responder {
    /// Reports its progress as it goes. `base` is the page's address, for the link in the report.
    pub fn judge_rule(&self, setup: Setup, rule: String, base: String) -> RuleCheck {
        let request = request_of(&setup).map_err(|error| vec![error]);
        let report = |so_far: &RuleProof| self.report(|| Progress::Proof(in_words(so_far)));
        let proof = match request.and_then(|request| prove_rule(&request, &rule, &[], report)) {
            Ok(proof) => proof,
            Err(found) => {
                return RuleCheck::without_table(judgement(Verdict::Unknown, &first_error(found)));
            }
        };
        let case = cases::in_which(&rule, &proof.request, setup);
        let settings = vec![("tab".into(), "rules".into())];
        let link = self.write_link(Shared { setup: case.clone(), step: 1, settings });
        RuleCheck {
            wrong_case: proof.counterexample.as_ref().map(|_| case),
            markdown: link.ok().map(|link| proof.markdown(&rule, &format!("{base}{link}"))),
            ..in_words(&proof)
        }
    }
}

fn in_words(proof: &RuleProof) -> RuleCheck {
    let verdict = match proof.strength {
        Strength::Proved => Verdict::Proved,
        Strength::Tested => Verdict::Tested,
        Strength::Counterexample => Verdict::Counterexample,
        _ => Verdict::Unknown,
    };
    // The page shows the first word by itself.
    let about = proof.headline.split_once(' ').map_or("", |(_, rest)| rest);
    let detail = proof.counterexample.as_ref().and_then(|case| case.verdict.detail());
    let row = |it: &gisel::ProofRow| [&it.heading, &it.text, &it.remark].map(String::clone);
    RuleCheck {
        rows: proof.rows.iter().map(row).collect(),
        mends: proof.mends.clone(),
        progress: proof.progress,
        ..RuleCheck::without_table(match detail {
            Some(detail) => judgement(verdict, &format!("{about}: {detail}")),
            None => judgement(verdict, about),
        })
    }
}

fn judgement(verdict: Verdict, phrase: &str) -> Judgement {
    Judgement { verdict, explanation: as_sentence(phrase), inputs: Vec::new() }
}
