//! A machine's built-in patterns. A file is read when an instruction turns up that it is for.

use std::sync::OnceLock;

use gisel_mir::mir::Opcode;

use super::listing::{self, Listed};
use super::read::{self, Placed, Rule};
use super::{Case, Hooks, Selector, Theme, packed};
use crate::pattern::tablegen::{self, Records};

pub struct Library {
    pub selector: &'static Selector,
    prelude: OnceLock<Records<'static>>,
    vector_prelude: OnceLock<Records<'static>>,
    /// By theme.
    rules: Vec<OnceLock<Vec<Rule>>>,
    /// By theme, and then by its roots.
    unpacked: Vec<Vec<OnceLock<Vec<Rule>>>>,
    listed: OnceLock<Vec<Listed>>,
}

impl Library {
    pub fn new(selector: &'static Selector) -> Self {
        let rules = selector.themes.iter().map(|_| OnceLock::new()).collect();
        let (prelude, vector_prelude, listed) = Default::default();
        let by_root = |theme: &Theme| theme.roots.iter().map(|_| OnceLock::new()).collect();
        let unpacked = selector.themes.iter().map(by_root).collect();
        Self { selector, prelude, vector_prelude, rules, unpacked, listed }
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

    /// At least those patterns of a theme that are rooted in `opcode`.
    pub fn rules_on(&'static self, theme: usize, opcode: Opcode) -> &'static [Rule] {
        let Theme { roots, packed, .. } = self.selector.themes[theme];
        match roots.iter().position(|&root| root == opcode) {
            None => &[],
            Some(_) if packed.is_empty() => self.rules(theme),
            Some(root) => self.unpacked[theme][root]
                .get_or_init(|| packed::unpack(packed, opcode, &self.selector.hooks)),
        }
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

/// For a build script: makes [`Theme::packed`] of a theme's text.
pub fn packer(prelude: &'static str, vector_prelude: &'static str) -> impl Fn(&str) -> Vec<u8> {
    let general = Box::leak(Box::new(kept(prelude, Some(language()))));
    let base = kept(vector_prelude, Some(general));
    move |text| packed::pack(&compiled(text, &base, None))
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
