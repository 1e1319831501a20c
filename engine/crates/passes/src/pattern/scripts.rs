//! From a rule's `[{ … }]` to a script that can run.

use std::sync::Arc;

use gisel_cxx::{Function, Origin, Type};
use gisel_mir::diag::Span;

use super::Host;
use super::cxx::{self, Meaning, Script};
use super::rule::Node;
use super::tablegen::Result;

/// Some C++, and the span of the clause that has it.
#[derive(Clone, Copy)]
pub struct Code<'c> {
    pub text: &'c str,
    pub span: Span,
}

/// A variable that the match fills for the apply.
pub struct MatchData<'r> {
    pub name: &'r str,
    pub ty: Code<'r>,
}

impl Code<'_> {
    fn origin(self, host: &Host) -> Origin {
        Origin { text: self.text.into(), span: Some((host.locate)(self.text, self.span)) }
    }
}

pub fn script(
    host: &Host,
    nodes: &[Node],
    data: &[MatchData],
    guards: &[Code],
    applies: &[Code],
) -> Result<Arc<Script>> {
    let read = |all: &[Code]| -> Result<Vec<_>> {
        all.iter().map(|code| Function::of_statements(code.origin(host))).collect()
    };
    let mut names = cxx::names_in(nodes);
    for MatchData { name, ty } in data {
        names.push((cxx::spelling(name), Meaning::Data(Type::parse(ty.origin(host))?)));
    }
    let everyday = match guards {
        [guard] if !host.wants_notes => cxx::everyday::read(guard.text),
        _ => None,
    };
    let script = Script {
        everyday,
        program: host.cxx.clone(),
        guards: read(guards)?,
        applies: read(applies)?,
        names,
        is_users: host.wants_notes,
    };
    if script.is_users {
        script.survey()?;
    }
    Ok(Arc::new(script))
}
