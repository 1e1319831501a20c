//! The YAML values that we interpret, as a small tree.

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
        let mut reader = Reader { parser: Parser::new_from_str(source), source, field };
        match reader.node(0)? {
            Some(Self::Map(mut entries)) if !entries.is_empty() => Ok(entries.swap_remove(0).1),
            _ => Err(reader.error("expected 'key: value'", 0)),
        }
    }

    pub fn text(&self) -> &str {
        match self {
            Self::Scalar { text, .. } => text,
            _ => "",
        }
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
            Self::Scalar { text, .. } => format!("'{}'", text.replace('\'', "''")),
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

/// `text` as a scalar that reads back the same.
pub fn scalar(text: &str) -> Cow<'_, str> {
    let is_plain = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | b'-');
    if text.contains(char::is_control) {
        serde_json::Value::from(text).to_string().into()
    } else if text.bytes().all(is_plain)
        && text.starts_with(|c: char| c.is_alphabetic() || c == '_')
    {
        text.into()
    } else {
        format!("'{}'", text.replace('\'', "''")).into()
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
        if depth > limits::NESTING {
            return Err(self.error(&format!("nesting is over the limit of {}", limits::NESTING), 0));
        }
        let event = match self.parser.next_event() {
            Some(Ok((event, _))) => event,
            Some(Err(error)) => return Err(self.error(error.info(), error.marker().index())),
            None => return Ok(None),
        };
        Ok(Some(match event {
            Event::StreamStart | Event::DocumentStart(_) => return self.node(depth + 1),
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
