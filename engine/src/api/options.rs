//! Everything besides the text that decides what a run does.

use gisel_aarch64::pipeline::{self, Pass};
use gisel_mir::config::{CodeModel, CseFlags, Filler, FpContract, OptLevel, Release, RuleFlags};
use gisel_mir::text::Style;
use serde::{Deserialize, Serialize};

/// The defaults are what `llc-22 -global-isel` does. [`Options::from_args`] reads llc's flags.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// The release of LLVM to behave as.
    pub llvm: Release,
    /// Empty for the triple of the input's module, or plain `aarch64` if it has none.
    pub triple: String,
    /// As for `-mcpu`, or empty. A function's own `"target-cpu"` overrides it.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub cpu: String,
    /// As for `-mattr`: `+fullfp16,-lse`.
    pub features: String,
    pub opt_level: OptLevel,
    pub code_model: CodeModel,
    pub position_independent: bool,
    pub fp_contract: FpContract,
    /// Translates IR without first lowering it, as `-start-before=irtranslator` does.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub skip_ir_passes: bool,
    /// Which of a log's [`dumps`](crate::dumps) to read, by its number. Other input ignores it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub dump: Option<usize>,
    /// LLVM IR is translated before these run.
    pub passes: Vec<Pass>,
    /// Whether they run as parts of llc's pipeline. Under its `-run-pass` they have no cost model.
    pub whole_pipeline: bool,
    /// Whether a function that a pass fails on is marked and the rest go on.
    pub keep_going: bool,
    /// Later ones override earlier ones.
    pub rule_switches: Vec<RuleSwitch>,
    pub rule_flags: RuleFlags,
    pub cse_flags: CseFlags,
    pub padding: Filler,
    pub ir_poison: Filler,
    /// Whether the verifier also runs after each pass.
    pub verify: bool,
    /// Whether the checker lets a function's inputs be undef.
    pub undef_inputs: bool,
    pub simplify_mir: bool,
    /// Prints `G_POISON` as `G_IMPLICIT_DEF`.
    pub for_llc: bool,
}

/// Turns rules of one combiner on or off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct RuleSwitch {
    pub pass: Pass,
    /// A rule's name or number, a group, a range such as `3-9`, or `*`.
    pub rule: String,
    pub enabled: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            llvm: Release::default(),
            triple: String::new(),
            cpu: String::new(),
            features: String::new(),
            opt_level: OptLevel::default(),
            code_model: CodeModel::default(),
            position_independent: false,
            fp_contract: FpContract::default(),
            passes: pipeline::at(OptLevel::default()),
            whole_pipeline: false,
            skip_ir_passes: false,
            dump: None,
            keep_going: false,
            rule_switches: Vec::new(),
            rule_flags: RuleFlags::default(),
            cse_flags: CseFlags::default(),
            padding: Filler::default(),
            ir_poison: Filler::default(),
            verify: false,
            undef_inputs: false,
            simplify_mir: false,
            for_llc: false,
        }
    }
}

impl Options {
    /// Puts `features` before those that it has, which then override them.
    pub(super) fn add_features(&mut self, features: &str) {
        self.features = format!("{features},{}", self.features).trim_matches(',').into();
    }

    /// Turns on all that has been proposed for LLVM, as `--proposals` does.
    pub fn use_proposals(&mut self) {
        (self.rule_flags, self.cse_flags) = (RuleFlags::Explicit, CseFlags::Intersect);
        (self.padding, self.ir_poison) = (Filler::Poison, Filler::Poison);
    }

    /// Asks for all that llc runs at this `opt_level`, as `--whole-pipeline` does.
    pub fn use_whole_pipeline(&mut self) {
        (self.passes, self.whole_pipeline) = (pipeline::whole(self.opt_level), true);
    }

    pub(crate) fn style(&self) -> Style {
        Style {
            simplify: self.simplify_mir,
            for_llc: self.for_llc,
            is_readable_by_llc: self.for_llc,
        }
    }

    /// One combiner's switches as llc holds them: a rule to disable, or `!` and one to enable.
    pub(crate) fn switches_for(&self, pass: Pass) -> Vec<String> {
        let own = self.rule_switches.iter().filter(|switch| switch.pass == pass);
        own.map(|switch| format!("{}{}", if switch.enabled { "!" } else { "" }, switch.rule))
            .collect()
    }
}
