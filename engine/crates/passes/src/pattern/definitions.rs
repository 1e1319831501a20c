//! Compiling one rule of a built-in file, without reading the others.

use gisel_mir::mir::Opcode;
use gisel_tablegen::index::Entry;
use gisel_tablegen::parse_part;

use super::{Host, Rule, compile_all};

pub fn compile_alone(text: &str, entry: &Entry<Opcode>, host: &Host) -> Option<Rule> {
    // A third of the rules are such, and need not even be parsed.
    if let Some(hook) = entry.plain_hook {
        return Some(Rule::on_opcodes(entry.name, entry.roots, (host.rewrite)(hook)?));
    }
    let spans = entry.helpers.iter().chain([&entry.span]);
    let statements: Vec<_> =
        spans.map(|&span| parse_part(text, span).ok()).collect::<Option<_>>()?;
    let mut file = compile_all(statements.iter().collect(), host);
    debug_assert_eq!(file.diagnostics, [], "{}", entry.name);
    file.rules.pop()
}
