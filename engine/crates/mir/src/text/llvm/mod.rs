//! The outline of an LLVM IR module: where each top-level item is, read only when it is needed.
//!
//! The module in a MIR file is only carried through. What the IR translator reads closely, it
//! reports on.

mod globals;
mod initializer;
mod types;

use std::ops::Range;
use std::sync::Mutex;

pub use initializer::{Initializer, open_bracket};
use rustc_hash::FxHashMap;
use smallvec::SmallVec;
pub use types::{Type, address_space};

use super::Cursor;
use super::scan::{Lanes, is, lines_of, offsets};
use crate::diag::{Diagnostic, Span};
use crate::mir::Name;

pub struct Outline<'a> {
    pub text: &'a str,
    pub triple: Option<&'a str>,
    pub data_layout: Option<&'a str>,
    pub functions: Vec<FunctionItem<'a>>,
    /// What follows each `@name =`.
    pub variables: Vec<(&'a str, Range<usize>)>,
    type_definitions: FxHashMap<&'a str, Range<usize>>,
    types: Mutex<FxHashMap<Name, Type>>,
    pub attribute_groups: FxHashMap<u32, Range<usize>>,
    pub metadata: FxHashMap<u32, &'a str>,
    /// The list that `!llvm.module.flags` names.
    module_flags: &'a str,
    /// What follows the `=` of each node, named or not.
    pub metadata_ranges: Vec<Range<usize>>,
    /// The first few lines that are no item, and brackets that are not closed.
    pub problems: Vec<Diagnostic>,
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
    ir_in(text).is_some()
}

/// The part of `text` that is IR to translate. `None` for MIR.
pub fn ir_in(text: &str) -> Option<Range<usize>> {
    if is_plain_ir(text) { Some(0..text.len()) } else { before_empty_functions(text) }
}

/// The module in what `llc -stop-before=irtranslator` prints, whose functions have no blocks yet.
fn before_empty_functions(text: &str) -> Option<Range<usize>> {
    let first = super::documents::first_code(text, 0..text.len())?.range().start;
    let start = text.len() - text[first..].strip_prefix("--- |")?.len();
    let end = start + memchr::memmem::find(&text.as_bytes()[start..], b"\n...")?;
    let functions = &text[end..];
    let is_empty = |at: usize| {
        let body = functions[at..].split_once('|').map_or("", |it| it.1.trim_start());
        body.is_empty() || body.starts_with("...")
    };
    let mut bodies = memchr::memmem::find_iter(functions.as_bytes(), b"\nbody:").peekable();
    let has_failed =
        || functions.lines().any(|it| it.starts_with("failedISel:") && it.ends_with("true"));
    (bodies.peek().is_some() && bodies.all(is_empty) && !has_failed()).then_some(start..end)
}

