//! A short way through the simplest fields, as llc prints them. The YAML parser would give the
//! same, far more slowly.

use super::Node;
use crate::text::cursor::is_word_byte;

/// The value of one `key: value`.
pub fn read(field: &str) -> Option<Node<'_>> {
    word(field).or_else(|| list(field))
}

/// The value of a field such as `name: f`.
fn word(field: &str) -> Option<Node<'_>> {
    let value = split_word(field)?.1.strip_prefix(": ")?.trim_start_matches(' ');
    let (word, rest) = split_word(value)?;
    (rest == "\n").then_some(Node::Scalar { text: word.into(), is_quoted: false })
}

/// A list of `{ key: value, … }` with only the simplest values, as of registers or stack objects.
fn list(field: &str) -> Option<Node<'_>> {
    let mut rest = split_word(field)?.1.strip_prefix(":\n")?;
    let mut items = Vec::new();
    while items.is_empty() || !rest.trim_start_matches('\n').is_empty() {
        let mut entries = Vec::with_capacity(4);
        rest = rest.strip_prefix("  - { ")?;
        loop {
            let (key, after_key) = split_word(rest)?;
            let (value, after) = split_simple_value(after_key.strip_prefix(": ")?)?;
            entries.push((key.into(), value));
            if let Some(next_item) = after.strip_prefix(" }\n") {
                rest = next_item;
                break;
            }
            rest = after.strip_prefix(", ")?;
            rest = rest.strip_prefix("\n      ").unwrap_or(rest);
        }
        items.push(Node::Map(entries));
    }
    Some(Node::List(items))
}

fn split_simple_value(text: &str) -> Option<(Node<'_>, &str)> {
    if let Some(rest) = text.strip_prefix("[  ]") {
        return Some((Node::List(Vec::new()), rest));
    }
    let Some(quoted) = text.strip_prefix('\'') else {
        let (word, rest) = split_word(text)?;
        return Some((Node::Scalar { text: word.into(), is_quoted: false }, rest));
    };
    let length = quoted.bytes().position(|byte| byte == b'\'' || !byte.is_ascii_graphic())?;
    let (inside, rest) = quoted.split_at(length);
    Some((Node::Scalar { text: inside.into(), is_quoted: true }, rest.strip_prefix('\'')?))
}

/// The word at the start, which means nothing special to YAML, and the rest.
fn split_word(text: &str) -> Option<(&str, &str)> {
    let (word, rest) = text.split_at(text.bytes().position(|byte| !is_word_byte(byte))?);
    word.starts_with(|first: char| first.is_ascii_alphanumeric() || first == '_')
        .then_some((word, rest))
}

#[cfg(test)]
mod tests {
    use super::*;

    const PRINTED: &str = "stack:\n  - { id: 0, name: '', type: spill-slot, \n      reg: '$x0' }\n  \
        - { id: 1, flags: [  ], name: a.b }\n";

    /// Whatever one byte is changed to, the short way gives the parser's answer or none.
    #[test]
    fn the_short_way_agrees_with_the_parser() {
        for printed in [PRINTED, "name:   a.b-1\n"] {
            assert!(read(printed).is_some());
            let others = || (0..128u8).map(|byte| char::from(byte).to_string()).chain(["".into()]);
            for (at, other) in (0..printed.len()).flat_map(|at| others().map(move |it| (at, it))) {
                let field = [&printed[..at], &other, &printed[at + 1..]].concat();
                let Some(short) = read(&field) else { continue };
                let parsed = Node::parse(&field, 0..field.len()).ok();
                assert_eq!(Some(short.to_flow()), parsed.map(|it| it.to_flow()), "{field:?}");
            }
        }
    }
}
