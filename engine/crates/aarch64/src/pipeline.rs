//! The one list of passes. The command, links, export, the JavaScript types and the page read it.

use gisel_mir::config::OptLevel;
use gisel_mir::edit::CseScope;
use gisel_passes::combine::{self, Combiner};
use gisel_passes::pass::Property::{Legalized, RegBankSelected, Selected};
use gisel_passes::pass::{Declaration, When};
use gisel_passes::{banks, cse, ir, legalize, localize, merge_stores};
use serde::{Deserialize, Serialize};

use crate::{combines, lowering, post_select};

/// Every pass. Those of llc's pipeline are in its order.
pub const PASSES: &[Pass] = &[
    Pass::O0Prelegalizer,
    Pass::Prelegalizer,
    Pass::Localizer,
    Pass::LoadStoreOpt,
    Pass::Legalizer,
    Pass::Postlegalizer,
    Pass::Lowering,
    Pass::RegBankSelect,
    Pass::InstructionSelect,
    Pass::PostSelect,
    Pass::Cse,
];

macro_rules! passes {
    ($($(#[$doc:meta])* $variant:ident $name:literal { $($fields:tt)* })*) => {
        /// A pass that a request can name.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum Pass {
            $($(#[$doc])* #[serde(rename = $name)] $variant,)*
        }

        pub const TYPESCRIPT: &str =
            concat!("export type Pass =", $("\n  | \"", $name, "\"",)* ";");

        static DECLARATIONS: [Declaration; PASSES.len()] =
            [$(Declaration { name: $name, $($fields)* }),*];
    };
}

/// The input decides whether it runs, so no request names it.
pub static TRANSLATOR: Declaration = Declaration {
    name: "irtranslator",
    title: "IR translator",
    label: "Translate",
    when: When::InputIsIr,
    is_default: true,
    requires: &[],
    sets: &[],
    cse: CseScope::Full,
    combiner: None,
    run: ir::run,
};

// A new one goes last, since some of serde's formats store a variant by its place.
passes! {
    O0Prelegalizer "aarch64-O0-prelegalizer-combiner" {
        title: "O0 combiner",
        label: "O0",
        when: When::NotOptimizing,
        is_default: true,
        requires: &[],
        sets: &[],
        cse: CseScope::Off,
        combiner: Some(&combines::O0_PRELEGALIZER),
        run: combine::run,
    }
    Prelegalizer "aarch64-prelegalizer-combiner" {
        title: "Prelegalizer combiner",
        label: "Combine",
        when: When::Optimizing,
        is_default: true,
        requires: &[],
        sets: &[],
        cse: CseScope::Full,
        combiner: Some(&combines::PRELEGALIZER),
        run: combine::run,
    }
    Legalizer "legalizer" {
        title: "Legalizer",
        label: "Legalize",
        when: When::Always,
        is_default: true,
        requires: &[],
        sets: &[Legalized],
        cse: CseScope::Full,
        combiner: None,
        run: legalize::run,
    }
    Postlegalizer "aarch64-postlegalizer-combiner" {
        title: "Postlegalizer combiner",
        label: "Post-combine",
        when: When::Optimizing,
        is_default: true,
        requires: &[Legalized],
        sets: &[],
        cse: CseScope::Full,
        combiner: Some(&combines::POSTLEGALIZER),
        run: combines::run_postlegalizer,
    }
    /// Merges equal instructions within a block. LLVM has no such pass for generic MIR.
    Cse "cse" {
        title: "CSE (a proposal)",
        label: "CSE",
        when: When::Proposed,
        is_default: false,
        requires: &[],
        sets: &[],
        cse: CseScope::Off,
        combiner: None,
        run: cse::run,
    }
    Localizer "localizer" {
        title: "Localizer",
        label: "Localize",
        when: When::Always,
        is_default: false,
        requires: &[],
        sets: &[],
        cse: CseScope::Off,
        combiner: None,
        run: localize::run,
    }
    LoadStoreOpt "loadstore-opt" {
        title: "Store merger",
        label: "Merge stores",
        when: When::Optimizing,
        is_default: false,
        requires: &[],
        sets: &[],
        cse: CseScope::Off,
        combiner: None,
        run: merge_stores::run,
    }
    Lowering "aarch64-postlegalizer-lowering" {
        title: "Postlegalizer lowering",
        label: "Lower",
        when: When::Always,
        is_default: false,
        requires: &[Legalized],
        sets: &[],
        cse: CseScope::Off,
        combiner: Some(&lowering::LOWERING),
        run: combine::run,
    }
    RegBankSelect "regbankselect" {
        title: "Register bank selector",
        label: "Banks",
        when: When::Always,
        is_default: false,
        requires: &[Legalized],
        sets: &[RegBankSelected],
        cse: CseScope::Off,
        combiner: None,
        run: banks::run,
    }
    PostSelect "aarch64-post-select-optimize" {
        title: "Post-select optimizer",
        label: "Tidy",
        when: When::Optimizing,
        is_default: false,
        requires: &[Legalized, RegBankSelected, Selected],
        sets: &[],
        cse: CseScope::Off,
        combiner: None,
        run: post_select::run,
    }
    InstructionSelect "instruction-select" {
        title: "Instruction selector",
        label: "Select",
        when: When::Always,
        is_default: false,
        requires: &[Legalized, RegBankSelected],
        sets: &[Selected],
        cse: CseScope::Off,
        combiner: None,
        run: gisel_passes::select::run,
    }
}

impl Pass {
    /// Its name for `-run-pass`.
    pub fn name(self) -> &'static str {
        declaration(self).name
    }
}

pub fn declaration(pass: Pass) -> &'static Declaration {
    &DECLARATIONS[pass as usize]
}

/// What runs when no pass is named.
pub fn at(level: OptLevel) -> Vec<Pass> {
    PASSES.iter().copied().filter(|&pass| declaration(pass).is_in_default_run(level)).collect()
}

/// What llc runs.
pub fn whole(level: OptLevel) -> Vec<Pass> {
    PASSES.iter().copied().filter(|&pass| declaration(pass).is_in_pipeline(level)).collect()
}

/// The passes that have rules, in the order in which their rules are listed.
pub fn combiners() -> Vec<(Pass, &'static Combiner)> {
    let with_rules = |&pass: &Pass| Some((pass, declaration(pass).combiner?));
    let mut combiners: Vec<_> = PASSES.iter().filter_map(with_rules).collect();
    combiners.sort_by_key(|(_, combiner)| combiner.rank);
    combiners
}
