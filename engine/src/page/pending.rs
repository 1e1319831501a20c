//! Questions whose part of the engine is not written yet.

use super::*;

fn unknown() -> Judgement {
    Judgement {
        verdict: Verdict::Unknown,
        explanation: "gisel does not implement checking.".into(),
        inputs: Vec::new(),
    }
}

impl Session {
    pub fn attempts(&mut self, _: Pick) -> Vec<Attempt> {
        Vec::new()
    }
    pub fn own_attempts(&mut self) -> Vec<Attempt> {
        Vec::new()
    }
    pub fn judge_rule(&mut self, _: Setup, _: String) -> Judgement {
        unknown()
    }
    pub fn reduce(&mut self, _: Setup, _: Goal) -> Result<String, String> {
        Err("gisel does not implement reduce.".into())
    }
    pub fn export(
        &mut self,
        _: Setup,
        _: Takeaway,
        _: usize,
        _: String,
    ) -> Result<Document, String> {
        Err("gisel does not implement export.".into())
    }
    pub fn reference(&mut self) -> Reference {
        Reference {
            explorable: crate::aarch64::explorer::opcodes()
                .iter()
                .map(|it| it.name().into())
                .collect(),
            ..Reference::default()
        }
    }
    pub fn rule_example(&mut self, _: String) -> Option<Setup> {
        None
    }
    pub fn switch_rules(&mut self, setup: Setup, _: Vec<String>, _: bool) -> Args {
        setup.args
    }
}
