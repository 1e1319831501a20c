//! A machine's built-in patterns. Those on an opcode are read when an instruction has it.

use std::sync::OnceLock;

use gisel_mir::mir::Opcode;

use super::by_root::ByRoot;
use super::listing::{self, Listed};
use super::read::{self, Placed, Rule};
use super::{BuiltIn, Case, Hooks, Selector, Theme, packed};
use crate::pattern::tablegen::{self, Records};

pub struct Library {
    pub selector: &'static Selector,
    prelude: OnceLock<Records<'static>>,
    vector_prelude: OnceLock<Records<'static>>,
    /// By theme.
    rules: Vec<OnceLock<Vec<Rule>>>,
    ranked: ByRoot<BuiltIn>,
    listed: OnceLock<Vec<Listed>>,
}

impl Library {
    pub fn new(selector: &'static Selector) -> Self {
        let rules = selector.themes.iter().map(|_| OnceLock::new()).collect();
        let (prelude, vector_prelude, listed) = Default::default();
        Self { selector, prelude, vector_prelude, rules, ranked: ByRoot::default(), listed }
    }

    pub fn themes(&self) -> impl Iterator<Item = (usize, &'static Theme)> + use<> {
        self.selector.themes.iter().enumerate()
    }

    /// Each with the name of its theme.
    pub fn cases(&self) -> impl Iterator<Item = (&'static str, &'static Case)> + use<> {
        let themes = self.selector.cases.iter();
        themes.flat_map(|&(theme, cases)| cases.iter().map(move |case| (theme, case)))
    }

    pub(super) fn listed(&self) -> &[Listed] {
        self.listed.get_or_init(|| listing::built_in(self))
    }

    pub fn rules(&'static self, theme: usize) -> &'static [Rule] {
        self.rules[theme].get_or_init(|| {
            let Theme { text, is_for_vectors, .. } = self.selector.themes[theme];
            let base = if is_for_vectors { self.vector_prelude() } else { self.prelude() };
            compiled(text, base, Some(&self.selector.hooks))
        })
    }

    /// The patterns of every release that are rooted in `opcode`, in the order that they are tried.
    pub fn ranked_on(&'static self, opcode: Opcode, has_vectors: bool) -> &'static [BuiltIn] {
        self.ranked.get_or_init(opcode, has_vectors, || {
            let themes = self.themes().filter(|(_, it)| has_vectors || !it.is_for_vectors);
            let mut found = Vec::new();
            for (index, theme) in themes.filter(|(_, it)| it.roots.contains(&opcode)) {
                if theme.packed.is_empty() {
                    found.extend(self.compiled_on(index, opcode));
                } else {
                    found.extend(packed::patterns_on(theme, opcode, &self.selector.hooks));
                }
            }
            found.sort_by(BuiltIn::priority);
            found
        })
    }

    fn compiled_on(&'static self, theme: usize, opcode: Opcode) -> impl Iterator<Item = BuiltIn> {
        let text = self.selector.themes[theme].text;
        self.rules(theme).iter().flat_map(move |rule| {
            let rooted = rule.patterns.iter().filter(move |it| it.operation().opcode == opcode);
            rooted.map(move |pattern| BuiltIn::compiled(text, rule, pattern))
        })
    }

    /// All that a user's pattern may name.
    pub(super) fn vector_prelude(&'static self) -> &'static Records<'static> {
        let read = || kept(self.selector.vector_prelude, Some(self.prelude()));
        self.vector_prelude.get_or_init(read)
    }

    fn prelude(&'static self) -> &'static Records<'static> {
        self.prelude.get_or_init(|| kept(self.selector.prelude, Some(language())))
    }
}

/// For a build script: makes [`Theme::packed`] of each theme's text.
pub fn pack(
    prelude: &'static str,
    vector_prelude: &'static str,
    themes: &[String],
) -> Vec<Vec<u8>> {
    let general = Box::leak(Box::new(kept(prelude, Some(language()))));
    let base = kept(vector_prelude, Some(general));
    let themes: Vec<_> = themes.iter().map(|text| compiled(text, &base, None)).collect();
    let mut ranked: Vec<_> = themes.iter().flatten().flat_map(|rule| &rule.patterns).collect();
    ranked.sort_by(|a, b| a.priority(b));
    themes.iter().map(|rules| packed::pack(rules, &ranked)).collect()
}

fn language() -> &'static Records<'static> {
    static LANGUAGE: OnceLock<Records> = OnceLock::new();
    LANGUAGE.get_or_init(|| kept(include_str!("prelude.td"), None))
}

fn compiled(text: &str, base: &Records, hooks: Option<&Hooks>) -> Vec<Rule> {
    let statements = sound(text, tablegen::parse(text));
    let records = sound(text, read::evaluate(&statements, Some(base)));
    let rules = read::rules(&statements, &records, hooks);
    rules.into_iter().map(|rule| sound(text, rule.map_err(Box::new))).collect()
}

fn kept(text: &'static str, base: Option<&'static Records<'static>>) -> Records<'static> {
    let statements: &[Placed] = sound(text, tablegen::parse(text)).leak();
    sound(text, read::evaluate(statements, base))
}

/// A test reads every built-in file, so only their author sees this panic.
fn sound<T>(text: &str, read: tablegen::Result<T>) -> T {
    read.unwrap_or_else(|error| {
        let (line, _) = error.span.unwrap_or_default().line_and_column(text);
        panic!(
            "{}, in line {line}: {}",
            error.message,
            text.lines().nth(line - 1).unwrap_or_default()
        )
    })
}
