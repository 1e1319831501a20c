//! Questions whose part of the engine is not written yet.

use super::*;

impl Session {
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
}
