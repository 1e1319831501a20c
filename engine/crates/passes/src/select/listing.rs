//! The rules as data. Listing a built-in file only parses it.

use gisel_mir::diag::Span;
use gisel_mir::mir::Name;
use rustc_hash::FxHashSet;

use super::read::{Placed, is_rule, name_of};
use super::users::{defined_name, words};
use super::{Library, Theme, UsersPatterns};
use crate::combine::Notes;
use crate::pattern::tablegen;

/// A rule or a case.
#[derive(Clone)]
pub struct Listed {
    pub name: Name,
    /// `None` for the user's.
    pub theme: Option<&'static str>,
    pub summary: String,
    /// What LLVM's version of it gets wrong.
    pub fault: Option<String>,
    /// Its statement after those of its file that it needs. A case has none.
    pub source: Option<String>,
    /// Where the user's statement is.
    pub span: Option<Span>,
}

pub fn list(library: &Library, users: &UsersPatterns) -> Vec<Listed> {
    let own = users.rules.iter().map(|rule| {
        let notes = Notes { text: &users.text, span: rule.span };
        let (summary, source) = (notes.summary(), Some(notes.definition().into()));
        Listed {
            name: rule.name.clone(),
            theme: None,
            summary,
            fault: None,
            source,
            span: Some(rule.span),
        }
    });
    let mut seen = FxHashSet::default();
    let all = own.chain(library.listed().iter().cloned());
    all.filter(|it| seen.insert(it.name.clone())).collect()
}

pub fn built_in(library: &Library) -> Vec<Listed> {
    let rules = library.themes().flat_map(|(_, theme)| rules_of(theme));
    let cases = library.cases().map(|(theme, case)| {
        let (summary, fault) = (case.notes().0.into(), case.notes().1.map(String::from));
        Listed {
            name: case.name.into(),
            theme: Some(theme),
            summary,
            fault,
            source: None,
            span: None,
        }
    });
    rules.chain(cases).collect()
}

fn rules_of(&Theme { name: theme, text, .. }: &'static Theme) -> Vec<Listed> {
    let statements = tablegen::parse(text).unwrap_or_default();
    let listed = |(index, (statement, span)): (usize, &Placed)| {
        let name = name_of(statement).filter(|_| is_rule(statement))?.into();
        let notes = Notes { text, span: *span };
        let source = Some(notes.source(helpers(text, &statements[..index], *span).into_iter()));
        Some(Listed {
            name,
            theme: Some(theme),
            summary: notes.summary(),
            fault: notes.fault(),
            source,
            span: None,
        })
    };
    statements.iter().enumerate().filter_map(listed).collect()
}

/// Those of the `earlier` statements that a rule needs, in their order.
fn helpers(text: &str, earlier: &[Placed], rule: Span) -> Vec<Span> {
    let mut needed: FxHashSet<&str> = words(&text[rule.range()]).collect();
    let mut found = Vec::new();
    for (statement, span) in earlier.iter().rev().filter(|it| !is_rule(&it.0)) {
        if defined_name(statement).is_some_and(|name| needed.contains(name)) {
            needed.extend(words(&text[span.range()]));
            found.push(*span);
        }
    }
    found.reverse();
    found
}
