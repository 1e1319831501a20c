//! Splitting a `.mir` file into its IR module and its functions.
//!
//! It is cut at the lines that start in the first column, so that the YAML parser is spared the IR
//! and the bodies, which are most of a file.

use std::ops::Range;

use super::envelope;
use super::scan::{is, lines_of, offsets};
use super::yaml::Node;
use crate::diag::{Diagnostic, Span};
use crate::mir::Name;

/// The name of a function that was pasted without one.
pub const UNNAMED: &str = "f";

/// Where the parts of one function are.
#[derive(Default)]
pub struct Document {
    pub name: Name,
    /// The line that gives the name.
    pub title: Option<Span>,
    pub header: Header,
    pub body: Range<usize>,
}

#[derive(Default)]
pub enum Header {
    #[default]
    None,
    /// The top-level fields, each with its key.
    Yaml(Vec<Range<usize>>),
    /// The lines that a dump has before its first block.
    Dump(Range<usize>),
}

#[derive(Default)]
pub struct Split {
    pub ir: Option<Range<usize>>,
    pub documents: Vec<Document>,
    pub problems: Vec<Diagnostic>,
    /// Whether some part is a function's name or body, or a module. If none is, this is no YAML.
    pub is_yaml: bool,
}

pub fn split(text: &str) -> Split {
    let (parts, mut split) = (parts(text), Split::default());
    split.skip(text, 0..parts.first().map_or(0, |first| first.start));
    for parts in parts.chunk_by(|_, next| !is_marker(&text[next.clone()])) {
        let (markers, fields) = parts.split_at(usize::from(is_marker(&text[parts[0].clone()])));
        markers.iter().for_each(|marker| split.read_marker(text, marker));
        split.read_function(text, fields, !markers.is_empty());
    }
    split
}

/// Each marker and each top-level field, with the lines that follow it.
fn parts(text: &str) -> Vec<Range<usize>> {
    let mut parts: Vec<Range<usize>> = Vec::new();
    let mut in_block = false;
    let before_unindented =
        offsets(text.as_bytes(), |[end, next, _]| is(end, b'\n') & !is(next, b' '));
    for start in [0].into_iter().chain(before_unindented.map(|end| end + 1)) {
        let (_, line) = lines_of(text, start..text.len()).next().unwrap_or_default();
        let is_marker = line.starts_with("---") || line.trim_end() == "...";
        if is_marker || is_field(line, in_block) {
            if let Some(last) = parts.last_mut() {
                last.end = start;
            }
            parts.push(start..text.len());
            in_block = line.starts_with("body:") || is_marker && line.contains('|');
        }
    }
    parts
}

fn is_marker(part: &str) -> bool {
    part.starts_with(['-', '.'])
}

impl Split {
    fn read_marker(&mut self, text: &str, part: &Range<usize>) {
        let (line, span, rest) = first_line(text, part);
        if line.contains('|') {
            self.expect_bar(&line[3..], span);
            (self.ir, self.is_yaml) = (Some(rest), true);
        } else {
            self.skip(text, part.start + 3..part.end);
        }
    }

    fn read_function(&mut self, text: &str, parts: &[Range<usize>], has_marker: bool) {
        let (mut name, mut body, mut fields) = (None, None, Vec::new());
        let mut seen = Vec::new();
        for part in parts {
            let (line, span, rest) = first_line(text, part);
            let (key, value) = line.split_once(':').unwrap_or_default();
            if seen.contains(&key) {
                self.problems.push(repeated(key).at(span));
            }
            if value.starts_with(|first: char| !first.is_whitespace()) {
                self.problems.push(Diagnostic::warning("a key needs ': ' after it").at(span));
            }
            // No sound function has more, and a file of nothing else must not take long.
            seen.extend((seen.len() < 64).then_some(key));
            self.is_yaml |= matches!(key, "name" | "body");
            match key {
                "body" => {
                    self.expect_bar(value, span);
                    body = Some((rest, span));
                }
                "name" => match Node::read(text, part.clone()) {
                    Ok(node) if !node.is_absent() => name = Some((Name::from(node.text()), span)),
                    Ok(_) => {}
                    Err(error) => self.problems.push(*error),
                },
                _ => fields.push(part.clone()),
            }
        }
        match (name, body) {
            (name, Some((body, span))) => {
                if name.is_none() && (has_marker || !fields.is_empty()) {
                    let message = format!("this function has no name; it is called {UNNAMED}");
                    self.problems.push(Diagnostic::warning(message).at(span));
                }
                let (name, title) = name.map_or((UNNAMED.into(), None), |(it, at)| (it, Some(at)));
                self.documents.push(Document { name, title, header: Header::Yaml(fields), body });
            }
            (Some((name, span)), None) => {
                let error = Diagnostic::error(format!("the function {name} has no body"));
                self.problems.push(error.with_help("its instructions go under 'body: |'").at(span));
            }
            (None, None) => self.problems.extend(parts.first().map(|part| {
                let warning = Diagnostic::warning("these fields belong to no function");
                warning.with_help("one needs 'name:' and 'body: |'").at(first_line(text, part).1)
            })),
        }
    }

    /// `value` is what stands before a block of text.
    fn expect_bar(&mut self, value: &str, span: Span) {
        let value = value.split('#').next().unwrap_or_default().trim();
        let is_option = |c| matches!(c, '+' | '-' | '1'..='9');
        if !value.strip_prefix('|').is_some_and(|options| options.chars().all(is_option)) {
            self.problems.push(Diagnostic::warning("this line should end with '|'").at(span));
        }
    }

    /// Passes over lines that should be blank or comments.
    fn skip(&mut self, text: &str, range: Range<usize>) {
        if let Some(span) = first_code(text, range) {
            let warning = Diagnostic::warning("this is not part of a function, and is not read");
            self.problems.push(warning.at(span));
        }
    }
}

/// A second name or body would take the place of the first, whose function would be lost.
fn repeated(key: &str) -> Diagnostic {
    let message = format!("{key} is given twice in one function");
    match key {
        "name" | "body" => Diagnostic::error(message).with_help("each function starts with '---'"),
        _ => Diagnostic::warning(message),
    }
}

/// The line, its place, and the rest of the part.
fn first_line<'t>(text: &'t str, part: &Range<usize>) -> (&'t str, Span, Range<usize>) {
    let (_, line) = lines_of(text, part.clone()).next().unwrap_or_default();
    let end = part.start + line.len();
    (line, Span::new(part.start, end), (end + 1).min(part.end)..part.end)
}

/// The first line in `range` that is neither blank nor a comment.
pub fn first_code(text: &str, range: Range<usize>) -> Option<Span> {
    lines_of(text, range).find_map(|(start, line)| {
        let code = line.trim_start();
        let is_code = !code.is_empty() && !code.starts_with(['#', ';']);
        is_code.then(|| Span::new(start + line.len() - code.len(), start + line.len()))
    })
}

/// A body or IR that has lost its indentation still belongs to its block.
fn is_field(line: &str, in_block: bool) -> bool {
    if !line.starts_with(|first: char| first.is_ascii_alphabetic()) {
        return false;
    }
    line.split_once(':').is_some_and(|(key, value)| {
        let is_block_header = key == "successors" || value.trim_start().starts_with('$');
        key.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
            && !is_block_header
            && (!in_block || envelope::KEYS.contains(&key))
    })
}
