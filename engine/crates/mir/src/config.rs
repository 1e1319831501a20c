//! The settings that passes consult: what is being compiled for, and which proposals are on.

use bitflags::bitflags;
use serde::{Deserialize, Serialize};

use crate::mir::{Attributes, Flags, Opcode};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Config {
    pub target: Target,
    pub rule_flags: RuleFlags,
    pub cse_flags: CseFlags,
    pub padding: Filler,
    pub ir_poison: Filler,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Target {
    pub os: Os,
    /// The triple implies a release, as `ios14` does. Otherwise LLVM assumes one too old for `exp10`.
    pub has_os_version: bool,
    pub big_endian: bool,
    /// Pointers are 32 bits in memory, as on `arm64_32`.
    pub ilp32: bool,
    pub features: Features,
    pub opt_level: OptLevel,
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

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq)]
    pub struct Features: u16 {
        const FP = 1;
        const NEON = 1 << 1;
        const FULLFP16 = 1 << 2;
        const CSSC = 1 << 3;
        const LSE = 1 << 4;
        const LSE2 = 1 << 5;
        const STRICT_ALIGN = 1 << 6;
        const DOTPROD = 1 << 7;
        const MOPS = 1 << 8;
        const SVE = 1 << 9;
        const OUTLINE_ATOMICS = 1 << 10;
        const RCPC3 = 1 << 11;
        const SLOW_MISALIGNED_128STORE = 1 << 12;
        const TAGGED_GLOBALS = 1 << 13;
    }
}

impl Default for Features {
    fn default() -> Self {
        Self::FP | Self::NEON
    }
}

impl Features {
    /// Applies a list such as `+lse,-neon`. Features that no pass consults are ignored.
    pub fn adjusted(mut self, list: &str) -> Self {
        for item in list.split(',').map(str::trim) {
            let name = item.trim_start_matches(['+', '-']);
            let own = match name {
                "fp-armv8" => Some(Self::FP),
                _ => Self::from_name(&name.to_uppercase().replace('-', "_")),
            };
            let own = own.unwrap_or(Self::empty());
            if item.starts_with('-') {
                self -= if own == Self::FP { own | Self::NEON | Self::FULLFP16 } else { own };
            } else {
                self |= own | Self::implied_by(name);
            }
        }
        self
    }

    fn implied_by(name: &str) -> Self {
        if name.starts_with("sve") {
            return Self::SVE | Self::FULLFP16;
        }
        if name == "fp16fml" || name.starts_with("sme") {
            return Self::FULLFP16;
        }
        // Armv9.N includes Armv8.(N + 5).
        let minor = match name.as_bytes() {
            [b'v', b'8', b'.', minor, b'a'] => minor.wrapping_sub(b'0'),
            [b'v', b'9', b'.', minor, b'a'] => minor.wrapping_sub(b'0').saturating_add(5),
            b"v9a" => 5,
            _ => 0,
        };
        let since =
            [(1, Self::LSE), (4, Self::LSE2 | Self::DOTPROD), (8, Self::MOPS), (9, Self::CSSC)];
        since.into_iter().filter(|&(first, _)| minor >= first).map(|(_, added)| added).collect()
    }
}

impl Target {
    pub fn has(&self, features: Features) -> bool {
        self.features.contains(features)
    }

    /// The target as one function sees it. `-mattr` overrides the function's own features.
    pub fn for_function(mut self, attributes: &Attributes, mattr: &str) -> Self {
        let own = attributes.get("target-features").unwrap_or_default();
        self.features = self.features.adjusted(own).adjusted(mattr);
        self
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
        /// The root's flags, as in LLVM 22.
        #[default] Inherit "inherit",
        /// Nothing.
        Explicit "explicit",
        /// The root's flags, less those that make poison.
        DropPoison "drop-poison",
    }

    /// What CSE does with instructions that are equal but for their flags.
    CseFlags {
        /// They stay apart, as in LLVM 22.
        #[default] Separate "separate",
        /// They merge, keeping the flags common to all.
        Intersect "intersect",
        /// They merge, keeping every flag. This is wrong, and is kept for teaching.
        Union "union",
    }

    /// What stands for a value that does not matter.
    Filler {
        /// `G_IMPLICIT_DEF`, as in LLVM 22.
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
