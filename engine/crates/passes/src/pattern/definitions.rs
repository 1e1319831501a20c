//! Compiling one rule of a built-in file, without reading the others.

use gisel_mir::diag::Span;
use gisel_mir::mir::Opcode;
use gisel_tablegen::index::Entry;
use gisel_tablegen::parse_part;

use super::{Host, Rule, compile_all};

pub fn compile_alone(text: &str, entry: &Entry<Opcode>, host: &Host) -> Option<Rule> {
    // A third of the rules are such, and need not even be parsed.
    if let Some(hook) = entry.plain_hook {
        return Some(Rule::on_opcodes(entry.name, entry.roots, hook, (host.rewrite)(hook)?));
    }
    compile_parts(text, entry.helpers.iter().chain([&entry.span]), host)
}

/// The rule that the last of these statements defines.
pub fn compile_parts<'s>(
    text: &str,
    spans: impl IntoIterator<Item = &'s Span>,
    host: &Host,
) -> Option<Rule> {
    let statements = spans.into_iter().map(|&span| parse_part(text, span).ok());
    let statements: Vec<_> = statements.collect::<Option<_>>()?;
    let mut file = compile_all(statements.iter().collect(), host);
    debug_assert_eq!(file.diagnostics, []);
    file.rules.pop()
}
