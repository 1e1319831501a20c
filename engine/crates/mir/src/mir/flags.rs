//! Instruction flags, with their names in MIR and in TableGen.

use std::fmt;

macro_rules! flags {
    ($($flag:ident = $bit:literal $mir:literal $tablegen:literal;)*) => {
        bitflags::bitflags! {
            #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
            #[derive(serde::Serialize, serde::Deserialize)]
            pub struct Flags: u32 {
                $(const $flag = 1 << $bit;)*
            }
        }

        impl Flags {
            /// Each flag with its MIR and TableGen names, in the order that MIR prints them.
            pub const NAMES: &[(Flags, &str, &str)] = &[$((Flags::$flag, $mir, $tablegen)),*];
        }
    };
}

flags! {
    FRAME_SETUP = 0 "frame-setup" "FrameSetup";
    FRAME_DESTROY = 1 "frame-destroy" "FrameDestroy";
    NNAN = 2 "nnan" "FmNoNans";
    NINF = 3 "ninf" "FmNoInfs";
    NSZ = 4 "nsz" "FmNsz";
    ARCP = 5 "arcp" "FmArcp";
    CONTRACT = 6 "contract" "FmContract";
    AFN = 7 "afn" "FmAfn";
    REASSOC = 8 "reassoc" "FmReassoc";
    NUW = 9 "nuw" "NoUWrap";
    NSW = 10 "nsw" "NoSWrap";
    EXACT = 11 "exact" "IsExact";
    NOFPEXCEPT = 12 "nofpexcept" "NoFPExcept";
    NOMERGE = 13 "nomerge" "NoMerge";
    UNPREDICTABLE = 14 "unpredictable" "Unpredictable";
    NOCONVERGENT = 15 "noconvergent" "NoConvergent";
    NNEG = 16 "nneg" "NonNeg";
    DISJOINT = 17 "disjoint" "Disjoint";
    NUSW = 18 "nusw" "NoUSWrap";
    SAMESIGN = 19 "samesign" "SameSign";
    INBOUNDS = 20 "inbounds" "InBounds";
    LR_SPLIT = 21 "lr-split" "LRSplit";
}

impl Flags {
    pub const NONE: Self = Self::empty();
    pub const WRAP: Self = Self::NUW.union(Self::NSW);
    pub const POINTER: Self = Self::NUW.union(Self::NUSW).union(Self::INBOUNDS);
    pub const FAST_MATH: Self = Self::NNAN
        .union(Self::NINF)
        .union(Self::NSZ)
        .union(Self::ARCP)
        .union(Self::CONTRACT)
        .union(Self::AFN)
        .union(Self::REASSOC);
    pub const STRICT_MATH: Self = Self::FAST_MATH.union(Self::NOFPEXCEPT);
    /// The promises that give poison when they are broken.
    pub const MAKES_POISON: Self = Self::WRAP
        .union(Self::POINTER)
        .union(Self::EXACT)
        .union(Self::DISJOINT)
        .union(Self::NNEG)
        .union(Self::SAMESIGN)
        .union(Self::NNAN)
        .union(Self::NINF);

    pub fn from_mir_name(name: &str) -> Option<Self> {
        Self::NAMES.iter().find(|entry| entry.1 == name).map(|entry| entry.0)
    }

    pub fn mir_names(self) -> impl Iterator<Item = &'static str> {
        Self::NAMES.iter().filter(move |entry| self.contains(entry.0)).map(|entry| entry.1)
    }
}

/// The MIR names, separated by spaces.
impl fmt::Display for Flags {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.mir_names().collect::<Vec<_>>().join(" "))
    }
}
