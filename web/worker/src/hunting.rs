//! "Hunt with my rules": generated functions, with every step checked.

use gisel::Findings;
use gisel_aarch64::combines::known_rules;

use super::responder::{first_error, list_own_rules, sentence};
use super::sharing::request_of;
use super::{Fault, Haul, OwnRule, Progress, Responder, Setup};

impl Responder {
    /// Reports its progress as it goes. The setup's input is not read.
    pub fn hunt(&self, setup: Setup, seed: u64, count: u64) -> Result<Haul, String> {
        let request = request_of(&setup).map_err(sentence)?;
        let own = list_own_rules(&known_rules(&setup.rules, setup.args.release()), &setup);
        let report = |findings: &Findings| self.report(|| Progress::Hunt(haul(findings, &own)));
        let findings = gisel::hunt(&request, seed, count, report).map_err(first_error)?;
        Ok(haul(&findings, &own))
    }
}

fn haul(findings: &Findings, own: &[OwnRule]) -> Haul {
    let fault = |it: &gisel::Fault| Fault {
        step: it.step.clone(),
        cause: it.cause.clone(),
        count: it.count,
        is_of_own_rule: own.iter().any(|rule| rule.name == it.step),
        input: it.request.input.clone(),
    };
    let mut faults: Vec<_> = findings.faults.iter().map(fault).collect();
    faults.sort_by_key(|fault| !fault.is_of_own_rule);
    let Findings { functions, proved, tested, unjudged, .. } = *findings;
    Haul { functions, proved, tested, unjudged, faults }
}
