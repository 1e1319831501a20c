//! The YAML values that we interpret, as a small tree.

mod as_printed;

use std::borrow::Cow;
use std::ops::Range;

use saphyr_parser::{Event, Parser, ScalarStyle, StrInput};

use super::cursor::Parsed;
use crate::diag::{Diagnostic, Span};
use crate::limits;

pub enum Node<'a> {
    Scalar { text: Cow<'a, str>, is_quoted: bool },
    List(Vec<Node<'a>>),
    Map(Vec<(Cow<'a, str>, Node<'a>)>),
}

impl<'a> Node<'a> {
    /// Reads the value of the `key: value` that is at `field`.
    pub fn read(text: &'a str, field: Range<usize>) -> Parsed<Self> {
        let source = &text[field.clone()];
        as_printed::read(source).map_or_else(|| Self::parse(source, field), Ok)
    }

    fn parse(source: &'a str, field: Range<usize>) -> Parsed<Self> {
        let mut reader = Reader { parser: Parser::new_from_str(source), source, field };
        match reader.node(0)? {
            Some(Self::Map(mut entries)) if entries.len() == 1 => Ok(entries.swap_remove(0).1),
            _ => Err(reader.error("expected one 'key: value'", 0)),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Scalar { text, .. } => text,
            _ => "",
        }
    }

    /// Whether nothing was written after its key.
    pub fn is_absent(&self) -> bool {
        matches!(self, Self::Scalar { text, is_quoted: false } if text.is_empty() || text == "~")
    }

    pub fn items(&self) -> &[Self] {
        match self {
            Self::List(items) => items,
            _ => &[],
        }
    }

    /// The items under `key`, if there are any.
    pub fn list(&self, key: &str) -> &[Self] {
        self.entries().iter().find(|(own, _)| own == key).map_or(&[], |(_, node)| node.items())
    }

    pub fn entries(&self) -> &[(Cow<'a, str>, Self)] {
        match self {
            Self::Map(entries) => entries,
            _ => &[],
        }
    }

    pub fn get(&self, key: &str) -> Option<&str> {
        self.entries().iter().find(|entry| entry.0 == key).map(|entry| entry.1.text())
    }

    /// The value again, on one line.
    pub fn to_flow(&self) -> String {
        match self {
            Self::Scalar { text, is_quoted: false } => text.to_string(),
            Self::Scalar { text, .. } => single_quoted(text),
            Self::List(items) if items.is_empty() => "[]".into(),
            Self::List(items) => {
                format!("[ {} ]", items.iter().map(Self::to_flow).collect::<Vec<_>>().join(", "))
            }
            Self::Map(entries) => {
                let entry = |(key, value): &(Cow<str>, Self)| format!("{key}: {}", value.to_flow());
                format!("{{ {} }}", entries.iter().map(entry).collect::<Vec<_>>().join(", "))
            }
        }
    }
}

/// `text` as a scalar that reads back the same, quoted as LLVM would quote it.
pub fn scalar(text: &str) -> Cow<'_, str> {
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "_-^., \t".contains(c);
    let has_plain_ends = !text.starts_with(['-', ',', ' ', '\t']) && !text.ends_with([' ', '\t']);
    if text.contains(|c: char| c != '\t' && c.is_ascii_control() || !c.is_ascii()) {
        format!("\"{}\"", text.chars().map(escaped).collect::<String>()).into()
    } else if text.chars().all(is_plain) && has_plain_ends && !reads_as_value(text) {
        text.into()
    } else {
        single_quoted(text).into()
    }
}

/// The same between braces, where a comma would end it.
pub fn flow_scalar(text: &str) -> Cow<'_, str> {
    match scalar(text) {
        Cow::Borrowed(plain) if plain.contains(',') => single_quoted(plain).into(),
        other => other,
    }
}

fn single_quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', "''"))
}

/// Whether YAML takes it for a number, a truth value or nothing.
fn reads_as_value(text: &str) -> bool {
    const WORDS: &str =
        "null Null NULL true True TRUE false False FALSE .inf .Inf .INF .nan .NaN .NAN";
    let in_radix = |prefix, radix| {
        let digits = text.strip_prefix(prefix).filter(|digits: &&str| !digits.is_empty());
        digits.is_some_and(|digits| digits.chars().all(|c| c.is_digit(radix)))
    };
    let is_decimal = !text.starts_with(char::is_alphabetic) && text.parse::<f64>().is_ok();
    let is_word = text.is_empty() || WORDS.split(' ').any(|word| word == text);
    is_word || is_decimal || in_radix("0x", 16) || in_radix("0o", 8)
}

fn escaped(character: char) -> String {
    const SPECIAL: &str = "\\\"\0\x07\x08\t\n\x0b\x0c\r\x1b\u{85}\u{a0}\u{2028}\u{2029}";
    const LETTERS: &str = "\\\"0abtnvfreN_LP";
    match SPECIAL.chars().zip(LETTERS.chars()).find(|(special, _)| *special == character) {
        Some((_, letter)) => format!("\\{letter}"),
        None if character.is_control() => format!("\\x{:02X}", u32::from(character)),
        None => character.into(),
    }
}

struct Reader<'a> {
    parser: Parser<'a, StrInput<'a>>,
    source: &'a str,
    field: Range<usize>,
}

impl<'a> Reader<'a> {
    /// `None` at the end of a list or map.
    fn node(&mut self, depth: usize) -> Parsed<Option<Node<'a>>> {
        let event = match self.parser.next_event() {
            Some(Ok((event, _))) => event,
            Some(Err(error)) => return Err(self.error(error.info(), error.marker().index())),
            None => return Ok(None),
        };
        Ok(Some(match event {
            Event::StreamStart | Event::DocumentStart(_) => return self.node(depth),
            // The field's own key is at depth 0.
            Event::SequenceStart(..) | Event::MappingStart(..) if depth > limits::NESTING => {
                let message = format!("nesting is over the limit of {}", limits::NESTING);
                return Err(self.error(&message, 0));
            }
            Event::Scalar(text, style, ..) => {
                Node::Scalar { text, is_quoted: style != ScalarStyle::Plain }
            }
            Event::SequenceStart(..) => {
                let items = std::iter::from_fn(|| self.node(depth + 1).transpose());
                Node::List(items.collect::<Parsed<_>>()?)
            }
            Event::MappingStart(..) => {
                let mut entries = Vec::new();
                while let Some(Node::Scalar { text, .. }) = self.node(depth + 1)? {
                    entries.extend(self.node(depth + 1)?.map(|value| (text, value)));
                }
                Node::Map(entries)
            }
            _ => return Ok(None),
        }))
    }

    /// The parser's indices count characters.
    fn error(&self, message: &str, index: usize) -> Box<Diagnostic> {
        let offset = self.source.char_indices().nth(index).map_or(0, |(offset, _)| offset);
        let at = self.field.start + offset;
        Diagnostic::error(format!("bad YAML: {message}")).at(Span::new(at, at)).into()
    }
}