fn is_plain_ir(text: &str) -> bool {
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
            module_flags: "",
            metadata_ranges: Vec::new(),
            problems: Vec::new(),
        };
        let mut cursor = Cursor::free_form(text, range.clone());
        while !cursor.is_done() {
            let (start, known) = (cursor.offset(), outline.problems.len());
            match outline.item(&mut cursor, range.end) {
                Some(end) => cursor = Cursor::free_form(text, end..range.end),
                None if outline.problems.len() > known => {
                    cursor =
                        Cursor::free_form(text, next_function(text, start, range.end)..range.end);
                }
                None => {
                    cursor = Cursor::free_form(text, start..range.end);
                    let error = Diagnostic::error("this is not part of an IR module");
                    let help = "instructions go inside 'define … { … }'";
                    outline.report(error.at(cursor.next_span()).with_help(help));
                    cursor.next_line();
                }
            }
        }
        outline
    }

    /// What `!7` stands for. A node that is written out stands for itself.
    pub fn node<'n>(&'n self, written: &'n str) -> Option<&'n str> {
        match written.strip_prefix('!')?.parse() {
            Ok(number) => self.metadata.get(&number).copied(),
            Err(_) => Some(written),
        }
    }

    pub fn cursor(&self, range: &Range<usize>) -> Cursor<'a> {
        Cursor::free_form(self.text, range.clone())
    }

    /// Notes the item at the cursor, and returns where it ends.
    fn item(&mut self, cursor: &mut Cursor<'a>, limit: usize) -> Option<usize> {
        let text = self.text;
        let rest_of_item = |outline: &mut Self, cursor: &Cursor| {
            cursor.offset()..outline.item_end(cursor.offset(), limit)
        };
        if let sigil @ (b'%' | b'@' | b'!') = cursor.peek() {
            let start = cursor.offset();
            cursor.advance(1);
            let name = cursor.name().ok()?;
            let place = cursor.span_from(start);
            cursor.expect(b'=').ok()?;
            let is_type = cursor.eat_word("type");
            let rest = rest_of_item(self, cursor);
            if sigil == b'!' {
                self.metadata_ranges.push(rest.clone());
            }
            let is_repeated = match (sigil, name.parse()) {
                (b'%', _) if !is_type => return None,
                (b'%', _) => self.type_definitions.insert(name, rest.clone()).is_some(),
                (b'!', Ok(number)) => self.metadata.insert(number, &text[rest.clone()]).is_some(),
                _ => false,
            };
            if sigil == b'@' {
                self.variables.push((name, rest.clone()));
            } else if name == "llvm.module.flags" {
                self.module_flags = &text[rest.clone()];
            }
            if is_repeated {
                let message = format!("{}{name} is defined twice", char::from(sigil));
                self.report(Diagnostic::error(message).at(place));
            }
            return Some(rest.end);
        }
        match cursor.word() {
            "target" => {
                let field = match cursor.word() {
                    "triple" => &mut self.triple,
                    "datalayout" => &mut self.data_layout,
                    _ => return None,
                };
                cursor.expect(b'=').ok()?;
                *field = Some(cursor.quoted().ok()?.trim_matches('"'));
                Some(cursor.offset())
            }
            "attributes" => {
                cursor.expect(b'#').ok()?;
                let number = cursor.number().ok()?;
                cursor.expect(b'=').ok()?;
                let rest = rest_of_item(self, cursor);
                self.attribute_groups.insert(number, rest.clone());
                Some(rest.end)
            }
            keyword @ ("define" | "declare") => self.function(cursor, keyword == "define", limit),
            "source_filename" | "module" | "uselistorder" | "uselistorder_bb" => {
                Some(rest_of_item(self, cursor).end)
            }
            word if word.starts_with('$') || cursor.peek() == b'^' => {
                Some(rest_of_item(self, cursor).end)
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
        let close = self.closing_bracket(open, limit)?;
        let after = (close + 1).min(limit);
        let (mut attributes, mut body) = (after..after, None);
        if has_body {
            *cursor = self.cursor(&(after..limit));
            attributes.end = self.body_start(cursor)?;
            let end = self.closing_bracket(attributes.end, limit)?;
            body = Some(attributes.end + 1..end);
        } else {
            attributes.end = self.item_end(after, limit);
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

    fn report(&mut self, problem: Diagnostic) {
        if self.problems.len() < 3 {
            self.problems.push(problem);
        }
    }

    /// Skips a definition's attributes, and returns where its `{` is.
    fn body_start(&mut self, cursor: &mut Cursor<'a>) -> Option<usize> {
        while cursor.peek() != b'{' {
            // A constant or a node among them may have braces of its own.
            let is_sound = match cursor.peek_word() {
                _ if cursor.eat(b'!') => cursor.skip_item().is_ok(),
                "prefix" | "prologue" => (0..3).all(|_| cursor.skip_item().is_ok()),
                "define" | "declare" => false,
                _ => !matches!(cursor.peek(), b'}' | b'%') && cursor.skip_item().is_ok(),
            };
            if !is_sound {
                self.report(*cursor.expected::<()>("'{' before the function's body").err()?);
                return None;
            }
        }
        Some(cursor.offset())
    }

    /// The end of the line, or of a later one if a bracket is open.
    fn item_end(&mut self, start: usize, limit: usize) -> usize {
        let found = scan(self.text, start, limit, |byte, depth| byte == b'\n' && depth == 0);
        found.unwrap_or_else(|stray| {
            self.report(stray.error(self.text));
            next_function(self.text, start, limit)
        })
    }

    fn closing_bracket(&mut self, open: usize, limit: usize) -> Option<usize> {
        let found =
            scan(self.text, open, limit, |byte, depth| matches!(byte, b')' | b'}') && depth == 1);
        found.map_err(|stray| self.report(stray.error(self.text))).ok()
    }
}

/// Where the next line that starts a function is, which is where to go on after an error.
fn next_function(text: &str, start: usize, limit: usize) -> usize {
    let mut later = lines_of(text, start..limit).skip(1);
    later.find(|(_, line)| starts_function(line.as_bytes())).map_or(limit, |(at, _)| at)
}

fn starts_function(line: &[u8]) -> bool {
    let code = line.trim_ascii_start();
    code.starts_with(b"define ") || code.starts_with(b"declare ")
}

/// The offset of a bracket that has no partner.
struct Stray(usize);

impl Stray {
    fn error(&self, text: &str) -> Diagnostic {
        let bracket = &text[self.0..=self.0];
        let fault = if "([{".contains(bracket) { "is never closed" } else { "closes nothing" };
        Diagnostic::error(format!("this '{bracket}' {fault}")).at(Span::new(self.0, self.0 + 1))
    }
}

/// Finds the first byte outside strings and comments at which `stop` holds, given the depth.
fn scan(
    text: &str,
    mut at: usize,
    limit: usize,
    stop: impl Fn(u8, usize) -> bool,
) -> Result<usize, Stray> {
    let bytes = &text.as_bytes()[..limit];
    let length_to = |at: usize, end| memchr::memchr2(end, b'\n', &bytes[at + 1..]);
    let mut open = SmallVec::<[usize; 8]>::new();
    let start = at.min(limit);
    for found in offsets(&bytes[start..], |[byte, ..]| is_structure(byte)) {
        if start + found < at {
            continue;
        }
        at = start + found;
        let (byte, depth) = (bytes[at], open.len());
        match byte {
            b'(' | b'[' | b'{' => open.push(at),
            b')' | b']' | b'}' => {
                let partner = open.pop().ok_or(Stray(at))?;
                if !matches!([bytes[partner], byte], [b'(', b')'] | [b'[', b']'] | [b'{', b'}']) {
                    return Err(Stray(if byte == b'}' { partner } else { at }));
                }
            }
            b'"' => {
                at += length_to(at, b'"')
                    .filter(|it| bytes[at + 1 + it] == b'"')
                    .map_or(0, |it| it + 1)
            }
            b';' => at += length_to(at, b'\n').unwrap_or(limit),
            _ if depth > 0 && starts_function(&bytes[at + 1..limit.min(at + 16)]) => break,
            _ => {}
        }
        if stop(byte, depth) {
            return Ok(at);
        }
        at += 1;
    }
    open.last().map_or(Ok(limit), |&bracket| Err(Stray(bracket)))
}

/// Brackets, line ends, and what starts a string or a comment.
#[inline(always)]
fn is_structure(byte: Lanes) -> Lanes {
    // One bit tells the parentheses apart, and another tells a square bracket from a brace.
    let (closing, curly) = (byte | Lanes::splat(1), byte | Lanes::splat(0x20));
    let is_bracket = is(closing, b')') | is(curly, b'{') | is(curly, b'}');
    is_bracket | is(byte, b'"') | is(byte, b';') | is(byte, b'\n')
}
