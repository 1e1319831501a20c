//! llc's flags that change nothing from the translator to the selector, and so are ignored.

/// Those that may stand alone, by what they concern.
const SWITCHES: [&str; 4] = [
    // What is written at the end.
    "asm-verbose asm-show-inst show-mc-encoding no-integrated-as function-sections data-sections \
     unique-section-names addrsig stack-size-section emit-call-site-info force-dwarf-frame-section",
    // What is reported or checked.
    "stats time-passes pass-remarks-with-hotness disable-verify verify-dom-info verify-loop-info \
     verify-regalloc verify-coalescing verify-misched disable-gisel-legality-check \
     debugify-and-strip-all-safe",
    // The passes on IR that gisel does not run.
    "disable-cgp disable-lsr disable-constant-hoisting disable-partial-libcall-inlining \
     disable-mergeicmps disable-expand-reductions disable-select-optimize disable-type-promotion \
     disable-cgp-branch-opts disable-cgp-select2branch enable-global-merge \
     aarch64-enable-global-merge aarch64-enable-atomic-cfg-tidy aarch64-enable-promote-const \
     aarch64-enable-gep-opt",
    // The passes after selection.
    "enable-misched enable-post-misched post-RA-scheduler disable-post-ra enable-shrink-wrap \
     enable-machine-outliner enable-tail-merge disable-block-placement disable-branch-fold \
     disable-tail-duplicate disable-early-taildup disable-machine-cse disable-machine-licm \
     disable-machine-sink disable-peephole disable-copyprop enable-ipra optimize-regalloc \
     aarch64-enable-collect-loh aarch64-enable-ldst-opt aarch64-enable-copyelim \
     aarch64-enable-ccmp aarch64-enable-mcr aarch64-enable-condopt aarch64-enable-simd-scalar \
     aarch64-enable-dead-defs aarch64-enable-compress-jump-tables aarch64-enable-sink-fold \
     aarch64-redzone",
];

const WITH_VALUE: &str = "filetype aarch64-neon-syntax dwarf-version debugger-tune frame-pointer \
    regalloc tail-dup-size align-all-functions align-all-blocks debug-only debug-pass pass-remarks \
    pass-remarks-missed pass-remarks-analysis pass-remarks-output pass-remarks-filter \
    pass-remarks-format fast-isel-abort";

/// For such a flag, whether it needs a value.
pub fn irrelevant(name: &str) -> Option<bool> {
    let is_in = |list: &str| list.split(' ').any(|it| it == name);
    let needs_value = is_in(WITH_VALUE);
    (needs_value || SWITCHES.into_iter().any(is_in)).then_some(needs_value)
}
