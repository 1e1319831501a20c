//! The built-in rules. Compiling them all takes longer than a small run, so their files are only
//! parsed, and a rule is compiled when an instruction turns up that it may be rooted in.

use std::sync::{Arc, OnceLock};

use gisel_mir::mir::Opcode;
use rustc_hash::FxHashMap;

use super::known::{Entry, Text};
use super::{Notes, RuleSource};
use crate::pattern::{self, Definition, GuardFn};

pub struct Library {
    sources: Vec<&'static RuleSource>,
    rules: Vec<BuiltIn>,
    by_name: FxHashMap<&'static str, usize>,
}

pub struct BuiltIn {
    source: &'static RuleSource,
    definition: Definition,
    compiled: OnceLock<Option<Entry>>,
}

impl Library {
    pub fn new(sources: impl IntoIterator<Item = &'static RuleSource>) -> Self {
        let (sources, mut rules): (Vec<_>, Vec<_>) = (sources.into_iter().collect(), Vec::new());
        for &source in &sources {
            let built_in = |definition| BuiltIn { source, definition, compiled: OnceLock::new() };
            rules.extend(pattern::definitions(source.text).into_iter().map(built_in));
        }
        let by_name =
            rules.iter().enumerate().map(|(at, rule)| (rule.definition.name, at)).collect();
        Self { sources, rules, by_name }
    }

    pub fn get(&self, name: &str) -> Option<&BuiltIn> {
        self.by_name.get(name).map(|&index| &self.rules[index])
    }

    pub fn entry(&self, name: &str) -> Option<&Entry> {
        self.get(name)?.entry()
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.rules.iter().map(|rule| rule.definition.name)
    }

    pub fn sources(&self) -> &[&'static RuleSource] {
        &self.sources
    }

    pub fn guard(&self, name: &str) -> Option<GuardFn> {
        self.sources.iter().find_map(|source| source.guard(name))
    }
}

impl BuiltIn {
    pub fn may_be_rooted_in(&self, opcode: Opcode) -> bool {
        self.definition.may_be_rooted_in(opcode)
    }

    /// Its TableGen, which stands alone.
    pub fn source(&self) -> String {
        self.notes().source(self.definition.helper_spans())
    }

    pub fn notes(&self) -> Notes<'static> {
        Notes { text: self.source.text, span: self.definition.span() }
    }

    pub fn entry(&self) -> Option<&Entry> {
        let compile = || {
            let rule = self.source.as_host(|host| self.definition.compile(host))?;
            Some(Entry { rule: Arc::new(rule), text: Text::BuiltIn(self.notes()) })
        };
        self.compiled.get_or_init(compile).as_ref()
    }
}
