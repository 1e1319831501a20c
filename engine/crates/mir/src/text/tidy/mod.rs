//! Undoing what editors, mail, reviews and terminals do to pasted text.

mod check_lines;
mod wrappers;

use std::borrow::Cow;

use wrappers::{dedent, undiff, unfence, unnumber, unquote};

use super::scan::{Lanes, is, is_outside, offsets};
use crate::diag::{Diagnostic, Span};
use crate::limits;

/// Text fit for a parser, which can still say where each byte was in the text as pasted.
pub struct Tidied<'a> {
    pub text: Cow<'a, str>,
    /// Offsets in `text` from which it runs in step with the pasted text again, and where.
    origins: Vec<(u32, u32)>,
    undone: Vec<&'static str>,
}

const CHECK_PREFIXES: &str = "the prefixes and variables of a test's CHECK lines";

/// A line, or what is left of one, with its offset in the pasted text.
#[derive(Clone, Copy)]
struct Line<'a> {
    start: usize,
    text: &'a str,
}

impl<'a> Tidied<'a> {
    pub fn new(pasted: &'a str) -> Self {
        let mut tidied = Self { text: pasted.into(), origins: Vec::new(), undone: Vec::new() };
        // Text that is over the limit is about to be refused.
        if pasted.len() <= limits::INPUT_BYTES && !is_plain(pasted) {
            let mut lines = split(pasted);
            tidied.unwrap(&mut lines);
            tidied.join(&lines);
        }
        tidied
    }

    /// Where a span of the tidied text is in the pasted text.
    pub fn locate(&self, span: Span) -> Span {
        if self.origins.is_empty() {
            return span;
        }
        let origin = |offset: u32| {
            let after = self.origins.partition_point(|&(tidied, _)| tidied <= offset);
            let (tidied, pasted) = self.origins[after.saturating_sub(1)];
            pasted + offset.saturating_sub(tidied)
        };
        let start = origin(span.start);
        Span { start, end: if span.end > span.start { origin(span.end - 1) + 1 } else { start } }
    }

    /// Places a parser's diagnostic in the pasted text, with its true cause if that is a stray byte.
    pub fn relocate(&self, diagnostic: Diagnostic) -> Diagnostic {
        let stray =
            diagnostic.span.filter(|_| diagnostic.is_error()).and_then(|it| self.stray_at(it));
        let diagnostic = match stray {
            Some(stray) => stray.about(diagnostic.source),
            None => diagnostic,
        };
        let span = diagnostic.span.map(|span| self.locate(span));
        diagnostic.at(span)
    }

    /// An error for a byte that is no text, in the first word of `span`.
    fn stray_at(&self, span: Span) -> Option<Diagnostic> {
        let start = span.range().start;
        let word = self.text.get(start..)?.split([' ', '\n', ';']).next()?;
        let (offset, stray) = word.match_indices(['\0', char::REPLACEMENT_CHARACTER]).next()?;
        let (message, help) = match stray {
            _ if self.text.starts_with("BC\u{fffd}") => {
                ("this is LLVM bitcode, and gisel reads only text", "convert it with llvm-dis")
            }
            "\0" => ("this is a zero byte, as in a binary file", "gisel reads text in UTF-8"),
            _ => ("this byte is not UTF-8", "save the file as UTF-8"),
        };
        let place = Span::new(start + offset, start + offset + stray.len());
        Some(Diagnostic::error(message).with_help(help).at(place))
    }

    /// Says what was tidied, if anything was.
    pub fn note(&self) -> Option<Diagnostic> {
        let list = self.undone.join(", ");
        (!list.is_empty()).then(|| Diagnostic::note(format!("tidied away: {list}")))
    }

    /// Whether it holds only a test's CHECK lines, which describe something other than MIR.
    pub fn is_only_checks(&self) -> bool {
        check_lines::are_all(&self.text)
    }

    fn undid(&mut self, what: &'static str) {
        if !self.undone.contains(&what) {
            self.undone.push(what);
        }
    }

    /// Wrappers nest in any order, as when a mail quotes a fenced diff.
    fn unwrap(&mut self, lines: &mut Vec<Line>) {
        type Unwrap = fn(&mut Vec<Line>) -> bool;
        const WRAPPERS: [(Unwrap, &str); 5] = [
            (unquote, "quote marks"),
            (unnumber, "line numbers"),
            (undiff, "a diff's prefixes"),
            (unfence, "a code fence"),
            (check_lines::uncheck, CHECK_PREFIXES),
        ];
        const DEEPEST: usize = 8;
        if let Some(first) = lines.first_mut().filter(|line| line.text.starts_with('\u{feff}')) {
            first.skip('\u{feff}'.len_utf8());
            self.undid("a byte-order mark");
        }
        for _ in 0..DEEPEST {
            let Some((_, name)) = WRAPPERS.iter().find(|(unwrap, _)| unwrap(lines)) else { break };
            self.undid(name);
        }
        dedent(lines);
    }

