//! What the opcode table says about an opcode.

use bitflags::bitflags;

use super::{Flags, Opcode};
use crate::config::Release;

pub struct OpcodeInfo {
    pub name: &'static str,
    pub results: &'static [Slot],
    pub operands: &'static [Slot],
    /// Results then operands.
    pub slots: &'static [Slot],
    /// The flags that mean something on this opcode.
    pub flags: Flags,
    pub summary: &'static str,
}

/// What one position among an opcode's results or operands holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Slot {
    T0,
    T1,
    T2,
    Imm,
    Int,
    Float,
    Pred,
    Block,
    Mask,
    Other,
    /// Any number of further ones.
    Rest,
}

bitflags! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
    pub struct Traits: u32 {
        const COMMUTES = 1;
        const LOADS = 1 << 1;
        const STORES = 1 << 2;
        /// Does something besides computing its results and using memory.
        const EFFECT = 1 << 3;
        const TERMINATOR = 1 << 4;
        /// Control never falls through it.
        const BARRIER = 1 << 5;
        const CONVERGENT = 1 << 6;
        /// Reads the floating-point environment, and may raise an exception.
        const STRICT = 1 << 7;
        /// A copy that also states a fact about the value.
        const HINT = 1 << 8;
        /// Ours: no release of LLVM has it.
        const PROPOSAL = 1 << 9;
        const AARCH64 = 1 << 10;
        const CALL = 1 << 11;
        /// Debug information, whose uses keep nothing alive.
        const DEBUG = 1 << 12;
        const PHI = 1 << 13;
        /// Leaves the function. With `CALL`, it is a tail call.
        const RETURN = 1 << 14;
        /// A target instruction that may raise a floating-point exception.
        const RAISES = 1 << 15;
        const SINCE_23 = 1 << 16;
        /// So far only LLVM's main branch has it.
        const UNRELEASED = 1 << 17;
    }
}

macro_rules! opcodes {
    ($($variant:ident $name:literal [$($result:ident)* = $($operand:ident)*]
       $($trait:ident)* $(($flags:ident))? $summary:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[derive(serde::Serialize, serde::Deserialize)]
        pub enum Opcode {
            $(#[doc = $summary] $variant,)*
        }

        impl Opcode {
            pub const ALL: &[Opcode] = &[$(Opcode::$variant),*];

            pub fn info(self) -> &'static OpcodeInfo {
                &TABLE[self as usize]
            }

            pub fn traits(self) -> Traits {
                TRAITS[self as usize]
            }

            pub(super) fn with_own_name(name: &str) -> Option<Self> {
                match name {
                    $($name => Some(Self::$variant),)*
                    _ => None,
                }
            }
        }

        static TABLE: [OpcodeInfo; Opcode::ALL.len()] = [$(OpcodeInfo {
            name: $name,
            results: &[$(Slot::$result),*],
            operands: &[$(Slot::$operand),*],
            slots: &[$(Slot::$result,)* $(Slot::$operand),*],
            flags: Flags::empty()$(.union(Flags::$flags))?,
            summary: $summary,
        }),*];

        /// Apart from the rest, since every pass asks for them all the time.
        static TRAITS: [Traits; Opcode::ALL.len()] =
            [$(Traits::empty()$(.union(Traits::$trait))*),*];
    };
}
pub(super) use opcodes;

/// Names from LLVM releases other than 22.
const ALIASES: [(&str, Opcode); 3] = [
    ("G_CTLZ_ZERO_POISON", Opcode::CtlzZeroUndef),
    ("G_CTTZ_ZERO_POISON", Opcode::CttzZeroUndef),
    ("G_GEP", Opcode::PtrAdd),
];

impl Opcode {
    pub fn named(name: &str) -> Option<Self> {
        let aliased = || ALIASES.iter().find(|alias| alias.0 == name).map(|alias| alias.1);
        Self::with_own_name(name).filter(|&it| it != Self::Target).or_else(aliased)
    }

    pub fn name(self) -> &'static str {
        self.info().name
    }

    pub fn name_in(self, release: Release) -> &'static str {
        match self {
            Self::CtlzZeroUndef if release.counts_of_zero_are_poison() => "G_CTLZ_ZERO_POISON",
            Self::CttzZeroUndef if release.counts_of_zero_are_poison() => "G_CTTZ_ZERO_POISON",
            _ => self.name(),
        }
    }

    /// Whether that release's llc knows it.
    pub fn is_in(self, release: Release) -> bool {
        !self.has(Traits::PROPOSAL | Traits::UNRELEASED)
            && (release >= Release::Llvm23 || !self.has(Traits::SINCE_23))
    }

    /// Whether it has any of `traits`.
    pub fn has(self, traits: Traits) -> bool {
        self.traits().intersects(traits)
    }

    /// Whether it is one of the target-independent opcodes that the legalizer answers for.
    pub fn is_generic(self) -> bool {
        !matches!(self, Self::Copy | Self::Target) && !self.has(Traits::HINT | Traits::AARCH64)
    }

    /// The one test for "has no particular value". Poison refines to undef, so whatever is right
    /// for undef is right for both.
    pub fn is_undef_or_poison(self) -> bool {
        matches!(self, Self::ImplicitDef | Self::Poison)
    }

    /// Whether an instruction with opcode `actual` will do where a rule asks for this one.
    /// Poison will do for undef.
    pub fn admits(self, actual: Opcode) -> bool {
        self == actual || (self == Opcode::ImplicitDef && actual.is_undef_or_poison())
    }

    pub fn is_extend(self) -> bool {
        matches!(self, Self::Anyext | Self::Sext | Self::Zext)
    }

    pub fn is_load(self) -> bool {
        matches!(self, Self::Load | Self::Sextload | Self::Zextload)
    }

    /// Whether it joins its operands side by side.
    pub fn is_merge_like(self) -> bool {
        matches!(self, Self::MergeValues | Self::BuildVector | Self::ConcatVectors)
    }

    pub fn is_reduction(self) -> bool {
        (Self::VecreduceSeqFadd..=Self::VecreduceUmin).contains(&self)
    }

    /// The indices of the types that it takes for floats.
    pub fn float_types(self) -> &'static [usize] {
        use Opcode::*;
        match self {
            Select | Phi => &[],
            Fcmp | StrictFcmp | StrictFcmps | IsFpclass | Fptosi | Fptoui | FptosiSat
            | FptouiSat | StrictFptosi | StrictFptoui | Lround | Llround | IntrinsicLrint
            | IntrinsicLlrint => &[1],
            Fpext | Fptrunc | StrictFpext | StrictFptrunc | IntrinsicFptruncRound | Fcopysign => {
                &[0, 1]
            }
            Sitofp | Uitofp | Fpextload | Fptruncstore => &[0],
            _ if (AtomicrmwFadd..=AtomicrmwFminimumnum).contains(&self) => &[0],
            _ if !self.info().flags.contains(Flags::FAST_MATH) => &[],
            _ if self.is_reduction() => &[0, 1, 2],
            _ => &[0],
        }
    }

    pub fn is_variadic(self) -> bool {
        let info = self.info();
        matches!((info.results, info.operands), ([.., Slot::Rest], _) | (_, [.., Slot::Rest]))
    }

    /// Results then operands. Positions are right only up to the first [`Slot::Rest`].
    pub fn slots(self) -> impl Iterator<Item = Slot> {
        self.info().slots.iter().copied()
    }
}

impl Slot {
    pub fn type_index(self) -> Option<usize> {
        matches!(self, Self::T0 | Self::T1 | Self::T2).then_some(self as usize)
    }
}

impl std::fmt::Display for Opcode {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name())
    }
}
