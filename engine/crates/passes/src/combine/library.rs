//! The built-in rules. Compiling them all takes longer than a small run, so their files are only
//! skimmed, and a rule is compiled when an instruction turns up that it may be rooted in.

use std::sync::{Arc, OnceLock};

use gisel_mir::diag::Span;
use gisel_mir::mir::Opcode;
use rustc_hash::FxHashMap;

use super::known::{Entry, Text};
use super::{Notes, RuleSource};
use crate::pattern::{GuardFn, Rule};

const BYTES_PER_RULE: usize = 250;

pub struct Library {
    sources: Vec<&'static RuleSource>,
    rules: FxHashMap<&'static str, BuiltIn>,
}

pub struct BuiltIn {
    source: &'static RuleSource,
    /// Its `def` in the source's text.
    span: Span,
    outline: Outline,
    compiled: OnceLock<Option<Entry>>,
}

/// What can be told of a statement without parsing it.
#[derive(Default)]
struct Outline {
    /// Every opcode that its root may have, and perhaps more.
    roots: Vec<Opcode>,
    /// The classes and fragments that it needs.
    helpers: Vec<Span>,
}

impl Library {
    pub fn new(sources: impl IntoIterator<Item = &'static RuleSource>) -> Self {
        let mut library =
            Self { sources: sources.into_iter().collect(), rules: Default::default() };
        library.rules.reserve(
            library.sources.iter().map(|source| source.text.len()).sum::<usize>() / BYTES_PER_RULE,
        );
        for &source in &library.sources {
            let mut helpers: Vec<(&str, Outline)> = Vec::new();
            for (name, span) in source.statements() {
                let statement = &source.text[span.range()];
                let mut outline = Outline::of(statement, &helpers);
                if statement.starts_with("class") || statement.contains("GICombinePatFrag") {
                    outline.helpers.push(span);
                    helpers.push((name, outline));
                } else {
                    library
                        .rules
                        .insert(name, BuiltIn { source, span, outline, compiled: OnceLock::new() });
                }
            }
        }
        library
    }

    pub fn get(&self, name: &str) -> Option<&BuiltIn> {
        self.rules.get(name)
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.get(name)?.entry()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rules.keys().copied()
    }

    pub fn guard(&self, name: &str) -> Option<GuardFn> {
        self.sources.iter().find_map(|source| source.guard(name))
    }
}

impl BuiltIn {
    pub fn may_be_rooted_in(&self, opcode: Opcode) -> bool {
        self.outline.roots.contains(&opcode)
    }

    /// Its TableGen, which stands alone.
    pub fn source(&self) -> String {
        self.notes().source(&self.outline.helpers)
    }

    pub fn notes(&self) -> Notes<'static> {
        Notes { text: self.source.text, span: self.span }
    }

    pub fn entry(&self) -> Option<&Entry> {
        let compile = || {
            let rule = self.as_plain_hook().or_else(|| {
                let mut file = self.source.read(&self.source());
                debug_assert_eq!(file.diagnostics, []);
                file.rules.pop()
            });
            Some(Entry { rule: Arc::new(rule?), text: Text::BuiltIn(self.notes()) })
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// A third of the rules are a `RustRuleOn` and no more, and need no TableGen to be understood.
    fn as_plain_hook(&self) -> Option<Rule> {
        let statement = self.source.text[self.span.range()].strip_prefix("def ")?;
        let (name, rest) = statement.split_at(statement.find(' ')?);
        let rest = rest.strip_prefix(" : RustRuleOn<[")?.strip_suffix(">;")?;
        let hook = rest.split('"').nth(1).unwrap_or(name);
        Some(Rule::on_opcodes(name, &self.outline.roots, self.source.rewrite(hook)?))
    }
}

impl Outline {
    fn of(statement: &str, helpers: &[(&str, Outline)]) -> Self {
        let mut outline = Self::default();
        let mut own_opcodes = usize::MAX;
        let body = statement.split_once(':').map_or(statement, |(_, body)| body);
        for (name, helper) in helpers.iter().filter(|(name, _)| body.contains(name)) {
            let Some((before, after)) = body.split_once(name) else { continue };
            if !before.ends_with([' ', '(']) || !after.starts_with([' ', '<']) {
                continue;
            }
            outline.roots.extend(&helper.roots);
            outline.helpers.extend(&helper.helpers);
            // A class either has a root of its own, or takes it as its first argument.
            if after.starts_with("<G_") {
                own_opcodes = usize::from(helper.roots.is_empty());
            }
        }
        outline.roots.extend(possible_roots(statement).take(own_opcodes));
        outline
    }
}

/// The opcodes before the apply, less those that are seen to define something other than `$r`.
fn possible_roots(statement: &str) -> impl Iterator<Item = Opcode> {
    let find = |needle: &str| memchr::memmem::find(statement.as_bytes(), needle.as_bytes());
    let has_match = !statement.ends_with("]>;");
    let names_root = has_match && find("):$r").is_some();
    let matched =
        &statement[..has_match.then(|| find("(apply")).flatten().unwrap_or(statement.len())];
    let rests = memchr::memchr2_iter(b'G', b'C', matched.as_bytes())
        .filter(|&at| matched[..at].ends_with([' ', '(', '[', '<']))
        .map(|at| &matched[at..]);
    rests.filter(|rest| rest.starts_with("G_") || rest.starts_with("COPY ")).filter_map(
        move |rest| {
            let (word, after) = rest.split_at(rest.bytes().position(|it| b" ,]>".contains(&it))?);
            let is_inner = after
                .strip_prefix(" $")
                .is_some_and(|it| !it.starts_with("r,") && !it.starts_with("r)"));
            if is_inner && !names_root { None } else { Opcode::named(word) }
        },
    )
}
