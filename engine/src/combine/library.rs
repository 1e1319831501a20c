//! The built-in rules. Compiling them all takes longer than a small run, so their files are only
//! skimmed, and a rule is compiled when an instruction turns up that it may be rooted in.

use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::book::{Entry, Text};
use super::{Notes, Theme};
use crate::diag::Span;
use crate::mir::Opcode;
use crate::pattern::GuardFn;

pub struct Library {
    themes: Vec<&'static Theme>,
    rules: FxHashMap<&'static str, BuiltIn>,
}

pub struct BuiltIn {
    theme: &'static Theme,
    /// Its `def` in the theme's text.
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
    pub fn new(themes: impl IntoIterator<Item = &'static Theme>) -> Self {
        let mut library = Self { themes: themes.into_iter().collect(), rules: Default::default() };
        for &theme in &library.themes {
            let mut helpers: Vec<(&str, Outline)> = Vec::new();
            for (name, span) in theme.statements() {
                let statement = &theme.text[span.range()];
                let mut outline = Outline::of(statement, &helpers);
                if statement.starts_with("class") || statement.contains("GICombinePatFrag") {
                    outline.helpers.push(span);
                    helpers.push((name, outline));
                } else {
                    library
                        .rules
                        .insert(name, BuiltIn { theme, span, outline, compiled: OnceLock::new() });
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
        self.themes.iter().find_map(|theme| theme.guard(name))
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
        Notes { text: self.theme.text, span: self.span }
    }

    pub fn entry(&self) -> Option<&Entry> {
        let compile = || {
            let mut file = self.theme.read(&self.source());
            debug_assert_eq!(file.diagnostics, []);
            Some(Entry { rule: Arc::new(file.rules.pop()?), text: Text::BuiltIn(self.notes()) })
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}

impl Outline {
    /// Any opcode in a match may be the root's, unless it is seen to define something but `$r`.
    fn of(statement: &str, helpers: &[(&str, Outline)]) -> Self {
        let is_letter = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_';
        let (mut outline, mut at) = (Self::default(), 0);
        let names_root = statement.contains("):$r");
        for letters in statement.as_bytes().split(|byte| !is_letter(byte)) {
            let (word, rest) = statement[at.min(statement.len())..].split_at(letters.len());
            at += letters.len() + 1;
            let is_inner = || {
                !names_root
                    && rest.starts_with(" $")
                    && !rest.starts_with(" $r,")
                    && !rest.starts_with(" $r)")
            };
            if word == "apply" {
                break;
            } else if word.starts_with("G_") || word == "COPY" {
                outline.roots.extend(Opcode::named(word).filter(|_| !is_inner()));
            } else if let Some((_, helper)) = helpers.iter().find(|(name, _)| *name == word) {
                outline.roots.extend(helper.roots.iter().filter(|_| !is_inner()));
                let new: Vec<_> =
                    helper.helpers.iter().filter(|it| !outline.helpers.contains(it)).collect();
                outline.helpers.extend(new);
            }
        }
        outline
    }
}

#[cfg(test)]
mod tests {
    use crate::aarch64::combines::rule_book;

    #[test]
    fn skimming_finds_every_rule_and_every_root() {
        let library = rule_book("").library;
        for rule in library.themes.iter().flat_map(|theme| theme.read(theme.text).rules) {
            let skimmed = library.get(&rule.name).unwrap();
            assert_eq!(skimmed.entry().unwrap().rule.name, rule.name);
            assert!(
                rule.alternatives.iter().all(|it| skimmed.may_be_rooted_in(it.root().opcode)),
                "{}",
                rule.name
            );
        }
    }
}
