//! All the rules that a request can use: the built-in ones, and the user's.

use std::sync::Arc;

use gisel_cxx::Program;
use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Severity, Source, Span};
use gisel_mir::limits::MESSAGES;
use gisel_mir::mir::Name;
use gisel_mir::text::Tidied;
use rustc_hash::FxHashMap;

use super::{BuiltIn, Combiner, Library, Notes, groups};
use crate::pattern::{self, Host, Rule, Sources};
use crate::select;

pub struct KnownRules {
    pub library: &'static Library,
    pub release: Release,
    /// In the order of their definition.
    pub users_rules: Vec<Arc<Rule>>,
    pub users_groups: Vec<(Name, Vec<Name>)>,
    /// What is wrong with the user's text, placed in it as it was given.
    pub diagnostics: Vec<Diagnostic>,
    /// The C++ in the user's text.
    pub cxx: Arc<Program>,
    /// The user's TableGen, tidied.
    text: Arc<str>,
    by_name: FxHashMap<Name, usize>,
}

/// A rule, with the text that defines it.
#[derive(Clone)]
pub struct Entry {
    pub rule: Arc<Rule>,
    pub(super) text: Text,
}

#[derive(Clone)]
pub(super) enum Text {
    BuiltIn(Notes<'static>),
    Users(Arc<str>),
}

impl Entry {
    pub fn is_users(&self) -> bool {
        matches!(self.text, Text::Users(_))
    }

    pub fn notes(&self) -> Notes<'_> {
        match &self.text {
            &Text::BuiltIn(notes) => notes,
            Text::Users(text) => Notes { text, span: self.rule.span },
        }
    }
}

impl KnownRules {
    pub fn new(library: &'static Library, release: Release, users_text: &str) -> Self {
        let sources = Sources::of(users_text);
        let (tidied, cxx) =
            (Tidied::new(&sources.tablegen), Arc::new(Program::parse(&sources.cxx)));
        let locate = |code: &str, clause: Span| {
            let found = tidied.text.get(clause.range()).and_then(|text| text.find(code));
            let start = found.filter(|_| !code.is_empty()).map(|it| clause.range().start + it);
            tidied.locate(start.map_or(clause, |start| Span::new(start, start + code.len())))
        };
        let host = Host {
            guard: &|name| library.guard(name),
            // A rewrite relies on the shape of its own pattern, so only that may call it.
            rewrite: &|_| None,
            built_in: &|name| Some(&*library.get(name, release)?.entry()?.rule),
            is_group: &|name| groups::members(name, release).is_some(),
            cxx: cxx.clone(),
            locate: &locate,
            wants_notes: true,
        };
        let file = if users_text.is_empty() {
            Default::default()
        } else {
            let without_patterns = select::divide(&tidied.text).map(|[ours, _]| ours);
            pattern::read(without_patterns.as_deref().unwrap_or(&tidied.text), &host)
        };
        let placed = |diagnostic: Diagnostic| tidied.relocate(diagnostic).about(Source::Rules);
        let users_rules: Vec<_> = file.rules.into_iter().map(Arc::new).collect();
        let mut diagnostics: Vec<_> = file.diagnostics.into_iter().map(placed).collect();
        diagnostics.extend(sources.warnings.iter().cloned());
        let passed_over = cxx.problems.iter().take(MESSAGES).cloned();
        diagnostics.extend(passed_over.map(|problem| problem.with_severity(Severity::Warning)));
        Self {
            library,
            release,
            by_name: users_rules.iter().map(|rule| rule.name.clone()).zip(0..).collect(),
            users_rules,
            users_groups: file.groups,
            diagnostics,
            cxx,
            text: (*tidied.text).into(),
        }
    }

    /// The user's rule of this name, or else the built-in one.
    pub fn entry(&self, name: &str) -> Option<Entry> {
        self.users_entry(name).or_else(|| self.built_in(name)?.entry().cloned())
    }

    pub fn built_in(&self, name: &str) -> Option<&'static BuiltIn> {
        self.library.get(name, self.release)
    }

    /// A combiner's built-in rules, in the order of their numbers.
    pub fn numbered(&self, combiner: &Combiner) -> Vec<&'static str> {
        self.library.numbered(combiner, self.release)
    }

    pub(super) fn users_entry(&self, name: &str) -> Option<Entry> {
        let rule = self.users_rules[*self.by_name.get(name)?].clone();
        Some(Entry { rule, text: Text::Users(self.text.clone()) })
    }

    pub(super) fn has_users_group(&self, group: &str) -> bool {
        self.users_groups.iter().any(|(name, _)| name == group)
    }

    /// The members of the user's group of this name, or else of the built-in one.
    pub fn members(&self, group: &str) -> Option<Vec<&str>> {
        match self.users_groups.iter().find(|(name, _)| name == group) {
            Some((_, members)) => Some(members.iter().map(Name::as_str).collect()),
            None => Some(groups::members(group, self.release)?.collect()),
        }
    }

    /// An error for a name that is neither a rule nor a group.
    pub fn unknown(&self, name: &str) -> Diagnostic {
        let built_in = self.library.rules().iter();
        if built_in.clone().any(|rule| rule.name() == name) {
            let message = format!("LLVM {} has no rule named {name}", self.release.number());
            let help = "another release has it; --llvm chooses the release";
            return Diagnostic::error(message).about(Source::Options).with_help(help);
        }
        let users = self.users_rules.iter().map(|rule| &rule.name);
        let users = users.chain(self.users_groups.iter().map(|(name, _)| name)).map(Name::as_str);
        let mut names: Vec<&str> = groups::names().collect();
        names.extend(users.chain(built_in.map(|rule| -> &str { rule.name() })));
        names.sort_unstable();
        let error = Diagnostic::error(format!("there is no rule or group named {name}"));
        error.about(Source::Options).with_help("gisel rules lists them").suggesting(name, names)
    }
}
