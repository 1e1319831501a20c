//! The patterns and cases that are switched on, in the order that they are tried.

use std::sync::{Arc, OnceLock};

use gisel_mir::config::Release;
use gisel_mir::diag::{Diagnostic, Source};
use gisel_mir::mir::{Constraint, Function, Inst, Name, Opcode, Operand, Reg};
use rustc_hash::FxHashSet;

use super::listing::{self, Listed};
use super::matcher::root_opcode;
use super::pattern::Pattern;
use super::screen::Screen;
use super::{Case, Library, Rule, Turn, UsersPatterns};
use crate::combine::Notes;

pub struct Rules {
    pub library: &'static Library,
    release: Release,
    users: UsersPatterns,
    off: FxHashSet<Name>,
    /// By opcode, for scalars and for vectors.
    candidates: Vec<[OnceLock<Vec<Screened>>; 2]>,
}

pub(super) type Screened = (Screen, Candidate);

#[derive(Clone)]
pub enum Candidate {
    Case(&'static Case),
    BuiltIn { text: &'static str, rule: &'static Rule, pattern: usize },
    Users { rule: Arc<Rule>, pattern: usize },
}

impl Candidate {
    pub fn name(&self) -> &str {
        match self {
            Self::Case(case) => case.name,
            Self::BuiltIn { rule, .. } => &rule.name,
            Self::Users { rule, .. } => &rule.name,
        }
    }

    pub(super) fn is_preparation(&self) -> bool {
        matches!(self, Self::Case(case) if case.turn == Turn::Preparation)
    }

    pub(super) fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Case(_) => None,
            Self::BuiltIn { rule, pattern, .. } => Some(&rule.patterns[*pattern]),
            Self::Users { rule, pattern } => Some(&rule.patterns[*pattern]),
        }
    }
}

impl Rules {
    pub fn new(library: &'static Library, release: Release, users: UsersPatterns) -> Self {
        let candidates = Opcode::ALL.iter().map(|_| Default::default()).collect();
        Self { library, release, users, off: FxHashSet::default(), candidates }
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
            Candidate::BuiltIn { text, rule, .. } => Notes { text, span: rule.span }.summary(),
            Candidate::Users { rule, .. } => {
                Notes { text: &self.users.text, span: rule.span }.summary()
            }
        }
    }

    /// What is tried on `inst`, in order.
    pub(super) fn candidates(&self, f: &Function, inst: &Inst) -> &[Screened] {
        let (opcode, has_vectors) = (root_opcode(inst.opcode), has_vectors(f, inst));
        let ranked = &self.candidates[opcode as usize][usize::from(has_vectors)];
        let screened =
            |it: Candidate| (it.pattern().map(Screen::of_pattern).unwrap_or_default(), it);
        ranked.get_or_init(|| self.ranked(opcode, has_vectors).into_iter().map(screened).collect())
    }

    fn ranked(&self, opcode: Opcode, has_vectors: bool) -> Vec<Candidate> {
        let cases = |turn: Turn| {
            let is_for_it = move |case: &&Case| {
                case.turn == turn && case.roots.iter().any(|it| it.admits(opcode))
            };
            self.library.cases().map(|(_, case)| case).filter(is_for_it).map(Candidate::Case)
        };
        let users = self.users.rules.iter().flat_map(|rule| {
            rooted_in(rule, opcode).map(|pattern| Candidate::Users { rule: rule.clone(), pattern })
        });
        let themes = self.library.themes().filter(|(_, it)| has_vectors || !it.is_for_vectors);
        let built_in = themes.flat_map(|(index, theme)| {
            self.library.rules_on(index, opcode).iter().flat_map(move |rule| {
                let text = theme.text;
                rooted_in(rule, opcode).map(move |pattern| Candidate::BuiltIn {
                    text,
                    rule,
                    pattern,
                })
            })
        });
        let replaced: FxHashSet<&str> =
            self.users.rules.iter().map(|it| it.name.as_str()).collect();
        let mut all: Vec<_> = (cases(Turn::Preparation).chain(by_priority(users)))
            .chain(cases(Turn::BeforePatterns))
            .chain(by_priority(built_in))
            .chain(cases(Turn::AfterPatterns))
            .collect();
        all.retain(|it| matches!(it, Candidate::Users { .. }) || !replaced.contains(it.name()));
        all.retain(|it| it.pattern().is_none_or(|it| it.is_in(self.release)));
        all.retain(|it| self.is_on(it.name()));
        all
    }
}

fn rooted_in(rule: &Rule, opcode: Opcode) -> impl Iterator<Item = usize> {
    (0..rule.patterns.len()).filter(move |&at| rule.patterns[at].operation().admits(opcode))
}

fn by_priority(patterns: impl Iterator<Item = Candidate>) -> Vec<Candidate> {
    let mut patterns: Vec<_> = patterns.collect();
    let order = |a: &Candidate, b: &Candidate| Some(a.pattern()?.priority(b.pattern()?));
    patterns.sort_by(|a, b| order(a, b).unwrap_or(std::cmp::Ordering::Equal));
    patterns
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
