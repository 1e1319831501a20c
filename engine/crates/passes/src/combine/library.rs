//! The built-in rules of every release. Reading them all takes longer than a small run, so a rule
//! is unpacked or compiled when an instruction turns up that it may be rooted in, in a function
//! that has the other opcodes which it names.

use std::sync::{Arc, OnceLock};

use gisel_mir::config::Release;
use gisel_mir::mir::Opcode;
use gisel_tablegen::index::{self, Marks};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::known::{Entry, Text};
use super::{Combiner, Notes, PackedRule, RuleSource, groups};
use crate::pattern::{self, GuardFn, Rule};

pub struct Library {
    sources: Vec<&'static RuleSource>,
    rules: Vec<BuiltIn>,
    /// Rules of different releases may share a name.
    by_name: FxHashMap<&'static str, SmallVec<[usize; 2]>>,
}

pub struct BuiltIn {
    source: &'static RuleSource,
    indexed: &'static index::Entry<Opcode>,
    /// That of the whole library, which is empty in a build that compiles rules as it runs.
    table: &'static [PackedRule],
    compiled: OnceLock<Option<Box<Entry>>>,
}

/// A rule as a combiner lists it.
#[derive(Clone, Copy)]
pub struct Listed {
    pub rule: &'static BuiltIn,
    pub group: Option<&'static str>,
    /// `None` for what LLVM tries after its rules.
    pub number: Option<usize>,
}

impl Library {
    pub fn new(
        sources: impl IntoIterator<Item = &'static RuleSource>,
        table: &'static [PackedRule],
    ) -> Self {
        let sources: Vec<_> = sources.into_iter().collect();
        let mut rules = Vec::with_capacity(sources.iter().map(|it| it.file.rules.len()).sum());
        for &source in &sources {
            let rule = |indexed| BuiltIn { source, indexed, table, compiled: OnceLock::new() };
            rules.extend(source.file.rules.iter().map(rule));
        }
        let by_name = FxHashMap::with_capacity_and_hasher(rules.len(), Default::default());
        let mut library = Self { sources, rules, by_name };
        for (index, rule) in library.rules.iter().enumerate() {
            library.by_name.entry(rule.name()).or_default().push(index);
        }
        library
    }

    pub fn get(&self, name: &str, release: Release) -> Option<&BuiltIn> {
        Some(&self.rules[self.index_of(name, release)?])
    }

    fn index_of(&self, name: &str, release: Release) -> Option<usize> {
        self.by_name.get(name)?.iter().copied().find(|&index| self.rules[index].is_in(release))
    }

    pub fn rules(&self) -> &[BuiltIn] {
        &self.rules
    }

    pub fn guard(&self, name: &str) -> Option<GuardFn> {
        self.sources.iter().find_map(|source| source.guard(name))
    }

    /// A combiner's rules in the order of their numbers, and then those that have none.
    pub fn all_of(&'static self, combiner: &Combiner, release: Release) -> Vec<Listed> {
        let (mut is_seen, mut rules) = (vec![false; self.rules.len()], Vec::new());
        let poison = combiner.stage.optimizes().then_some(groups::POISON);
        for member in groups::listed(combiner.members, release).chain(poison) {
            self.flatten(member, None, release, &mut |index, group| {
                if !std::mem::replace(&mut is_seen[index], true) {
                    rules.push(Listed {
                        rule: &self.rules[index],
                        group,
                        number: Some(rules.len()),
                    });
                }
            });
        }
        let afterwards = groups::listed(combiner.afterwards, release);
        let afterwards = afterwards.filter_map(|name| self.get(name, release));
        rules.extend(afterwards.map(|rule| Listed { rule, group: None, number: None }));
        rules
    }

    /// The names of a combiner's rules, in the order of their numbers.
    pub fn numbered(&'static self, combiner: &Combiner, release: Release) -> Vec<&'static str> {
        let all = self.all_of(combiner, release).into_iter();
        all.filter(|it| it.number.is_some()).map(|it| it.rule.name()).collect()
    }

    /// Calls `visit` with the index of each rule under `name` and the group that lists it.
    fn flatten(
        &self,
        name: &'static str,
        group: Option<&'static str>,
        release: Release,
        visit: &mut dyn FnMut(usize, Option<&'static str>),
    ) {
        if let Some(index) = self.index_of(name, release) {
            return visit(index, group);
        }
        for member in groups::members(name, release).into_iter().flatten() {
            self.flatten(member, Some(name), release, visit);
        }
    }
}

impl BuiltIn {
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
        self.indexed.roots.contains(&opcode)
    }

    /// It cannot match in a function that lacks one of these.
    pub fn needs(&self) -> impl Iterator<Item = Opcode> + use<> {
        // Poison will do for undef.
        self.indexed.needs.iter().copied().filter(|&opcode| opcode != Opcode::ImplicitDef)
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
            let rule = self.unpacked().or_else(|| self.compiled_alone())?;
            Some(Box::new(Entry { rule: Arc::new(rule), text: Text::BuiltIn(self.notes()) }))
        };
        self.compiled.get_or_init(compile).as_deref()
    }

    pub fn unpacked(&self) -> Option<Rule> {
        let key = (self.name(), self.indexed.span.start);
        let (_, bytes) = self.table[self.table.binary_search_by_key(&key, |row| row.0).ok()?];
        self.source.as_host(|host| pattern::unpack(bytes, host))
    }

    pub fn compiled_alone(&self) -> Option<Rule> {
        let text = self.source.file.text;
        self.source.as_host(|host| pattern::compile_alone(text, self.indexed, host))
    }

    /// What its source compiles to with no help from the index, for a test to compare.
    pub fn read_again(&self) -> pattern::RuleFile {
        self.source.as_host(|host| pattern::read(&self.source(), host))
    }
}
