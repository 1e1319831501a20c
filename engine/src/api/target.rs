//! From options and a module's triple to the settings that passes consult.

use gisel_aarch64::subtarget;
use gisel_mir::config::Config;
use gisel_mir::diag::{Diagnostic, Source};

use super::Options;

impl Options {
    /// The settings before a function's own attributes apply.
    pub(crate) fn config(&self, module_triple: Option<&str>) -> Result<Config, Diagnostic> {
        let triple = Some(&*self.triple).filter(|it| !it.is_empty()).or(module_triple);
        let triple = triple.filter(|it| !it.is_empty()).unwrap_or("aarch64");
        let Some(mut subtarget) = subtarget::of_triple(triple) else {
            let source = if self.triple.is_empty() { Source::Input } else { Source::Options };
            let message = format!("gisel does not implement the target {triple}, only AArch64");
            let help = "-mtriple=aarch64 overrides the module's triple";
            return Err(Diagnostic::error(message).about(source).with_help(help));
        };
        subtarget::adjust(&mut subtarget.features, &self.features);
        subtarget.opt_level = self.opt_level;
        subtarget.code_model = self.code_model;
        subtarget.position_independent |= self.position_independent;
        subtarget.fp_contract = self.fp_contract;
        let Self { rule_flags, cse_flags, padding, ir_poison, .. } = *self;
        Ok(Config { release: self.llvm, subtarget, rule_flags, cse_flags, padding, ir_poison })
    }
}
