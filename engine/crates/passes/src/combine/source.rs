//! A file of built-in rules with its Rust hooks, and what the comments around a rule say.

use std::collections::BTreeMap;

use gisel_mir::diag::Span;
use gisel_mir::mir::Opcode;
use gisel_tablegen::index::{self, File};

use crate::pattern::{self, GuardFn, Host, RewriteFn};

pub struct RuleSource {
    pub file: File<Opcode>,
    pub guards: &'static [(&'static str, GuardFn)],
    pub rewrites: &'static [(&'static str, RewriteFn)],
}

/// Lists functions under their own names.
#[macro_export]
macro_rules! hooks {
    ($($hook:ident),* $(,)?) => { &[$((stringify!($hook), $hook)),*] };
}

impl RuleSource {
    /// Calls `read` with what this file's rules may refer to: its own hooks, and nothing else.
    pub fn as_host<T>(&self, read: impl FnOnce(&Host) -> T) -> T {
        read(&host(&|name| self.guard(name), &|name| self.rewrite(name)))
    }

    pub fn rewrite(&self, name: &str) -> Option<RewriteFn> {
        self.rewrites.iter().find(|it| it.0 == name).map(|it| it.1)
    }

    pub fn guard(&self, name: &str) -> Option<GuardFn> {
        self.guards.iter().find(|it| it.0 == name).map(|it| it.1)
    }
}

fn host<'a>(
    guard: &'a dyn Fn(&str) -> Option<GuardFn>,
    rewrite: &'a dyn Fn(&str) -> Option<RewriteFn>,
) -> Host<'a> {
    Host {
        guard,
        rewrite,
        built_in: &|_| None,
        is_group: &|_| false,
        cxx: Default::default(),
        locate: &|code, _| Span::new(0, code.len()),
        wants_notes: false,
    }
}

/// A rule's name and the start of its `def`, and what [`pattern::pack`] made of it.
pub type PackedRule = ((&'static str, u32), &'static [u8]);

/// For a build script: the rules of these files and of the generic ones, as the Rust of a sorted
/// slice of [`PackedRule`].
pub fn pack(files: &[String]) -> String {
    // Hooks are packed by name, so any function will do.
    let host = host(&|_| Some(|_| None), &|_| Some(|_| None));
    let generic = super::rules::SOURCES.iter().map(|source| source.file.text);
    let mut sorted = BTreeMap::new();
    for text in generic.chain(files.iter().map(String::as_str)) {
        for parts in index::parts_of_rules(text) {
            // A test reports a rule that does not compile, with more to go on than a build could.
            let Some(rule) = pattern::compile_parts(text, &parts, &host) else { continue };
            sorted.extend(pattern::pack(&rule).map(|bytes| ((rule.name, rule.span.start), bytes)));
        }
    }
    let rows =
        sorted.iter().map(|(key, bytes)| format!("({key:?}, b\"{}\"),\n", bytes.escape_ascii()));
    format!("&[\n{}]\n", rows.collect::<String>())
}

/// What a file says about one of its rules.
#[derive(Clone, Copy)]
pub struct Notes<'a> {
    pub text: &'a str,
    /// The rule's `def`.
    pub span: Span,
}

const FAULT: &str = "Fault:";

impl<'a> Notes<'a> {
    /// The comment just above the rule.
    pub fn summary(&self) -> String {
        let lines: Vec<_> =
            self.comment().into_iter().take_while(|it| !it.starts_with(FAULT)).collect();
        lines.join(" ")
    }

    /// What LLVM's version of the rule gets wrong: the end of that comment, from `Fault:`.
    pub fn fault(&self) -> Option<String> {
        Some(self.comment().join(" ").split_once(FAULT)?.1.trim().to_owned())
    }

    fn comment(&self) -> Vec<&'a str> {
        let above =
            self.text[..self.span.range().start].trim_end_matches([' ', '\t']).lines().rev();
        let comment = above
            .map_while(|line| line.trim().strip_prefix("//").filter(|it| !it.starts_with('>')));
        let mut lines: Vec<_> = comment.map(|line| line.trim_start_matches('/').trim()).collect();
        lines.reverse();
        lines
    }

    /// The `//>` lines just below the rule.
    pub fn example(&self) -> Vec<&'a str> {
        let below = self.text[self.span.range().end..].lines().skip(1);
        below.map_while(|line| line.strip_prefix("//> ")).collect()
    }

    pub fn definition(&self) -> &'a str {
        &self.text[self.span.range()]
    }

    /// The rule with its summary, after these classes and fragments.
    pub fn source(&self, helpers: impl Iterator<Item = Span>) -> String {
        let helpers = helpers.flat_map(|span| [&self.text[span.range()], "\n"]);
        let comment = self.comment().into_iter().flat_map(|line| ["// ", line, "\n"]);
        helpers.chain(comment).chain([self.definition(), "\n"]).collect()
    }
}
