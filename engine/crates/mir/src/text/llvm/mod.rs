//! The outline of an LLVM IR module: where each top-level item is, read only when it is needed.
//!
//! The module in a MIR file is only carried through, so nothing here reports an error. What the
//! IR translator reads closely, it reports on.

mod globals;
mod initializer;
mod types;

use std::ops::Range;
use std::sync::Mutex;

pub use initializer::{Initializer, open_bracket};
use rustc_hash::FxHashMap;
pub use types::{Type, address_space};

use super::Cursor;
use super::cursor::{byte_set, lines_of};
use crate::diag::Span;
use crate::mir::Name;

pub struct Outline<'a> {
    pub text: &'a str,
    pub triple: Option<&'a str>,
    pub data_layout: Option<&'a str>,
    pub functions: Vec<FunctionItem<'a>>,
    /// What follows each `@name =`.
    variables: Vec<(&'a str, Range<usize>)>,
    type_definitions: FxHashMap<&'a str, Range<usize>>,
    types: Mutex<FxHashMap<Name, Type>>,
    attribute_groups: FxHashMap<u32, Range<usize>>,
    pub metadata: FxHashMap<u32, &'a str>,
    /// Where the first few lines that are no item start.
    pub unread: Vec<Span>,
}

pub struct FunctionItem<'a> {
    /// As written after the `@`.
    pub name: &'a str,
    /// From after `define` or `declare` to the `@`.
    pub prefix: Range<usize>,
    /// Inside the parentheses.
    pub parameters: Range<usize>,
    pub attributes: Range<usize>,
    /// Inside the braces. `None` for a declaration.
    pub body: Option<Range<usize>>,
}

/// Whether `text` is IR and not MIR.
pub fn is_ir(text: &str) -> bool {
    let verdict = |(_, line): (usize, &str)| match line.trim_ascii_start() {
        _ if line.starts_with("---") || line.starts_with("body:") => Some(false),
        code if code.starts_with("bb.") && !text.contains("define ") => Some(false),
        code if code.starts_with("define ") || code.starts_with("declare ") => Some(true),
        _ => None,
    };
    lines_of(text, 0..text.len()).find_map(verdict).unwrap_or(false)
        && !text.contains("# Machine code for function")
}

impl<'a> Outline<'a> {
    pub fn read(text: &'a str, range: Range<usize>) -> Self {
        let mut outline = Self {
            text,
            triple: None,
            data_layout: None,
            functions: Vec::new(),
            variables: Vec::new(),
            type_definitions: FxHashMap::default(),
            types: Mutex::default(),
            attribute_groups: FxHashMap::default(),
            metadata: FxHashMap::default(),
            unread: Vec::new(),
        };
        let mut cursor = Cursor::free_form(text, range.clone());
        while !cursor.is_done() {
            let start = cursor.offset();
            match outline.item(&mut cursor, range.end) {
                Some(end) => cursor = Cursor::free_form(text, end..range.end),
                None => {
                    cursor = Cursor::free_form(text, start..range.end);
                    if outline.unread.len() < 3 {
                        outline.unread.push(cursor.next_span());
                    }
                    cursor.next_line();
                }
            }
        }
        outline
    }

