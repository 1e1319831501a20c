//! From options and a module's triple to the settings that passes consult.

use gisel_mir::config::{Config, Features, Os, Target};
use gisel_mir::diag::{Diagnostic, Source};

use super::Options;

impl Options {
    /// The settings before a function's own attributes apply.
    pub(crate) fn config(&self, module_triple: Option<&str>) -> Result<Config, Diagnostic> {
        let triple = Some(&*self.triple).filter(|it| !it.is_empty()).or(module_triple);
        let triple = triple.filter(|it| !it.is_empty()).unwrap_or("aarch64");
        let (architecture, system) = triple.split_once('-').unwrap_or((triple, ""));
        if !architecture.starts_with("aarch64") && !architecture.starts_with("arm64") {
            let source = if self.triple.is_empty() { Source::Input } else { Source::Options };
            let message = format!("gisel does not implement the target {triple}, only AArch64");
            let help = "-mtriple=aarch64 overrides the module's triple";
            return Err(Diagnostic::error(message).about(source).with_help(help));
        }
        let names = |words: &[&str]| words.iter().any(|word| system.contains(word));
        let os = match () {
            () if names(&["darwin", "ios", "macos", "tvos", "watchos", "xros"]) => Os::Darwin,
            () if names(&["windows", "win32", "mingw"]) => Os::Windows,
            () if names(&["linux"]) => Os::Linux,
            () => Os::Unknown,
        };
        // This architecture name implies a processor.
        let implied = if architecture == "arm64e" { "+v8.3a,+fullfp16" } else { "" };
        let target = Target {
            os,
            has_os_version: names(&["watchos", "xros"])
                || (!names(&["darwin"]) && system.contains(|it: char| it.is_ascii_digit())),
            big_endian: architecture.ends_with("_be") || architecture.ends_with("eb"),
            ilp32: architecture.ends_with("_32") || system.ends_with("ilp32"),
            features: Features::default().adjusted(implied).adjusted(&self.features),
            opt_level: self.opt_level,
            code_model: self.code_model,
            position_independent: self.position_independent
                || matches!(os, Os::Darwin | Os::Windows),
            fp_contract: self.fp_contract,
        };
        let Self { rule_flags, cse_flags, padding, ir_poison, .. } = *self;
        Ok(Config { target, rule_flags, cse_flags, padding, ir_poison })
    }
}
