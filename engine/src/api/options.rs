//! Everything besides the text that decides what a run does.

use gisel_mir::config::{CodeModel, CseFlags, Filler, FpContract, OptLevel, RuleFlags};
use gisel_mir::text::Style;
use serde::{Deserialize, Serialize};

/// The defaults are what `llc-22 -global-isel` does. [`Options::from_args`] reads llc's flags.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Options {
    /// Empty for the triple of the input's module, or plain `aarch64` if it has none.
    pub triple: String,
    /// As for `-mattr`: `+fullfp16,-lse`.
    pub features: String,
    pub opt_level: OptLevel,
    pub code_model: CodeModel,
    pub position_independent: bool,
    pub fp_contract: FpContract,
    /// LLVM IR is translated before these run.
    pub passes: Vec<Pass>,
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

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Pass {
    #[serde(rename = "aarch64-O0-prelegalizer-combiner")]
    O0Prelegalizer,
    #[serde(rename = "aarch64-prelegalizer-combiner")]
    Prelegalizer,
    #[serde(rename = "legalizer")]
    Legalizer,
    #[serde(rename = "aarch64-postlegalizer-combiner")]
    Postlegalizer,
    /// Merges equal instructions within a block. LLVM has no such pass for generic MIR.
    #[serde(rename = "cse")]
    Cse,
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
            triple: String::new(),
            features: String::new(),
            opt_level: OptLevel::default(),
            code_model: CodeModel::default(),
            position_independent: false,
            fp_contract: FpContract::default(),
            passes: Pass::pipeline(OptLevel::default()).to_vec(),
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
    /// Turns on all that has been proposed for LLVM, as `--proposals` does.
    pub fn use_proposals(&mut self) {
        (self.rule_flags, self.cse_flags) = (RuleFlags::Explicit, CseFlags::Intersect);
        (self.padding, self.ir_poison) = (Filler::Poison, Filler::Poison);
    }

    pub(crate) fn style(&self) -> Style {
        Style {
            simplify: self.simplify_mir,
            for_llc: self.for_llc,
            types_all_results: self.for_llc,
        }
    }

    /// One combiner's switches as llc holds them: a rule to disable, or `!` and one to enable.
    pub(crate) fn switches_for(&self, pass: Pass) -> Vec<String> {
        let own = self.rule_switches.iter().filter(|switch| switch.pass == pass);
        own.map(|switch| format!("{}{}", if switch.enabled { "!" } else { "" }, switch.rule))
            .collect()
    }
}

impl Pass {
    pub(crate) const ALL: [Self; 5] =
        [Self::O0Prelegalizer, Self::Prelegalizer, Self::Legalizer, Self::Postlegalizer, Self::Cse];

    /// Its name for `-run-pass`.
    pub fn name(self) -> &'static str {
        match self {
            Self::O0Prelegalizer => "aarch64-O0-prelegalizer-combiner",
            Self::Prelegalizer => "aarch64-prelegalizer-combiner",
            Self::Legalizer => "legalizer",
            Self::Postlegalizer => "aarch64-postlegalizer-combiner",
            Self::Cse => "cse",
        }
    }

    /// How the flags that switch its rules begin. `None` unless it is a combiner.
    pub(crate) fn flag_prefix(self) -> Option<&'static str> {
        match self {
            Self::O0Prelegalizer => Some("aarch64o0prelegalizercombiner"),
            Self::Prelegalizer => Some("aarch64prelegalizercombiner"),
            Self::Postlegalizer => Some("aarch64postlegalizercombiner"),
            Self::Legalizer | Self::Cse => None,
        }
    }

    /// What runs when no pass is named.
    pub(crate) fn pipeline(level: OptLevel) -> &'static [Self] {
        match level {
            OptLevel::O0 => &[Self::O0Prelegalizer, Self::Legalizer],
            _ => &[Self::Prelegalizer, Self::Legalizer, Self::Postlegalizer],
        }
    }
}