    fn join(&mut self, lines: &[Line]) {
        if self.text.contains('\r') {
            self.undid("carriage returns");
        }
        let mut text = String::with_capacity(self.text.len());
        let has_patterns = self.undone.contains(&CHECK_PREFIXES);
        for line in lines {
            self.origins.push((text.len() as u32, line.start as u32));
            let indent = line.text.len() - line.text.trim_start().len();
            let mut done = 0;
            while let Some(character) = line.text[done..].chars().next() {
                let rest = &line.text[done..];
                let syntax = has_patterns.then(|| check_lines::syntax(rest)).flatten();
                let syntax = syntax.map(|(length, plain)| (length, plain, CHECK_PREFIXES));
                let Some((length, plain, what)) = syntax.or(odd_character(rest, done < indent))
                else {
                    text.push(character);
                    done += character.len_utf8();
                    continue;
                };
                text.push_str(plain);
                done += length;
                self.origins.push((text.len() as u32, (line.start + done) as u32));
                self.undid(what);
            }
            text.push('\n');
        }
        self.text = text.into();
    }
}

/// The common case, told without splitting the text.
fn is_plain(text: &str) -> bool {
    // Only a line's start and a few rare bytes need a close look.
    let may_be_odd = |[a, b, _]: [Lanes; 3]| {
        let (starts_line, is_unusual) = (is(a, b'\n'), is_outside(a, b' '..=b'}'));
        is(a, b'`') | is_unusual & !(starts_line & is(b, b' '))
    };
    let is_odd = |at: usize| match text.as_bytes()[at..] {
        [b'\n', next, ..] => matches!(next, b'>' | b'+'),
        [sign @ (b'`' | b'~'), second, third, ..] => [second, third] == [sign; 2],
        ref rest => matches!(rest, [b'\r' | b'\t' | 0x1b | 0x80.., ..]),
    };
    !offsets(text.as_bytes(), may_be_odd).any(is_odd)
        && !text.trim_start_matches('\n').starts_with(|c| matches!(c, ' ' | '>' | '+' | '0'..='9'))
        && !check_lines::are_all(text)
}

/// How many bytes at the start of `text` to replace, with what, and what to call them.
fn odd_character(text: &str, in_indent: bool) -> Option<(usize, &'static str, &'static str)> {
    let character = text.chars().next()?;
    let (plain, what) = match character {
        '\t' if in_indent => ("  ", "tabs"),
        '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{3000}' => (" ", "no-break spaces"),
        '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{feff}' | '\u{ad}' | '\u{1a}' => {
            ("", "invisible characters")
        }
        '“' | '”' => ("\"", "curly quotes"),
        '‘' | '’' => ("'", "curly quotes"),
        '−' => ("-", "typeset minus signs"),
        '\u{1b}' => {
            let codes = text[1..].trim_start_matches(|c| matches!(c, '[' | ';' | '0'..='9'));
            return Some((text.len() - codes.strip_prefix('m')?.len(), "", "terminal colours"));
        }
        _ => return None,
    };
    Some((character.len_utf8(), plain, what))
}

impl Line<'_> {
    fn skip(&mut self, bytes: usize) {
        let bytes = self.text.floor_char_boundary(bytes);
        *self = Self { start: self.start + bytes, text: &self.text[bytes..] };
    }

    fn is_blank(&self) -> bool {
        self.text.trim().is_empty()
    }
}

fn split(text: &str) -> Vec<Line<'_>> {
    let (mut lines, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let rest = &text[start..];
        let length = rest.find(['\n', '\r']).unwrap_or(rest.len());
        lines.push(Line { start, text: &rest[..length] });
        start += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
    }
    lines
}

#[cfg(test)]
mod tests {
    use super::*;

    const CLEAN: &str = "body: |\n  %a = COPY $w0\n";

    #[test]
    fn undoes_each_kind_of_wrapping() {
        for pasted in [
            "\u{feff}body: |\r\n  %a = COPY $w0\r\n",
            "body: |\r\t%a\u{a0}= \u{1b}[1;32mCOPY\u{1b}[0m $w0",
            "Try this:\n```mir\nbody: |\n  %a = COPY $w0\n```\nThanks",
            "Someone wrote:\n> > body: |\n> >   %a = COPY $w0\n",
            "--- a/t.mir\n+++ b/t.mir\n@@ -1,2 +1,2 @@\n body: |\n-  %a = COPY $w1\n+  %a = COPY $w0\n",
            "     9\tbody: |\n    10\t  %a = COPY $w0\n",
            "9  body: |\n10   %a = COPY $w0\n",
            "9: body: |\n10:   %a = COPY $w0\n",
            "9:body: |\n10:  %a = COPY $w0\n",
            "```\n 9 | body: |\n10 |   %a = COPY $w0\n```",
            "> ```diff\n> +body: |\n> +  %a = COPY $w0\n> ```\n",
        ] {
            let tidied = Tidied::new(pasted);
            assert_eq!(tidied.text, CLEAN, "{pasted:?}");
            assert!(tidied.note().is_some());
            let word = CLEAN.find("COPY").unwrap();
            assert_eq!(&pasted[tidied.locate(Span::new(word, word + 4)).range()], "COPY");
        }
    }

    #[test]
    fn leaves_clean_text_alone() {
        let tidied = Tidied::new(CLEAN);
        assert!(matches!(tidied.text, Cow::Borrowed(CLEAN)) && tidied.note().is_none());
    }
}
