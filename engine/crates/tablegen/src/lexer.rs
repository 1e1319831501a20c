//! TableGen's tokens.

use gisel_base::diag::Span;
use memchr::memchr;

use super::{Result, error};

const SIGNS: &[u8] = b"-+[]{}()<>:;,.=?#";

pub struct Lexer<'a> {
    text: &'a str,
    at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Token<'a> {
    Word(&'a str),
    /// `$name`
    Name(&'a str),
    /// `!name`
    Bang(&'a str),
    Int(i64),
    /// `"…"`, with its escapes still in it.
    Text(&'a str),
    /// `[{…}]`
    Code(&'a str),
    Ellipsis,
    Punct(u8),
    End,
}

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str, at: usize) -> Self {
        Self { text, at }
    }

    pub fn next(&mut self) -> Result<(Token<'a>, Span)> {
        self.skip_blanks()?;
        let start = self.at;
        let token = match self.text.as_bytes()[start..] {
            [] => Token::End,
            [b'[', b'{', ..] => Token::Code(self.code()?),
            [b'"', ..] => Token::Text(self.quoted()?),
            [b'$', ..] => Token::Name(self.word_after_sign()?),
            [b'!', ..] => Token::Bang(self.word_after_sign()?),
            [b'.', b'.', b'.', ..] => {
                self.at += 3;
                Token::Ellipsis
            }
            [b'0'..=b'9', ..] | [b'-' | b'+', b'0'..=b'9', ..] => self.number()?,
            [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => Token::Word(self.word()),
            [sign, ..] if SIGNS.contains(&sign) => {
                self.at += 1;
                Token::Punct(sign)
            }
            _ => {
                let stray = self.rest().chars().next().unwrap_or_default();
                let span = Span::new(start, start + stray.len_utf8());
                return Err(error(span, format!("{stray:?} means nothing in TableGen")));
            }
        };
        Ok((token, Span::new(start, self.at)))
    }

    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_blanks(&mut self) -> Result<()> {
        loop {
            let rest = &self.text.as_bytes()[self.at..];
            match rest {
                [b' ' | b'\t' | b'\r' | b'\n', ..] => self.at += 1,
                // A no-break space, as chat clients paste them.
                [0xc2, 0xa0, ..] => self.at += 2,
                [b'/', b'/', ..] => {
                    self.at += memchr(b'\n', rest).map_or(rest.len(), |end| end + 1)
                }
                [b'/', b'*', ..] => self.skip_block_comment()?,
                _ => return Ok(()),
            }
        }
    }

    fn skip_block_comment(&mut self) -> Result<()> {
        let (mut at, mut depth) = (self.at + 2, 1);
        while depth > 0 {
            match self.text.as_bytes()[at..] {
                [] => return Err(self.unclosed("comment", "*/")),
                [b'/', b'*', ..] => (at, depth) = (at + 2, depth + 1),
                [b'*', b'/', ..] => (at, depth) = (at + 2, depth - 1),
                _ => at += 1,
            }
        }
        self.at = at;
        Ok(())
    }

    fn unclosed(&self, what: &str, closer: &str) -> Box<gisel_base::diag::Diagnostic> {
        error(Span::new(self.at, self.at + 1), format!("this {what} has no closing {closer}"))
    }

    fn code(&mut self) -> Result<&'a str> {
        let (code, _) =
            self.rest()[2..].split_once("}]").ok_or_else(|| self.unclosed("code", "}]"))?;
        self.at += code.len() + 4;
        Ok(code)
    }

    fn quoted(&mut self) -> Result<&'a str> {
        let body = &self.rest()[1..];
        let mut escaped = false;
        for (length, byte) in body.bytes().enumerate().take_while(|&(_, byte)| byte != b'\n') {
            if byte == b'"' && !escaped {
                self.at += length + 2;
                return Ok(&body[..length]);
            }
            escaped = byte == b'\\' && !escaped;
        }
        Err(self.unclosed("string", "quote"))
    }

    fn word(&mut self) -> &'a str {
        let rest = self.rest();
        let length =
            rest.bytes().take_while(|&it| it.is_ascii_alphanumeric() || it == b'_').count();
        self.at += length;
        &rest[..length]
    }

    fn word_after_sign(&mut self) -> Result<&'a str> {
        let sign = Span::new(self.at, self.at + 1);
        self.at += 1;
        match self.word() {
            "" => Err(error(sign, format!("expected a name after {}", &self.text[sign.range()]))),
            word => Ok(word),
        }
    }

    fn number(&mut self) -> Result<Token<'a>> {
        let start = self.at;
        self.at += usize::from(!self.text.as_bytes()[start].is_ascii_digit());
        let digits = self.word();
        let whole = &self.text[start..self.at];
        let value = match digits.split_at_checked(2) {
            Some(("0x", hex)) => u64::from_str_radix(hex, 16).ok().map(|bits| bits as i64),
            Some(("0b", binary)) => u64::from_str_radix(binary, 2).ok().map(|bits| bits as i64),
            _ if digits == whole && !digits.bytes().all(|b| b.is_ascii_digit()) => {
                return Ok(Token::Word(digits));
            }
            _ => digits.parse::<u64>().ok().map(|bits| bits as i64),
        };
        let span = Span::new(start, self.at);
        let value = value.ok_or_else(|| error(span, format!("{whole} is not a 64-bit integer")))?;
        Ok(Token::Int(if whole.starts_with('-') { value.wrapping_neg() } else { value }))
    }
}
