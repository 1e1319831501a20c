//! Combine rules as LLVM's MIR patterns write them: reading, ranking, matching and applying.
//!
//! Text goes through `tablegen` to records, through `clause` and `fragment` to lists of
//! instructions, and through `tree` and `plan` to a [`Rule`], which a [`Matcher`] runs.

mod apply;
mod clause;
mod compile;
mod cxx;
mod definitions;
mod feeding;
mod fragment;
mod guards;
mod matcher;
mod matching;
mod packed;
mod plan;
mod questions;
mod rank;
pub mod rule;
mod scripts;
mod sources;
pub(crate) mod tablegen;
mod tree;
mod vocabulary;

use std::sync::{Arc, LazyLock};

pub use cxx::listing as cxx_listing;
pub use definitions::{compile_alone, compile_parts};
pub use feeding::Feeding;
use gisel_cxx::Program;
use gisel_mir::diag::{Diagnostic, Source, Span};
use gisel_mir::mir::Name;
pub use matcher::{Context, Matcher, Rewrite};
pub use packed::{pack, unpack};
pub use questions::{Knowledge, Question};
pub use rule::{Alternative, Rule};
pub use sources::Sources;
use tablegen::{Records, Statement, Value};
pub use vocabulary::words;

/// A condition written in Rust. `[{ rust::name }]` in a match calls it.
pub type GuardFn = fn(&Matcher) -> Option<()>;
/// The rest of a match, and its apply, written in Rust.
pub type RewriteFn = fn(&Matcher) -> Option<Rewrite>;

/// What a rule file may refer to besides its own definitions.
pub struct Host<'a> {
    pub guard: &'a dyn Fn(&str) -> Option<GuardFn>,
    pub rewrite: &'a dyn Fn(&str) -> Option<RewriteFn>,
    pub built_in: &'a dyn Fn(&str) -> Option<&'static Rule>,
    pub is_group: &'a dyn Fn(&str) -> bool,
    /// The functions that its code may call.
    pub cxx: Arc<Program>,
    /// Where some code is in the text as it was given, from the span of its clause.
    pub locate: &'a dyn Fn(&str, Span) -> Span,
    /// Whether the text is the user's, which is checked and gets notes on what
    /// `llvm-tblgen-22` would not accept.
    pub wants_notes: bool,
}

#[derive(Default)]
pub struct RuleFile {
    pub rules: Vec<Rule>,
    /// Each group's name and members.
    pub groups: Vec<(Name, Vec<Name>)>,
    pub diagnostics: Vec<Diagnostic>,
}

/// Reads every rule that it can. A rule with an error is reported and left out.
pub fn read(text: &str, host: &Host) -> RuleFile {
    match tablegen::parse(text) {
        Ok(statements) => compile_all(statements.iter().map(|it| &it.0).collect(), host),
        Err(error) => RuleFile::failed(*error),
    }
}

fn compile_all(statements: Vec<&Statement>, host: &Host) -> RuleFile {
    let is_symbol = |name: &str| {
        vocabulary::is_known(name) || (host.is_group)(name) || (host.built_in)(name).is_some()
    };
    match tablegen::evaluate(statements, prelude(), &is_symbol) {
        Ok(records) => collect(&records, host),
        Err(error) => RuleFile::failed(*error),
    }
}

impl RuleFile {
    fn failed(error: Diagnostic) -> Self {
        Self { diagnostics: vec![error], ..Self::default() }
    }
}

fn prelude() -> Option<&'static Records<'static>> {
    static STATEMENTS: LazyLock<Vec<(Statement, Span)>> =
        LazyLock::new(|| tablegen::parse(include_str!("prelude.td")).unwrap_or_default());
    static RECORDS: LazyLock<Option<Records>> = LazyLock::new(|| {
        tablegen::evaluate(STATEMENTS.iter().map(|it| &it.0), None, &vocabulary::is_known).ok()
    });
    RECORDS.as_ref()
}

fn collect<'r>(records: &'r Records<'r>, host: &Host) -> RuleFile {
    let mut file = RuleFile::default();
    for &(path, span) in &records.includes {
        if !path.starts_with("llvm/") {
            let warning = Diagnostic::warning(format!("gisel does not read the file {path}"));
            let help = "paste what the rules need from it; LLVM's own definitions are built in";
            file.diagnostics.push(warning.at(span).about(Source::Rules).with_help(help));
        }
    }
    for record in records.own().iter().filter(|record| !record.name.is_empty()) {
        if record.is_a("GICombineRule") {
            let mut reader = clause::Reader { records, notes: host.wants_notes.then(Vec::new) };
            match compile::compile(&mut reader, record, host) {
                Ok(rule) => {
                    file.rules.push(rule);
                    file.diagnostics.extend(reader.notes.into_iter().flatten());
                }
                Err(error) => file.diagnostics.push(*error),
            }
        } else if let Some(members) = record.field("Rules").and_then(Value::as_list) {
            let members = members.iter().filter_map(|member| records.name(member));
            file.groups.push((record.name.clone(), members.map(Name::from).collect()));
        }
    }
    file
}
