//! From options and a module's triple to the settings that passes consult.

use std::collections::BTreeSet;

use gisel_aarch64::subtarget;
use gisel_mir::config::{CodeModel, Config, Feature, Features, processor_names, switches};
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::{Attributes, Module};

use super::Options;

const ASSUMED_TRIPLE: &str = "aarch64";

fn not_implemented(triple: &str) -> Diagnostic {
    Diagnostic::error(format!("gisel does not implement the target {triple}, only AArch64"))
        .with_help("-mtriple=aarch64 overrides the module's triple")
}

impl Options {
    /// The error for arguments that name another target, which matters more than any other in them.
    #[doc(hidden)]
    pub fn foreign_target<S: AsRef<str>>(args: &[S]) -> Option<Diagnostic> {
        let words: Vec<&str> = args.iter().flat_map(|arg| arg.as_ref().splitn(2, '=')).collect();
        let value_of = |flag| words.windows(2).rfind(|it| it[0].trim_start_matches('-') == flag);
        let triple = value_of("mtriple").or_else(|| value_of("march"))?[1];
        let is_foreign = !triple.is_empty() && subtarget::of_triple(triple).is_none();
        is_foreign.then(|| not_implemented(triple).about(Source::Options))
    }

    /// A note, if nothing names the target.
    pub(crate) fn assumed_target(&self, module_triple: Option<&str>) -> Option<Diagnostic> {
        let note = Diagnostic::note("the IR names no target, so AArch64 is assumed");
        let note = note.with_help("say which with 'target triple' or with -mtriple");
        self.named_triple(module_triple).is_none().then_some(note)
    }

    /// A note with the command that runs the passes on IR that gisel does not.
    pub(crate) fn skipped_passes(&self, module_triple: Option<&str>) -> Diagnostic {
        let mut target = self.clone();
        if self.named_triple(module_triple).is_none() {
            target.triple = ASSUMED_TRIPLE.into();
        }
        let is_of_target = |arg: &String| {
            ["-m", "-O", "-code-", "-relocation"].iter().any(|it| arg.starts_with(it))
        };
        let flags: String =
            target.to_args().into_iter().filter(is_of_target).map(|it| it + " ").collect();
        let command = format!("llc {flags}-global-isel -stop-before=irtranslator FILE -o -");
        Diagnostic::note("llc first runs passes on the IR that gisel does not, such as CodeGenPrepare, and they may change it")
            .with_help(format!("give gisel the output of '{command}', or skip them in both with -start-before=irtranslator"))
    }

    fn named_triple<'a>(&'a self, module_triple: Option<&'a str>) -> Option<&'a str> {
        [Some(&*self.triple), module_triple].into_iter().flatten().find(|it| !it.is_empty())
    }

    /// As in llc, a function's own processor overrides `-mcpu`, and `-mattr` overrides its features.
    pub(crate) fn features_of(&self, own: &Attributes, module_triple: Option<&str>) -> Features {
        let release = self.llvm;
        let by_triple = self.named_triple(module_triple).unwrap_or(ASSUMED_TRIPLE);
        let named = |name: &&str| !name.is_empty();
        let cpu = own.get("target-cpu").or(Some(&self.cpu)).filter(named);
        let cpu = cpu.unwrap_or(subtarget::default_processor(by_triple));
        let tuned_for = own.get("tune-cpu").filter(named).unwrap_or(cpu);
        let mut features = Features::of_processor(cpu, tuned_for, release);
        features.adjust(own.get("target-features").unwrap_or_default(), release);
        features.adjust(&self.features, release);
        features
    }

    /// A warning for each processor that LLVM does not know, and each such feature in `-mattr`.
    pub(crate) fn unknown_names(&self, module: &Module) -> Vec<Diagnostic> {
        let known = || processor_names(self.llvm);
        let own = module.globals.values().filter(|it| !it.is_declaration);
        let own = own.filter_map(|it| it.attributes.get("target-cpu"));
        let cpus: BTreeSet<&str> = own.chain([&*self.cpu]).filter(|it| !it.is_empty()).collect();
        let cpus = cpus.into_iter().filter(|&cpu| known().all(|it| it != cpu)).map(|cpu| {
            let message = format!("{cpu} is not an AArch64 processor, so it has no features");
            let source = if cpu == self.cpu { Source::Options } else { Source::Input };
            Diagnostic::warning(message).about(source).suggesting(cpu, known())
        });
        let features = switches(&self.features).map(|(name, _)| name);
        let features = features.filter(|name| Feature::named(&name.to_lowercase()).is_none());
        let features = features.map(|name| {
            let message = format!("{name} is not an AArch64 feature, and is ignored");
            Diagnostic::warning(message).about(Source::Options).suggesting(name, Feature::names())
        });
        cpus.chain(features).collect()
    }

    /// A warning, if the triple means more to llc than it does here.
    pub(crate) fn unimplemented_target(&self, module: &Module) -> Option<Diagnostic> {
        let triple = self.named_triple(module.triple.as_deref())?;
        let what = subtarget::unimplemented_in(triple)?;
        let source = if self.triple.is_empty() { Source::Input } else { Source::Options };
        let message = format!("gisel does not implement {what}, so llc may differ for {triple}");
        Some(Diagnostic::warning(message).about(source))
    }

    /// As in llc, a module's own code model holds unless the options name another.
    pub(crate) fn code_model_of(&self, module: &Module) -> CodeModel {
        match module.flags.get("Code Model") {
            _ if self.code_model != CodeModel::default() => self.code_model,
            Some(0) => CodeModel::Tiny,
            Some(4) => CodeModel::Large,
            _ => self.code_model,
        }
    }

    /// The settings before a function's own attributes apply.
    pub(crate) fn config(&self, module_triple: Option<&str>) -> Result<Config, Diagnostic> {
        let triple = self.named_triple(module_triple).unwrap_or(ASSUMED_TRIPLE);
        let Some(mut subtarget) = subtarget::of_triple(triple) else {
            let source = if self.triple.is_empty() { Source::Input } else { Source::Options };
            return Err(not_implemented(triple).about(source));
        };
        subtarget.features = self.features_of(&Attributes::default(), module_triple);
        subtarget.opt_level = self.opt_level;
        subtarget.has_cost_model = self.whole_pipeline;
        subtarget.code_model = self.code_model;
        subtarget.position_independent |= self.position_independent;
        subtarget.fp_contract = self.fp_contract;
        let Self { rule_flags, cse_flags, padding, ir_poison, .. } = *self;
        Ok(Config { release: self.llvm, subtarget, rule_flags, cse_flags, padding, ir_poison })
    }
}
