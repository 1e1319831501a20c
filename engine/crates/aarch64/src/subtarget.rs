//! From a triple and `-mattr` to a subtarget.

use gisel_mir::config::{Feature, Features, Os, Subtarget};

use self::feature::*;

/// The features that some pass consults.
pub mod feature {
    use super::Feature;

    macro_rules! features {
        ($($constant:ident $name:literal,)*) => {
            #[allow(non_camel_case_types, clippy::upper_case_acronyms)]
            enum Bit { $($constant),* }
            $(pub const $constant: Feature = Feature { name: $name, bit: Bit::$constant as u8 };)*
            pub const ALL: &[Feature] = &[$($constant),*];
        };
    }

    features! {
        CSSC "cssc",
        DOTPROD "dotprod",
        FP "fp-armv8",
        FULLFP16 "fullfp16",
        FUSE_LITERALS "fuse-literals",
        LSE "lse",
        LSE2 "lse2",
        MOPS "mops",
        NEON "neon",
        OUTLINE_ATOMICS "outline-atomics",
        RCPC3 "rcpc3",
        SLOW_MISALIGNED_128STORE "slow-misaligned-128store",
        STRICT_ALIGN "strict-align",
        SVE "sve",
        TAGGED_GLOBALS "tagged-globals",
    }
}

/// The minor version of Armv8 that first requires each.
const REQUIRED_SINCE: [(Feature, u8); 5] =
    [(LSE, 1), (LSE2, 4), (DOTPROD, 4), (MOPS, 8), (CSSC, 9)];

/// That of the triple `aarch64`.
pub fn plain() -> Subtarget {
    let mut subtarget = Subtarget::default();
    adjust(&mut subtarget.features, "+fp-armv8,+neon");
    subtarget
}

/// `None` for a triple of another architecture.
pub fn of_triple(triple: &str) -> Option<Subtarget> {
    let (architecture, system) = triple.split_once('-').unwrap_or((triple, ""));
    if !architecture.starts_with("aarch64") && !architecture.starts_with("arm64") {
        return None;
    }
    let names = |words: &[&str]| words.iter().any(|word| system.contains(word));
    let os = match () {
        () if names(&["darwin", "ios", "macos", "tvos", "watchos", "xros"]) => Os::Darwin,
        () if names(&["windows", "win32", "mingw"]) => Os::Windows,
        () if names(&["linux"]) => Os::Linux,
        () => Os::Unknown,
    };
    let has_number = system.contains(|it: char| it.is_ascii_digit());
    let mut subtarget = Subtarget {
        os,
        has_os_version: names(&["watchos", "xros"]) || has_number && !names(&["darwin"]),
        big_endian: architecture.ends_with("_be") || architecture.ends_with("eb"),
        ilp32: architecture.ends_with("_32") || system.ends_with("ilp32"),
        position_independent: matches!(os, Os::Darwin | Os::Windows),
        ..plain()
    };
    // This name implies a processor.
    if architecture == "arm64e" {
        adjust(&mut subtarget.features, "+v8.3a,+fullfp16");
    }
    Some(subtarget)
}

/// Applies a list such as `+lse,-neon`. Features that no pass consults are ignored.
pub fn adjust(features: &mut Features, list: &str) {
    for item in list.split(',').map(str::trim).filter(|item| !item.is_empty()) {
        let (name, is_on) = (item.trim_start_matches(['+', '-']), !item.starts_with('-'));
        let named = ALL.iter().copied().find(|it| it.name.eq_ignore_ascii_case(name));
        let with_it = match named {
            _ if is_on => implied_by(name),
            Some(FP) => vec![NEON, FULLFP16],
            _ => Vec::new(),
        };
        named.into_iter().chain(with_it).for_each(|feature| features.set(feature, is_on));
    }
}

fn implied_by(name: &str) -> Vec<Feature> {
    if name.starts_with("sve") {
        return vec![SVE, FULLFP16];
    }
    if name == "fp16fml" || name.starts_with("sme") {
        return vec![FULLFP16];
    }
    // Armv9.N includes Armv8.(N + 5).
    let minor = match name.as_bytes() {
        [b'v', b'8', b'.', minor, b'a'] => minor.wrapping_sub(b'0'),
        [b'v', b'9', b'.', minor, b'a'] => minor.wrapping_sub(b'0').saturating_add(5),
        b"v9a" => 5,
        _ => 0,
    };
    REQUIRED_SINCE.into_iter().filter(|&(_, first)| minor >= first).map(|it| it.0).collect()
}
