//! One built-in pattern. A packed one is ranked and screened as it is, and unpacked only to be tried.

use std::cmp::Ordering;
use std::sync::OnceLock;

use gisel_mir::config::{Choice, Release};
use gisel_mir::diag::Span;

use super::pattern::Pattern;
use super::screen::Screen;
use super::{Hooks, Rule, packed};

pub struct BuiltIn {
    /// That of its rule.
    pub name: &'static str,
    /// That of its theme.
    pub text: &'static str,
    pub(super) head: Head,
    pub(super) body: Body,
}

/// What is asked of every pattern on an opcode.
pub(super) struct Head {
    /// Its rule's place in the theme.
    pub span: Span,
    pub screen: Screen,
    /// A mark for each release that has it.
    pub releases: u32,
}

pub(super) enum Body {
    Compiled(&'static Pattern),
    Packed {
        /// How many patterns of all the themes have a higher priority.
        rank: usize,
        bytes: &'static [u8],
        hooks: &'static Hooks,
        unpacked: OnceLock<Box<Pattern>>,
    },
}

impl BuiltIn {
    pub(super) fn compiled(text: &'static str, rule: &'static Rule, it: &'static Pattern) -> Self {
        Self { name: &rule.name, text, head: Head::of(rule, it), body: Body::Compiled(it) }
    }

    pub fn pattern(&self) -> &Pattern {
        match &self.body {
            Body::Compiled(pattern) => pattern,
            Body::Packed { bytes, hooks, unpacked, .. } => {
                unpacked.get_or_init(|| packed::pattern(bytes, hooks))
            }
        }
    }

    pub fn span(&self) -> Span {
        self.head.span
    }

    pub fn is_in(&self, release: Release) -> bool {
        self.head.releases & mark(release) != 0
    }

    pub(super) fn priority(&self, other: &Self) -> Ordering {
        match (&self.body, &other.body) {
            (Body::Packed { rank, .. }, Body::Packed { rank: others, .. }) => rank.cmp(others),
            _ => self.pattern().priority(other.pattern()),
        }
    }
}

impl Head {
    pub fn of(rule: &Rule, pattern: &Pattern) -> Self {
        let releases = Release::VALUES.iter().map(|&(release, _)| release);
        let releases = releases.filter(|&release| pattern.is_in(release)).map(mark).sum();
        Self { span: rule.span, screen: Screen::of_pattern(pattern), releases }
    }
}

fn mark(release: Release) -> u32 {
    1 << (Release::NEWEST.number() - release.number())
}
