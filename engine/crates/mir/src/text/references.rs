//! What a function's MIR names in the IR module. llc refuses a name that is not there.

use std::cell::LazyCell;

use memchr::memmem;
use rustc_hash::{FxHashMap, FxHashSet};

use super::cursor::{Cursor, is_word_byte};
use super::documents::Document;
use super::llvm::{FunctionItem, Outline};
use super::scan::lines_of;
use super::unescaped;
use crate::diag::{Diagnostic, Span};
use crate::limits;

/// At most one warning for each function, and a note on the definitions that have no MIR.
pub fn mismatches(outline: &Outline, documents: &[Document]) -> Vec<Diagnostic> {
    let functions = || outline.functions.iter().map(|item| (unescaped(item.name), item));
    let by_name: FxHashMap<_, _> = functions().collect();
    let variables = outline.variables.iter().map(|(name, _)| unescaped(name));
    let globals = by_name.keys().cloned().chain(variables).collect();
    let is_closely_read = outline.text.len() <= limits::CLOSELY_READ_BYTES;
    let has_own_nodes = is_closely_read
        && memmem::find(outline.text.as_bytes(), b"\nmachineMetadataNodes:\n").is_some();
    let names = Names { outline, globals, has_own_nodes };
    let warning = |document: &Document| match by_name.get(document.name.as_bytes()) {
        Some(_) if !is_closely_read => None,
        Some(item) => names.first_unknown(item, document),
        None => Some(missing(&format!("@{}", document.name), document.title)),
    };
    let mut found: Vec<_> = documents.iter().filter_map(warning).take(limits::MESSAGES).collect();

    let with_mir: FxHashSet<_> = documents.iter().map(|it| it.name.as_bytes()).collect();
    let mut others =
        functions().filter(|(name, item)| item.body.is_some() && !with_mir.contains(&name[..]));
    if let Some((_, first)) = others.next() {
        let more = match others.count() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        let message = format!("the IR defines @{}{more}, with no MIR to run on", first.name);
        found.push(Diagnostic::note(message));
    }
    found
}

fn missing(what: &str, span: Option<Span>) -> Diagnostic {
    Diagnostic::warning(format!("the IR module has no {what}")).at(span)
}

struct Names<'a> {
    outline: &'a Outline<'a>,
    globals: FxHashSet<Vec<u8>>,
    /// Whether the file numbers metadata outside its module too.
    has_own_nodes: bool,
}

impl Names<'_> {
    fn first_unknown(&self, item: &FunctionItem, document: &Document) -> Option<Diagnostic> {
        let text = self.outline.text;
        let locals = LazyCell::new(|| locals(text, item));
        // Numbers stand for values with no name, and quotes may hold anything.
        let is_local = |name: &str| {
            name.starts_with(|c: char| c == '"' || c.is_ascii_digit()) || locals.contains(name)
        };
        lines_of(text, document.body.clone()).find_map(|(start, line)| {
            let code = line.split([';', '#', '&', '"']).next().unwrap_or_default();
            code.match_indices(['@', '!', '.']).find_map(|(at, sigil)| {
                let mut cursor = Cursor::by_lines(text, start + at + 1..start + line.len());
                let (name, before) = (cursor.name().ok()?, code[..at].trim_start());
                let (is_known, kind) = match sigil {
                    "@" => (self.is_global(name), "@"),
                    "!" => (self.is_node(name), "!"),
                    _ if before.ends_with("%ir") => (is_local(name), "value %"),
                    _ if before.ends_with("%ir-block") || is_block_number(before) => {
                        (is_local(name), "block %")
                    }
                    _ => return None,
                };
                let span = cursor.span_from(start + at + 1);
                (!is_known).then(|| missing(&format!("{kind}{name}"), Some(span)))
            })
        })
    }

    fn is_global(&self, name: &str) -> bool {
        name.starts_with("llvm.") || self.globals.contains(&unescaped(name))
    }

    fn is_node(&self, name: &str) -> bool {
        let is_defined = |number| self.has_own_nodes || self.outline.metadata.contains_key(&number);
        name.parse().ok().is_none_or(is_defined)
    }
}

fn is_block_number(text: &str) -> bool {
    text.strip_prefix("bb.").is_some_and(|digits| digits.parse::<u32>().is_ok())
}

/// Every word of the function, among which are the names of its values and blocks.
fn locals<'t>(text: &'t str, item: &FunctionItem) -> FxHashSet<&'t str> {
    let end = item.body.as_ref().map_or(item.parameters.end, |body| body.end);
    let is_in_word = |c: char| u8::try_from(c).is_ok_and(is_word_byte);
    text[item.parameters.start..end].split(|c| !is_in_word(c)).collect()
}
