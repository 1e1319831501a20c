//! The words that may stand around a type in IR. Most change nothing here, but a wrong one is wrong.

use std::sync::LazyLock;

use gisel_mir::diag::Diagnostic;
use gisel_mir::text::{Cursor, Parsed};
use rustc_hash::FxHashSet;

const ATTRIBUTES: &str = "\
    align alignstack allocalign allockind allocptr allocsize alwaysinline builtin byref byval \
    captures cold convergent coro_elide_safe coro_only_destroy_when_complete dead_on_return \
    dead_on_unwind denormal_fpenv dereferenceable dereferenceable_or_null \
    disable_sanitizer_instrumentation elementtype flatten fn_ret_thunk_extern hot \
    hybrid_patchable immarg inalloca initializes inlinehint inreg jumptable memory minsize \
    mustprogress naked nest noalias nobuiltin nocallback nocf_check nocreateundeforpoison \
    nodivergencesource noduplicate noext nofpclass nofree noimplicitfloat noinline noipa nomerge \
    nonlazybind nonnull nooutline noprofile norecurse noredzone noreturn nosanitize_bounds \
    nosanitize_coverage nosync noundef nounwind null_pointer_is_valid optdebug optforfuzzing \
    optnone optsize preallocated presplitcoroutine range readnone readonly returned returns_twice \
    safestack sanitize_address sanitize_alloc_token sanitize_hwaddress sanitize_memory \
    sanitize_memtag sanitize_numerical_stability sanitize_realtime sanitize_realtime_blocking \
    sanitize_thread sanitize_type shadowcallstack signext skipprofile speculatable \
    speculative_load_hardening sret ssp sspreq sspstrong strictfp swiftasync swifterror swiftself \
    uwtable vscale_range willreturn writable writeonly zeroext \
    nocapture argmemonly inaccessiblememonly inaccessiblemem_or_argmemonly";

/// What a global or a function may say of how it is linked.
const QUALIFIERS: &str = "private internal available_externally linkonce weak common appending \
    extern_weak linkonce_odr weak_odr external dso_local dso_preemptable default hidden protected \
    dllimport dllexport thread_local unnamed_addr local_unnamed_addr addrspace \
    externally_initialized";

/// The conventions that LLVM numbers, where they have a name that AArch64 takes.
const NUMBERED_CONVENTIONS: [(&str, &str); 8] = [
    ("cc0", "ccc"),
    ("cc8", "fastcc"),
    ("cc9", "coldcc"),
    ("cc10", "ghccc"),
    ("cc14", "preserve_mostcc"),
    ("cc15", "preserve_allcc"),
    ("cc16", "swiftcc"),
    ("cc18", "tailcc"),
];

fn attributes() -> impl Iterator<Item = &'static str> {
    ATTRIBUTES.split(' ').chain(QUALIFIERS.split(' '))
}

/// Fails unless the next word is an attribute, a qualifier or a calling convention.
pub fn expect_attribute(cursor: &Cursor) -> Parsed<()> {
    static KNOWN: LazyLock<FxHashSet<&str>> = LazyLock::new(|| attributes().collect());
    let word = cursor.peek_word();
    if KNOWN.contains(word) || is_convention(word) {
        return Ok(());
    }
    let error = Diagnostic::error(format!("unknown attribute {word}")).at(cursor.next_span());
    Err(error.suggesting(word, attributes()).into())
}

pub fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.split(' ').any(|it| it == word)
}

pub fn is_convention(word: &str) -> bool {
    let is_numbered = word.strip_prefix("cc").is_some_and(|it| it.parse::<u32>().is_ok());
    is_numbered || word.ends_with("cc") || word.ends_with("pcs") || word.starts_with("aarch64_sme_")
}

pub fn convention_name(word: &str) -> &str {
    NUMBERED_CONVENTIONS.iter().find(|it| it.0 == word).map_or(word, |it| it.1)
}