    pub fn cursor(&self, range: &Range<usize>) -> Cursor<'a> {
        Cursor::free_form(self.text, range.clone())
    }

    /// Notes the item at the cursor, and returns where it ends.
    fn item(&mut self, cursor: &mut Cursor<'a>, limit: usize) -> Option<usize> {
        let text = self.text;
        let rest_of_item =
            |cursor: &Cursor| cursor.offset()..item_end(text, cursor.offset(), limit);
        if let sigil @ (b'%' | b'@' | b'!') = cursor.peek() {
            cursor.advance(1);
            let name = cursor.name().ok()?;
            cursor.expect(b'=').ok()?;
            let is_type = cursor.eat_word("type");
            let rest = rest_of_item(cursor);
            match sigil {
                b'%' if is_type => _ = self.type_definitions.insert(name, rest.clone()),
                b'@' => self.variables.push((name, rest.clone())),
                _ => self.metadata.extend(name.parse().map(|number| (number, &text[rest.clone()]))),
            }
            return Some(rest.end);
        }
        match cursor.word() {
            "target" => {
                let field = if cursor.word() == "triple" {
                    &mut self.triple
                } else {
                    &mut self.data_layout
                };
                cursor.expect(b'=').ok()?;
                *field = Some(cursor.quoted().ok()?.trim_matches('"'));
                Some(cursor.offset())
            }
            "attributes" => {
                cursor.expect(b'#').ok()?;
                let number = cursor.number().ok()?;
                cursor.expect(b'=').ok()?;
                let rest = rest_of_item(cursor);
                self.attribute_groups.insert(number, rest.clone());
                Some(rest.end)
            }
            keyword @ ("define" | "declare") => self.function(cursor, keyword == "define", limit),
            "source_filename" | "module" | "uselistorder" | "uselistorder_bb" => {
                Some(rest_of_item(cursor).end)
            }
            word if word.starts_with('$') || cursor.peek() == b'^' => {
                Some(rest_of_item(cursor).end)
            }
            _ => None,
        }
    }

    fn function(&mut self, cursor: &mut Cursor<'a>, has_body: bool, limit: usize) -> Option<usize> {
        let start = cursor.offset();
        let mut line = Cursor::by_lines(self.text, start..limit);
        line.verbatim(b"@").ok()?;
        let prefix = start..line.offset();
        *cursor = self.cursor(&(prefix.end..limit));
        cursor.expect(b'@').ok()?;
        let name = cursor.name().ok()?;
        let open = Some(cursor.offset()).filter(|_| cursor.peek() == b'(')?;
        let close = closing_bracket(self.text, open, limit);
        let after = (close + 1).min(limit);
        let (mut attributes, mut body) = (after..after, None);
        if has_body {
            *cursor = self.cursor(&(after..limit));
            _ = cursor.verbatim(b"{");
            attributes.end = cursor.offset();
            let end = closing_bracket(self.text, attributes.end, limit);
            body = Some((attributes.end + 1).min(end)..end);
        } else {
            attributes.end = item_end(self.text, after, limit);
        }
        let end = body.as_ref().map_or(attributes.end, |body| (body.end + 1).min(limit));
        self.functions.push(FunctionItem {
            name,
            prefix,
            parameters: open + 1..close,
            attributes,
            body,
        });
        Some(end)
    }
}

/// The end of the line, or of a later one if a bracket is open.
fn item_end(text: &str, start: usize, limit: usize) -> usize {
    scan(text, start, limit, |byte, depth| byte == b'\n' && depth == 0)
}

fn closing_bracket(text: &str, open: usize, limit: usize) -> usize {
    scan(text, open, limit, |byte, depth| matches!(byte, b')' | b'}') && depth == 1)
}

/// Finds the first byte outside strings and comments at which `stop` holds, given the depth.
fn scan(text: &str, mut at: usize, limit: usize, stop: impl Fn(u8, usize) -> bool) -> usize {
    const MATTERS: [bool; 256] = byte_set(b"()[]{}\";\n");
    let bytes = &text.as_bytes()[..limit];
    let length_to = |at: usize, end| memchr::memchr2(end, b'\n', &bytes[at + 1..]);
    let mut depth = 0usize;
    while let Some(skipped) =
        bytes.get(at..).and_then(|rest| rest.iter().position(|&it| MATTERS[usize::from(it)]))
    {
        at += skipped;
        let byte = bytes[at];
        if stop(byte, depth) {
            return at;
        }
        match byte {
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            b'"' => at += length_to(at, b'"').map_or(0, |length| length + 1),
            b';' => at += length_to(at, b'\n').unwrap_or(limit),
            _ => {}
        }
        at += 1;
    }
    limit
}
