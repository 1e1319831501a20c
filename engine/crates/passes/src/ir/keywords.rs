//! The words that may stand around a type in IR. Most change nothing here, but a wrong one is wrong.

use std::sync::LazyLock;

use gisel_mir::diag::Diagnostic;
use gisel_mir::text::{Cursor, Parsed};
use rustc_hash::FxHashMap;

const OF_FUNCTIONS: &str = "\
    allockind allocsize alwaysinline argmemonly builtin cold convergent coro_elide_safe \
    coro_only_destroy_when_complete denormal_fpenv disable_sanitizer_instrumentation flatten \
    fn_ret_thunk_extern hot hybrid_patchable inaccessiblemem_or_argmemonly inaccessiblememonly \
    inlinehint jumptable memory minsize mustprogress naked nobuiltin nocallback nocf_check \
    nocreateundeforpoison nodivergencesource noduplicate noimplicitfloat noinline noipa nomerge \
    nonlazybind nooutline noprofile norecurse noredzone noreturn nosanitize_bounds \
    nosanitize_coverage nosync nounwind null_pointer_is_valid optdebug optforfuzzing optnone \
    optsize presplitcoroutine returns_twice safestack sanitize_address sanitize_alloc_token \
    sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability \
    sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type shadowcallstack \
    skipprofile speculatable speculative_load_hardening ssp sspreq sspstrong strictfp uwtable \
    vscale_range willreturn";

/// Of arguments and results.
const OF_VALUES: &str = "\
    allocalign allocptr byref byval captures dead_on_return dead_on_unwind dereferenceable \
    dereferenceable_or_null elementtype immarg inalloca initializes inreg nest noalias nocapture \
    noext nofpclass nonnull noundef range returned signext sret swiftasync swifterror swiftself \
    writable zeroext";

const OF_EITHER: &str = "align alignstack nofree preallocated readnone readonly writeonly";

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

/// What an attribute is written on.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Function,
    Value,
}

/// Each word, with what alone may have it.
fn attributes() -> impl Iterator<Item = (&'static str, Option<Holder>)> {
    let lists = [
        (OF_FUNCTIONS, Some(Holder::Function)),
        (OF_VALUES, Some(Holder::Value)),
        (OF_EITHER, None),
        (QUALIFIERS, None),
    ];
    lists.into_iter().flat_map(|(list, only)| list.split(' ').map(move |it| (it, only)))
}

/// Fails unless the next word is an attribute of `holder`, a qualifier or a calling convention.
pub fn expect_attribute(cursor: &Cursor, holder: Holder) -> Parsed<()> {
    static KNOWN: LazyLock<FxHashMap<&str, Option<Holder>>> =
        LazyLock::new(|| attributes().collect());
    let word = cursor.peek_word();
    match KNOWN.get(word) {
        Some(only) if only.is_none_or(|it| it == holder) => Ok(()),
        Some(Some(Holder::Value)) => cursor.fail(format!("only a value can be {word}")),
        Some(_) => cursor.fail(format!("only a function can be {word}")),
        None if is_convention(word) => Ok(()),
        None => {
            let error = Diagnostic::error(format!("unknown attribute {word}"));
            Err(error.at(cursor.next_span()).suggesting(word, attributes().map(|it| it.0)).into())
        }
    }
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
