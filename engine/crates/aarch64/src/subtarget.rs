//! From a triple, a processor and `-mattr` to a subtarget.

use gisel_mir::config::{Features, Os, Release, Subtarget};

/// The features that are consulted often. `feature!("rcpc")` names any other.
pub mod feature {
    use gisel_mir::config::Feature;
    use gisel_mir::feature;

    pub const BF16: Feature = feature!("bf16");
    pub const CSSC: Feature = feature!("cssc");
    pub const DOTPROD: Feature = feature!("dotprod");
    pub const FP: Feature = feature!("fp-armv8");
    pub const FULLFP16: Feature = feature!("fullfp16");
    pub const FUSE_LITERALS: Feature = feature!("fuse-literals");
    pub const LSE: Feature = feature!("lse");
    pub const LSE2: Feature = feature!("lse2");
    pub const MOPS: Feature = feature!("mops");
    pub const NEON: Feature = feature!("neon");
    pub const OUTLINE_ATOMICS: Feature = feature!("outline-atomics");
    pub const RCPC3: Feature = feature!("rcpc3");
    pub const SLOW_MISALIGNED_128STORE: Feature = feature!("slow-misaligned-128store");
    pub const STRICT_ALIGN: Feature = feature!("strict-align");
    pub const SVE: Feature = feature!("sve");
    pub const TAGGED_GLOBALS: Feature = feature!("tagged-globals");
}

/// That of the triple `aarch64`.
pub fn plain() -> Subtarget {
    let features = Features::of_processor(GENERIC, GENERIC, Release::default());
    Subtarget { features, ..Subtarget::default() }
}

const GENERIC: &str = "generic";

const APPLE_SYSTEMS: [&str; 8] =
    ["darwin", "ios", "macos", "tvos", "watchos", "xros", "bridgeos", "driverkit"];

/// What a triple asks for that [`of_triple`] leaves out.
pub fn unimplemented_in(triple: &str) -> Option<&'static str> {
    let os = of_triple(triple)?.os;
    let is_native = match triple.rsplit('-').next()? {
        "macho" => os == Os::Darwin,
        "coff" | "uefi" => os == Os::Windows,
        "elf" => matches!(os, Os::Linux | Os::Unknown),
        _ => true,
    };
    match () {
        () if !is_native => Some("this object format for this system"),
        () => triple.contains("openbsd").then_some("OpenBSD's own stack protector"),
    }
}

/// The processor that a triple stands for when none is named.
pub fn default_processor(triple: &str) -> &'static str {
    if triple.split('-').next() == Some("arm64e") { "apple-a12" } else { GENERIC }
}

/// It has no features yet. `None` for a triple of another architecture.
pub fn of_triple(triple: &str) -> Option<Subtarget> {
    let (architecture, system) = triple.split_once('-').unwrap_or((triple, ""));
    if !architecture.starts_with("aarch64") && !architecture.starts_with("arm64") {
        return None;
    }
    let names = |words: &[&str]| words.iter().any(|word| system.contains(word));
    let os = match () {
        () if names(&APPLE_SYSTEMS) => Os::Darwin,
        () if names(&["windows", "win32", "mingw"]) => Os::Windows,
        () if names(&["linux"]) => Os::Linux,
        () => Os::Unknown,
    };
    let has_number = system.contains(|it: char| it.is_ascii_digit());
    Some(Subtarget {
        os,
        has_os_version: names(&["watchos", "xros", "bridgeos", "driverkit"])
            || has_number && !names(&["darwin"]),
        is_mingw: os == Os::Windows && names(&["mingw", "gnu"]),
        guard_offset: match () {
            () if names(&["android"]) => Some(40),
            () if names(&["fuchsia"]) => Some(-16),
            () => None,
        },
        is_arm64ec: architecture == "arm64ec",
        big_endian: architecture.ends_with("_be") || architecture.ends_with("eb"),
        ilp32: architecture.ends_with("_32") || system.ends_with("ilp32"),
        position_independent: matches!(os, Os::Darwin | Os::Windows),
        ..Subtarget::default()
    })
}
