//! The user's patterns, which share a text with their combine rules.

use std::sync::Arc;

use gisel_mir::diag::{Diagnostic, Source, Span};
use gisel_mir::text::Tidied;
use rustc_hash::FxHashSet;

use super::read::{self, Placed};
use super::{Library, Rule};
use crate::pattern::tablegen::{self, Statement};

/// Any of these makes a statement one of selection.
const CLASSES: [&str; 4] = ["Pat", "PatFrag", "PatFrags", "OutPatFrag"];

#[derive(Default)]
pub struct UsersPatterns {
    pub rules: Vec<Arc<Rule>>,
    /// What is wrong with them, placed in the text as it was given.
    pub diagnostics: Vec<Diagnostic>,
    /// The text, tidied, which their spans refer to.
    pub text: Arc<str>,
}

impl UsersPatterns {
    pub fn read(library: &'static Library, text: &str) -> Self {
        let sources = crate::pattern::Sources::of(text);
        let tidied = Tidied::new(&sources.tablegen);
        let Some([_, ours]) = divide(&tidied.text) else { return Self::default() };
        let statements = tablegen::parse(&ours).unwrap_or_default();
        let results = match read::evaluate(&statements, Some(library.vector_prelude())) {
            Ok(records) => read::rules(&statements, &records, Some(&library.selector.hooks)),
            Err(error) => vec![Err(*error)],
        };
        let mut found = Self { text: (*tidied.text).into(), ..Self::default() };
        for result in results {
            match result {
                Ok(rule) => found.rules.push(Arc::new(rule)),
                Err(error) => found.diagnostics.push(tidied.relocate(error).about(Source::Rules)),
            }
        }
        found
    }
}

/// The text for the combiner and that for the selector, each with the other's statements blanked
/// out. They are two languages, in which `i32` and `not` mean different things. `None` if it has
/// no pattern, or is not TableGen.
pub fn divide(text: &str) -> Option<[String; 2]> {
    words(text).find(|word| CLASSES.contains(word) || *word == "defm")?;
    let statements = tablegen::parse(text).ok()?;
    let words_of = |span: &Span| words(&text[span.range()]);

    let mut ours: FxHashSet<&str> = CLASSES.into_iter().collect();
    let multiclasses = statements.iter().filter(|it| matches!(it.0, Statement::Multiclass(_)));
    let multiclasses: Vec<_> = multiclasses.filter_map(|it| defined_name(&it.0)).collect();
    let mut is_selection = Vec::new();
    for (statement, span) in &statements {
        // Only the selector's prelude has multiclasses.
        let has = |wanted: &dyn Fn(&str) -> bool| words_of(span).any(wanted);
        let is_users = |it: &str| multiclasses.contains(&it) && defined_name(statement) != Some(it);
        let expands_prelude = has(&|it| it == "defm") && !has(&is_users);
        let builds_on_ours = expands_prelude || has(&|word| ours.contains(word));
        ours.extend(defined_name(statement).filter(|_| builds_on_ours));
        is_selection.push(builds_on_ours);
    }

    // Going back, a definition joins each side that has a use for it.
    let mut needed = [FxHashSet::default(), FxHashSet::default()];
    let mut texts = [text.as_bytes().to_vec(), text.as_bytes().to_vec()];
    for (placed, is_selection) in statements.iter().zip(is_selection).rev() {
        let (statement, span): &Placed = placed;
        let is_needed =
            |side: usize| defined_name(statement).is_some_and(|it| needed[side].contains(it));
        let for_selector = is_selection || is_needed(1);
        let for_combiner = !for_selector || !is_selection && is_needed(0);
        for (side, is_kept) in [for_combiner, for_selector].into_iter().enumerate() {
            match is_kept {
                true => needed[side].extend(words_of(span)),
                false => texts[side][span.range()].fill(b' '),
            }
        }
    }
    let [combiner, selector] = texts.map(String::from_utf8);
    Some([combiner.ok()?, selector.ok()?])
}

pub fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
}

pub fn defined_name<'a>(statement: &Statement<'a>) -> Option<&'a str> {
    match statement {
        Statement::Class(class) => Some(class.name),
        Statement::Multiclass(multiclass) => Some(multiclass.name),
        Statement::Defvar(variable) => Some(variable.name),
        other => read::name_of(other),
    }
}
