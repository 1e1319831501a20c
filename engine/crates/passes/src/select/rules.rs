//! The patterns and cases that are switched on, in the order that they are tried.

use std::sync::Arc;

use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::{Constraint, Function, Inst, Name, Opcode, Operand, Reg};
use rustc_hash::FxHashSet;

use super::by_root::ByRoot;
use super::listing::{self, Listed};
use super::matcher::root_opcode;
use super::pattern::Pattern;
use super::screen::Screen;
use super::{BuiltIn, Case, Library, Rule, Turn, UsersPatterns};
use crate::combine::Notes;

pub struct Rules {
    pub library: &'static Library,
    release: Release,
    users: UsersPatterns,
    off: FxHashSet<Name>,
    candidates: ByRoot<Screened>,
}

pub(super) type Screened = (Screen, Candidate);

#[derive(Clone)]
pub enum Candidate {
    Case(&'static Case),
    BuiltIn(&'static BuiltIn),
    Users { rule: Arc<Rule>, pattern: usize },
}

impl Candidate {
    pub fn name(&self) -> &str {
        match self {
            Self::Case(case) => case.name,
            Self::BuiltIn(built_in) => built_in.name,
            Self::Users { rule, .. } => &rule.name,
        }
    }

    pub(super) fn is_preparation(&self) -> bool {
        matches!(self, Self::Case(case) if case.turn == Turn::Preparation)
    }

    fn screen(&self) -> Screen {
        match self {
            Self::BuiltIn(built_in) => built_in.head.screen,
            _ => self.pattern().map(Screen::of_pattern).unwrap_or_default(),
        }
    }

    pub(super) fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Case(_) => None,
            Self::BuiltIn(built_in) => Some(built_in.pattern()),
            Self::Users { rule, pattern } => Some(&rule.patterns[*pattern]),
        }
    }
}

impl Rules {
    pub fn new(library: &'static Library, release: Release, users: UsersPatterns) -> Self {
        Self { library, release, users, off: FxHashSet::default(), candidates: ByRoot::default() }
    }

    /// Each switch turns a rule, a theme or `*` off, or on if it starts with `!`.
    pub fn switched(mut self, switches: &[String]) -> Result<Self, Diagnostic> {
        let mut off = FxHashSet::default();
        let listed = if switches.is_empty() { Vec::new() } else { self.list() };
        for switch in switches {
            let name = switch.strip_prefix('!').unwrap_or(switch).trim();
            let is_named = |it: &&Listed| name == "*" || it.name == name || it.theme == Some(name);
            if !listed.iter().any(|it| is_named(&it)) {
                let error = Diagnostic::error(format!("there is no pattern or theme named {name}"));
                let error = error.about(Source::Options).with_help("gisel rules lists them");
                return Err(error.suggesting(name, listed.iter().map(|it| it.name.as_str())));
            }
            for rule in listed.iter().filter(is_named) {
                match switch.starts_with('!') {
                    true => off.remove(&rule.name),
                    false => off.insert(rule.name.clone()),
                };
            }
        }
        self.off = off;
        Ok(self)
    }

    pub fn is_on(&self, name: &str) -> bool {
        !self.off.contains(name)
    }

    /// Whether these are the rules that llc has, and no others.
    pub fn are_llcs(&self) -> bool {
        self.off.is_empty() && self.users.rules.is_empty()
    }

    /// The user's, then the built-in patterns by theme, then the cases.
    pub fn list(&self) -> Vec<Listed> {
        listing::list(self.library, &self.users)
    }

    /// The user's rule of this name, or else the built-in one. This may read every theme.
    pub fn named(&self, name: &str) -> Option<&Rule> {
        let built_in = self.library.themes().flat_map(|(theme, _)| self.library.rules(theme));
        self.users.rules.iter().map(|rule| &**rule).chain(built_in).find(|rule| rule.name == name)
    }

    /// Whether the release has a rule or a case that is listed under this name.
    pub fn is_in_release(&self, name: &str) -> bool {
        self.named(name).is_none_or(|rule| rule.patterns_in(self.release).next().is_some())
    }

    pub(super) fn summary(&self, candidate: &Candidate) -> String {
        match candidate {
            Candidate::Case(case) => case.notes().0.into(),
            Candidate::BuiltIn(it) => Notes { text: it.text, span: it.span() }.summary(),
            Candidate::Users { rule, .. } => {
                Notes { text: &self.users.text, span: rule.span }.summary()
            }
        }
    }

    /// What is tried on `inst`, in order.
    pub(super) fn candidates(&self, f: &Function, inst: &Inst) -> &[Screened] {
        let (opcode, has_vectors) = (root_opcode(inst.opcode), has_vectors(f, inst));
        self.candidates.get_or_init(opcode, has_vectors, || self.ranked(opcode, has_vectors))
    }

    fn ranked(&self, opcode: Opcode, has_vectors: bool) -> Vec<Screened> {
        let is_for_it = |case: &&Case| case.roots.iter().any(|it| it.admits(opcode));
        let cases: Vec<_> = self.library.cases().map(|(_, it)| it).filter(is_for_it).collect();
        let cases =
            |turn| cases.iter().filter(move |it| it.turn == turn).map(|it| Candidate::Case(it));
        let built_in = self.library.ranked_on(opcode, has_vectors).iter();
        let built_in = built_in.filter(|it| it.is_in(self.release)).map(Candidate::BuiltIn);
        let replaced: FxHashSet<&str> =
            self.users.rules.iter().map(|it| it.name.as_str()).collect();
        (cases(Turn::Preparation).chain(self.users_on(opcode)))
            .chain(cases(Turn::BeforePatterns))
            .chain(built_in)
            .chain(cases(Turn::AfterPatterns))
            .filter(|it| matches!(it, Candidate::Users { .. }) || !replaced.contains(it.name()))
            .filter(|it| self.is_on(it.name()))
            .map(|it| (it.screen(), it))
            .collect()
    }

    fn users_on(&self, opcode: Opcode) -> impl Iterator<Item = Candidate> {
        let mut found = Vec::new();
        for rule in &self.users.rules {
            for (at, pattern) in rule.patterns.iter().enumerate() {
                if pattern.operation().admits(opcode) && pattern.is_in(self.release) {
                    found.push((pattern, Candidate::Users { rule: rule.clone(), pattern: at }));
                }
            }
        }
        found.sort_by(|a, b| a.0.priority(b.0));
        found.into_iter().map(|(_, candidate)| candidate)
    }
}

fn has_vectors(f: &Function, inst: &Inst) -> bool {
    let is_vector = |reg: Reg| {
        let bank = f.reg(reg).constraint.and_then(Constraint::bank);
        f.ty(reg).is_vector() || bank.is_some_and(|bank| bank.holds_vectors())
    };
    let results = inst.result_count();
    let is_value =
        |(position, operand): &(usize, &Operand)| *position < results || !operand.is_def();
    inst.operands.iter().enumerate().filter(is_value).filter_map(|it| it.1.as_reg()).any(is_vector)
}
