//! The settings that passes consult: what is being compiled for, and which proposals are on.

use serde::{Deserialize, Serialize};

pub use crate::aarch64::processors::{Feature, Features, processor_names, switches};
use crate::mir::{Flags, Opcode};
pub use crate::release::Release;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Config {
    pub release: Release,
    pub subtarget: Subtarget,
    pub rule_flags: RuleFlags,
    pub cse_flags: CseFlags,
    pub padding: Filler,
    pub ir_poison: Filler,
}

/// The system, the processor and the options that one function is compiled for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Subtarget {
    pub os: Os,
    /// The triple implies a release, as `ios14` does. Otherwise LLVM assumes one too old for `exp10`.
    pub has_os_version: bool,
    /// Windows with the GNU tools, whose linker may import a variable unasked.
    pub is_mingw: bool,
    /// Where the stack's guard is from the thread pointer, on a system that keeps it there.
    pub guard_offset: Option<i8>,
    /// Windows, in the form that mixes with x86-64 code.
    pub is_arm64ec: bool,
    pub big_endian: bool,
    /// Pointers are 32 bits in memory, as on `arm64_32`.
    pub ilp32: bool,
    pub features: Features,
    pub opt_level: OptLevel,
    /// Whether passes know what constants cost. Under llc's `-run-pass` each costs one instruction.
    pub has_cost_model: bool,
    pub code_model: CodeModel,
    pub position_independent: bool,
    pub fp_contract: FpContract,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Os {
    /// A triple that names no system, such as plain `aarch64`.
    #[default]
    Unknown,
    Linux,
    Darwin,
    Windows,
}

impl Subtarget {
    pub fn has(&self, feature: Feature) -> bool {
        self.features.contains(feature)
    }
}

/// Defines an option's values, with the word for each on the command line and in JSON.
macro_rules! choices {
    ($($(#[$doc:meta])* $name:ident { $($(#[$meta:meta])* $variant:ident $word:literal,)* })*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
        #[non_exhaustive]
        pub enum $name {
            $($(#[$meta])* #[serde(rename = $word)] $variant,)*
        }

        impl Choice for $name {
            const VALUES: &[(Self, &str)] = &[$((Self::$variant, $word)),*];
        }
    )*};
}

/// An option that takes one of a few words.
pub trait Choice: Copy + PartialEq + 'static {
    const VALUES: &[(Self, &str)];

    fn word(self) -> &'static str {
        Self::VALUES.iter().find(|(value, _)| *value == self).map_or("", |(_, word)| word)
    }
}

choices! {
    /// What an instruction built by a pattern gets besides its `MIFlags`.
    RuleFlags {
        /// The root's flags, as in LLVM.
        #[default] Inherit "inherit",
        /// Nothing.
        Explicit "explicit",
        /// The root's flags, less those that make poison.
        DropPoison "drop-poison",
    }

    /// What CSE does with instructions that are equal but for their flags.
    CseFlags {
        /// They stay apart, as in LLVM.
        #[default] Separate "separate",
        /// They merge, keeping the flags common to all.
        Intersect "intersect",
        /// They merge, keeping every flag. This is wrong, and is kept for teaching.
        Union "union",
    }

    /// What stands for a value that does not matter.
    Filler {
        /// `G_IMPLICIT_DEF`, as in LLVM.
        #[default] Undef "undef",
        /// `G_POISON`.
        Poison "poison",
    }

    /// llc's `-O`.
    OptLevel { O0 "0", O1 "1", #[default] O2 "2", O3 "3", }

    /// llc's `-code-model`.
    CodeModel { Tiny "tiny", #[default] Small "small", Large "large", }

    /// llc's `-fp-contract`: whether a multiplication and an addition may be fused.
    FpContract { Fast "fast", #[default] On "on", Off "off", }
}

impl RuleFlags {
    /// Which of a root's flags go to what a pattern builds in its place.
    #[doc(hidden)]
    pub fn inherited(self, root: Flags) -> Flags {
        match self {
            Self::Inherit => root,
            Self::DropPoison => root - Flags::MAKES_POISON,
            Self::Explicit => Flags::NONE,
        }
    }
}

impl Filler {
    #[doc(hidden)]
    pub fn opcode(self) -> Opcode {
        match self {
            Self::Undef => Opcode::ImplicitDef,
            Self::Poison => Opcode::Poison,
        }
    }
}
