//! Numbers, strings and the like.

use super::Parser;
use crate::lexer::Kind;
use crate::{IntKind, Integer, Result, Value, error};

impl Parser<'_> {
    /// `None` if no literal is here.
    pub(super) fn literal(&mut self) -> Option<Result<Value>> {
        let token = self.token();
        let value = match (token.kind, token.text) {
            (Kind::Word, "true") => Some(true.into()),
            (Kind::Word, "false") => Some(false.into()),
            (Kind::Word, "nullptr") => Some(Value::Null),
            (Kind::Number, text) => number(&text.replace('\'', "").to_ascii_lowercase()),
            (Kind::Character, text) => match *text.as_bytes() {
                [_, byte, b'\''] => Some(Value::Int(Integer::new(IntKind::signed(8), byte.into()))),
                _ => None,
            },
            (Kind::Text, _) => return Some(Ok(self.adjacent_strings())),
            _ => return None,
        };
        self.advance();
        let unreadable = || error(format!("cannot read the literal {}", token.text));
        Some(value.ok_or_else(|| self.origin.blame(unreadable(), token.span)))
    }

    fn adjacent_strings(&mut self) -> Value {
        let mut text = String::new();
        while self.token().kind == Kind::Text {
            text += self.advance().text.trim_matches('"');
        }
        Value::Text(text.into())
    }
}

fn number(text: &str) -> Option<Value> {
    let (radix, digits) = match text.split_at_checked(2) {
        Some(("0x", digits)) => (16, digits),
        Some(("0b", digits)) => (2, digits),
        _ if text.contains(['.', 'e']) => return float(text).map(Value::Double),
        _ if text.starts_with('0') => (8, text),
        _ => (10, text),
    };
    let (digits, suffix) = digits.split_at(digits.trim_end_matches(['u', 'l']).len());
    let value = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let is_allowed = |kind: &IntKind| match kind.is_signed {
        _ if kind.bits == 32 && suffix.contains('l') => false,
        true => !suffix.contains('u'),
        false => suffix.contains('u') || radix != 10 || kind.bits == 64,
    };
    let kinds = [IntKind::INT, IntKind::UNSIGNED, IntKind::INT64, IntKind::UINT64];
    let kind = kinds.into_iter().filter(is_allowed).find(|kind| kind.holds(value))?;
    Some(Value::Int(Integer::new(kind, value)))
}

fn float(text: &str) -> Option<f64> {
    match text.strip_suffix('f') {
        Some(single) => single.parse::<f32>().ok().map(f64::from),
        None => text.parse().ok(),
    }
}
