//! The built-in rules of every release. Reading them all takes longer than a small run, so a rule
//! is parsed and compiled when an instruction turns up that it may be rooted in, in a function that
//! has the other opcodes which it names.

use std::sync::{Arc, OnceLock};

use gisel_mir::config::Release;
use gisel_mir::mir::Opcode;
use gisel_tablegen::index::{self, Marks};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::known::{Entry, Text};
use super::{Combiner, Notes, RuleSource, groups};
use crate::pattern::{self, GuardFn};

pub struct Library {
    sources: Vec<&'static RuleSource>,
    rules: Vec<BuiltIn>,
    /// Rules of different releases may share a name.
    by_name: FxHashMap<&'static str, SmallVec<[usize; 2]>>,
}

pub struct BuiltIn {
    source: &'static RuleSource,
    indexed: &'static index::Entry,
    roots: SmallVec<[Opcode; 8]>,
    compiled: OnceLock<Option<Entry>>,
}

/// A rule's name, and the group that lists it.
pub type Listed = (&'static str, Option<&'static str>);

impl Library {
    pub fn new(sources: impl IntoIterator<Item = &'static RuleSource>) -> Self {
        let sources: Vec<_> = sources.into_iter().collect();
        let mut rules = Vec::with_capacity(sources.iter().map(|it| it.file.rules.len()).sum());
        for &source in &sources {
            rules.extend(source.file.rules.iter().map(|indexed| BuiltIn::new(source, indexed)));
        }
        let by_name = FxHashMap::with_capacity_and_hasher(rules.len(), Default::default());
        let mut library = Self { sources, rules, by_name };
        for (index, rule) in library.rules.iter().enumerate() {
            library.by_name.entry(rule.name()).or_default().push(index);
        }
        library
    }

    pub fn get(&self, name: &str, release: Release) -> Option<&BuiltIn> {
        let mut versions = self.by_name.get(name)?.iter().map(|&index| &self.rules[index]);
        versions.find(|rule| rule.is_in(release))
    }

    pub fn rules(&self) -> &[BuiltIn] {
        &self.rules
    }

    pub fn guard(&self, name: &str) -> Option<GuardFn> {
        self.sources.iter().find_map(|source| source.guard(name))
    }

    /// A combiner's rules, in the order of their numbers.
    pub fn numbered(&self, combiner: &Combiner, release: Release) -> Vec<Listed> {
        let (mut is_seen, mut rules) = (vec![false; self.rules.len()], Vec::new());
        let poison = combiner.stage.optimizes().then_some(groups::POISON);
        for member in groups::listed(combiner.members, release).chain(poison) {
            groups::flatten(member, None, release, &mut |name, group| {
                let mut versions = self.by_name.get(name).into_iter().flatten();
                if let Some(&index) = versions.find(|&&index| self.rules[index].is_in(release))
                    && !std::mem::replace(&mut is_seen[index], true)
                {
                    rules.push((name, group));
                }
            });
        }
        rules
    }

    /// The same with their numbers, and then those that have none.
    pub fn all_of(&self, combiner: &Combiner, release: Release) -> Vec<(Listed, Option<usize>)> {
        let numbered = self.numbered(combiner, release).into_iter().zip((0..).map(Some));
        let afterwards = groups::listed(combiner.afterwards, release)
            .filter(|name| self.get(name, release).is_some());
        numbered.chain(afterwards.map(|name| ((name, None), None))).collect()
    }
}

impl BuiltIn {
    fn new(source: &'static RuleSource, indexed: &'static index::Entry) -> Self {
        let roots = indexed.roots.iter().filter_map(|name| Opcode::named(name)).collect();
        Self { source, indexed, roots, compiled: OnceLock::new() }
    }

    pub fn name(&self) -> &'static str {
        self.indexed.name
    }

    pub fn marks(&self) -> Marks {
        self.indexed.marks
    }

    pub fn is_in(&self, release: Release) -> bool {
        self.marks().admit(release.number())
    }

    pub fn may_be_rooted_in(&self, opcode: Opcode) -> bool {
        self.roots.contains(&opcode)
    }

    /// It cannot match in a function that lacks one of these.
    pub fn needs(&self) -> impl Iterator<Item = Opcode> + use<> {
        let named = self.indexed.needs.iter().filter_map(|name| Opcode::named(name));
        // Poison will do for undef.
        named.filter(|&opcode| opcode != Opcode::ImplicitDef)
    }

    /// Its TableGen, which stands alone.
    pub fn source(&self) -> String {
        self.notes().source(self.indexed.helpers.iter().copied())
    }

    pub fn notes(&self) -> Notes<'static> {
        Notes { text: self.source.file.text, span: self.indexed.span }
    }

    pub fn entry(&self) -> Option<&Entry> {
        let compile = || {
            let text = self.source.file.text;
            let rule =
                self.source.as_host(|host| pattern::compile_alone(text, self.indexed, host))?;
            Some(Entry { rule: Arc::new(rule), text: Text::BuiltIn(self.notes()) })
        };
        self.compiled.get_or_init(compile).as_ref()
    }

    /// What its source compiles to with no help from the index, for a test to compare.
    pub fn read_again(&self) -> pattern::RuleFile {
        self.source.as_host(|host| pattern::read(&self.source(), host))
    }
}
