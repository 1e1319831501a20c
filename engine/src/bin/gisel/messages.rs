//! Messages on standard error, in the form that llc and editors know.

use std::io::Write;

use gisel::{Diagnostic, Request, Severity, Source, Span};

use crate::Status;
use crate::files::Part;

/// More than this many would bury the first, which matters most.
const MOST_SHOWN: usize = 50;
const WIDEST_EXCERPT: usize = 160;

/// What to call the texts of a request.
pub struct Names<'a> {
    pub input: &'a str,
    pub rules: &'a [Part],
}

pub fn usage(message: &str, help: Option<&str>) -> Status {
    emit("gisel", "error", message, "", help);
    Status::BadUsage
}

pub fn note(message: &str) {
    emit("gisel", "note", message, "", None);
}

pub fn failure(place: &str, message: &str, help: Option<&str>) -> Status {
    emit(if place == "-" { "<stdin>" } else { place }, "error", message, "", help);
    Status::BadInput
}

/// Shows them all, and fails if one is an error.
pub fn show(diagnostics: &[Diagnostic], request: &Request, names: &Names) -> Result<(), Status> {
    let first_error = diagnostics.iter().find(|it| it.is_error());
    // Warnings give way to errors when there is no room for both.
    let is_crowded = diagnostics.len() > MOST_SHOWN && first_error.is_some();
    let shown = diagnostics.iter().filter(|it| it.is_error() || !is_crowded).take(MOST_SHOWN);
    let mut lines = Lines::default();
    let count = shown.map(|diagnostic| show_one(diagnostic, request, names, &mut lines)).count();
    if count < diagnostics.len() {
        note(&format!("{} more messages are not shown", diagnostics.len() - count));
    }
    match first_error {
        Some(error) if error.source == Source::Options => Err(Status::BadUsage),
        Some(_) => Err(Status::BadInput),
        None => Ok(()),
    }
}

/// The start of a line of the input, and how many come before it. Messages mostly come in order,
/// so counting on from the last one reads a large file once.
#[derive(Default)]
struct Lines {
    offset: usize,
    count: usize,
}

impl Lines {
    fn place_of(&mut self, span: Span, input: &str) -> (usize, usize) {
        let start = input.floor_char_boundary(span.range().start);
        if start < self.offset {
            *self = Self::default();
        }
        let distance = start - self.offset;
        let (line, column) = Span::new(distance, distance).line_and_column(&input[self.offset..]);
        self.offset = input[..start].rfind('\n').map_or(0, |newline| newline + 1);
        self.count += line - 1;
        (self.count + 1, column)
    }
}

fn show_one(diagnostic: &Diagnostic, request: &Request, names: &Names, lines: &mut Lines) {
    let mut span = diagnostic.span;
    let (name, text) = match diagnostic.source {
        Source::Input => {
            (if names.input == "-" { "<stdin>" } else { names.input }, &*request.input)
        }
        Source::Rules => {
            let offset = span.map_or(0, |span| span.range().start);
            let part = names.rules.iter().rfind(|part| part.start <= offset);
            let (name, start) = part.map_or(("<rules>", 0), |part| (&*part.name, part.start));
            span = span.map(|span| Span::new(offset - start, span.range().end.max(offset) - start));
            (name, &request.rules[start..])
        }
        _ => ("gisel", ""),
    };
    let severity = match diagnostic.severity {
        Severity::Note => "note",
        Severity::Warning => "warning",
        Severity::Error => "error",
    };
    let (place, excerpt) = span.map_or((name.to_owned(), String::new()), |span| {
        let (line, column) = match diagnostic.source {
            Source::Input => lines.place_of(span, text),
            _ => span.line_and_column(text),
        };
        (format!("{name}:{line}:{column}"), excerpt(text, span))
    });
    emit(&place, severity, &diagnostic.message, &excerpt, diagnostic.help.as_deref());
}

/// The span's line, or the part of a long one around it, with the span underlined.
fn excerpt(text: &str, span: Span) -> String {
    let (before, after) = text.split_at(text.floor_char_boundary(span.range().start));
    let is_in_line = |character: &char| !matches!(character, '\n' | '\r');
    let visible = |character: char| if character.is_control() { ' ' } else { character };
    let before: Vec<char> =
        before.chars().rev().take_while(is_in_line).take(WIDEST_EXCERPT / 2).collect();
    let after: String =
        after.chars().take_while(is_in_line).take(WIDEST_EXCERPT - before.len()).collect();
    let marked =
        after.char_indices().take_while(|(offset, _)| *offset < span.range().len()).count();
    let line: String = before.iter().rev().copied().chain(after.chars()).map(visible).collect();
    format!("{line}\n{}^{}\n", " ".repeat(before.len()), "~".repeat(marked.saturating_sub(1)))
}

fn emit(place: &str, severity: &str, message: &str, excerpt: &str, help: Option<&str>) {
    let help = help.map(|help| format!("  help: {help}\n")).unwrap_or_default();
    as_it_is(&format!("{place}: {severity}: {message}\n{excerpt}{help}"));
}

pub fn as_it_is(text: &str) {
    // There is nowhere left to report a failure to write here.
    _ = std::io::stderr().write_all(text.as_bytes());
}
