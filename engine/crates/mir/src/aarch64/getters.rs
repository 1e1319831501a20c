//! How C++ asks an `AArch64Subtarget` for a feature.

use crate::config::Feature;
use crate::feature;

impl Feature {
    pub const GETTERS: &[(&str, Self)] = &[
        ("hasAES", feature!("aes")),
        ("hasBF16", feature!("bf16")),
        ("hasCRC", feature!("crc")),
        ("hasCSSC", feature!("cssc")),
        ("hasDotProd", feature!("dotprod")),
        ("hasFP16FML", feature!("fp16fml")),
        ("hasFPARMv8", feature!("fp-armv8")),
        ("hasFPRCVT", feature!("fprcvt")),
        ("hasFRInt3264", feature!("fptoint")),
        ("hasFullFP16", feature!("fullfp16")),
        ("hasLSE", feature!("lse")),
        ("hasLSE2", feature!("lse2")),
        ("hasLSE128", feature!("lse128")),
        ("hasLSFE", feature!("lsfe")),
        ("hasMatMulInt8", feature!("i8mm")),
        ("hasMOPS", feature!("mops")),
        ("hasMTE", feature!("mte")),
        ("hasNEON", feature!("neon")),
        ("hasPAuth", feature!("pauth")),
        ("hasRCPC", feature!("rcpc")),
        ("hasRCPC3", feature!("rcpc3")),
        ("hasRDM", feature!("rdm")),
        ("hasSHA2", feature!("sha2")),
        ("hasSHA3", feature!("sha3")),
        ("hasSME", feature!("sme")),
        ("hasSME2", feature!("sme2")),
        ("hasSVE", feature!("sve")),
        ("hasSVE2", feature!("sve2")),
        ("outlineAtomics", feature!("outline-atomics")),
        ("requiresStrictAlign", feature!("strict-align")),
    ];

    pub fn getter(self) -> Option<&'static str> {
        Self::GETTERS.iter().find(|it| it.1 == self).map(|it| it.0)
    }
}
