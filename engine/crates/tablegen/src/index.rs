//! Where the rules of a built-in file are, and what each can match. A build script works this out,
//! so that a run parses only the rules that it might need.

use std::fmt::Write;
use std::path::{Path, PathBuf};

pub use gisel_base::diag::Span;

use crate::survey::{Found, survey};

/// A file with only classes, fragments and rules, in which each rule calls its root `$r`.
pub struct File<Opcode: 'static> {
    pub text: &'static str,
    pub rules: &'static [Entry<Opcode>],
}

pub struct Entry<Opcode: 'static> {
    pub name: &'static str,
    pub span: Span,
    /// The classes and fragments that it needs, each after those that it needs in turn.
    pub helpers: &'static [Span],
    /// Every opcode that its root may have, and perhaps more.
    pub roots: &'static [Opcode],
    /// Opcodes that every match of it has, and perhaps not all of them.
    pub needs: &'static [Opcode],
    /// The Rust function, if the rule is a `RustRuleOn` and no more.
    pub plain_hook: Option<&'static str>,
    pub marks: Marks,
}

/// The releases of LLVM that its `Since<N>`, `Until<N>` and `ChangedIn<N>` name.
#[derive(Clone, Copy, Debug, Default)]
pub struct Marks {
    pub since: Option<u32>,
    /// The last that has it.
    pub until: Option<u32>,
    pub changed_in: Option<u32>,
}

impl Marks {
    pub fn admit(self, release: u32) -> bool {
        self.since.is_none_or(|first| first <= release)
            && self.until.is_none_or(|last| release <= last)
    }
}

/// The [`File`] of this name, from a folder that the crate's build script gave to [`write`].
#[macro_export]
macro_rules! rule_file {
    ($name:literal) => {{
        use gisel_mir::mir::Opcode;
        use $crate::index::{Entry, File, Marks, Span};
        include!(concat!(env!("OUT_DIR"), "/", $name, ".rs"))
    }};
}

/// For a build script: indexes each `.td` in `folder`.
///
/// # Panics
/// With the place of a syntax error.
pub fn write(folder: &str) {
    println!("cargo::rerun-if-changed={folder}");
    let out = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    for file in Path::new(folder).read_dir().expect("the folder is in the package").flatten() {
        let name = file.file_name().to_string_lossy().into_owned();
        if name.ends_with(".td") {
            let code = as_rust(&format!("{folder}/{name}"));
            std::fs::write(out.join(name + ".rs"), code).expect("the folder is ours");
        }
    }
}

/// For a build script: each rule that is more than a hook, as its helpers and then its `def`.
pub fn parts_of_rules(text: &str) -> Vec<Vec<Span>> {
    let rules = survey(text).expect("it has been indexed").into_iter();
    let compiled = rules.filter(|rule| rule.plain_hook.is_none());
    compiled.map(|rule| [rule.helpers, vec![rule.span]].concat()).collect()
}

fn as_rust(path: &str) -> String {
    let text = std::fs::read_to_string(path).expect("the file is in the package");
    let rules = survey(&text).unwrap_or_else(|error| {
        let (line, column) = error.span.unwrap_or_default().line_and_column(&text);
        panic!("{path}:{line}:{column}: {}", error.message)
    });
    let mut entries = String::new();
    for Found { name, span, helpers, roots, needs, plain_hook, marks, .. } in rules {
        let (roots, needs) = (opcodes(&roots), opcodes(&needs));
        _ = writeln!(
            entries,
            "Entry {{ name: {name:?}, span: {span:?}, helpers: &{helpers:?}, roots: &[{roots}], \
             needs: &[{needs}], plain_hook: {plain_hook:?}, marks: {marks:?} }},"
        );
    }
    let text = format!(r#"include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/", {path:?}))"#);
    format!("File {{ text: {text}, rules: &[\n{entries}] }}\n")
}

/// `G_PTR_ADD` is `Opcode::PtrAdd`, so a wrong name does not compile.
fn opcodes(names: &[&str]) -> String {
    let variant = |name: &&str| {
        // LLVM 23 renamed the two counts that end so.
        let name = name.replace("_ZERO_POISON", "_ZERO_UNDEF");
        let words = name.trim_start_matches("G_").split('_');
        let words = words.map(|word| word[..1].to_owned() + &word[1..].to_ascii_lowercase());
        format!("Opcode::{},", words.collect::<String>())
    };
    names.iter().map(variant).collect()
}
