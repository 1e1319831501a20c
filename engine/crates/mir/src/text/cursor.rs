//! A place in MIR or IR text. The two share their words, names, numbers and comments.

use std::ops::Range;

use crate::diag::{Diagnostic, Span};

/// Boxed, so that the results that parsers pass around stay small.
pub type Parsed<T> = Result<T, Box<Diagnostic>>;

/// It always stands at the start of a token: taking one also skips the blanks after it.
#[derive(Clone, Copy)]
pub struct Cursor<'a> {
    /// Ends where the cursor must stop, so that offsets are those of the whole text.
    text: &'a str,
    at: usize,
    token_end: usize,
    newlines_are_blank: bool,
}

/// A table of the bytes in `members`, for loops that look at every byte of a large file.
const fn byte_set(mut members: &[u8]) -> [bool; 256] {
    let mut set = [false; 256];
    while let [first, rest @ ..] = members {
        (set[*first as usize], members) = (true, rest);
    }
    set
}

pub fn is_word_byte(byte: u8) -> bool {
    const WORD: [bool; 256] =
        byte_set(b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789_-.$");
    WORD[usize::from(byte)]
}

impl<'a> Cursor<'a> {
    /// For MIR, where a line is an instruction.
    pub fn by_lines(text: &'a str, range: Range<usize>) -> Self {
        Self::new(text, range, false)
    }

    /// For IR, where line ends mean nothing.
    pub fn free_form(text: &'a str, range: Range<usize>) -> Self {
        Self::new(text, range, true)
    }

    fn new(text: &'a str, range: Range<usize>, newlines_are_blank: bool) -> Self {
        let (text, at) = (&text[..range.end], range.start);
        let mut cursor = Self { text, at, token_end: at, newlines_are_blank };
        cursor.advance(0);
        cursor
    }

    pub fn offset(&self) -> usize {
        self.at
    }

    pub fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    /// [`Self::rest`], for those who look at bytes.
    pub fn bytes(&self) -> &'a [u8] {
        &self.text.as_bytes()[self.at..]
    }

    /// Takes all before `rest`, which is an end of [`Self::bytes`].
    #[inline]
    pub fn advance_to(&mut self, rest: &[u8]) {
        self.advance(self.text.len() - rest.len() - self.at);
    }

    /// From `start` to the end of the last token taken.
    pub fn span_from(&self, start: usize) -> Span {
        Span::new(start, self.token_end.max(start))
    }

    pub fn text_from(&self, start: usize) -> &'a str {
        &self.text[self.span_from(start).range()]
    }

    /// Whether a line end lies between the last token and the next.
    pub fn starts_line(&self) -> bool {
        self.text[self.token_end..self.at].contains('\n')
    }

    pub fn is_done(&self) -> bool {
        self.at == self.text.len()
    }

    /// The next byte. The end of the text reads as a line end.
    pub fn peek(&self) -> u8 {
        self.byte(self.at)
    }

    fn byte(&self, at: usize) -> u8 {
        self.text.as_bytes().get(at).copied().unwrap_or(b'\n')
    }

    #[inline]
    pub fn advance(&mut self, bytes: usize) {
        const PLAIN: [bool; 256] = byte_set(
            b"%$@(),.:=_<>!-0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz",
        );
        self.at += bytes;
        self.token_end = self.at;
        match self.text.as_bytes().get(self.at..).unwrap_or_default() {
            &[b' ', next, ..] if PLAIN[usize::from(next)] => self.at += 1,
            &[next, ..] if PLAIN[usize::from(next)] => {}
            [b'\n', ..] if !self.newlines_are_blank => {}
            _ => self.skip_blanks(),
        }
    }

    fn skip_blanks(&mut self) {
        if !self.text.is_char_boundary(self.token_end) {
            self.at = self.text.ceil_char_boundary(self.at);
            self.token_end = self.text.ceil_char_boundary(self.token_end);
        }
        let rest = self.text.as_bytes().get(self.at..).unwrap_or_default();
        self.at += rest.iter().take_while(|&&byte| byte == b' ').count();
        loop {
            match self.byte(self.at) {
                b' ' | b'\t' => self.at += 1,
                b'\n' if self.newlines_are_blank && !self.is_done() => self.at += 1,
                b';' => self.at = self.line_end(),
                b'/' if self.byte(self.at + 1) == b'*' => {
                    self.at = self.rest().find("*/").map_or(self.text.len(), |n| self.at + n + 2);
                }
                _ => return,
            }
        }
    }

    fn line_end(&self) -> usize {
        if self.peek() == b'\n' {
            return self.at;
        }
        memchr::memchr(b'\n', self.bytes()).map_or(self.text.len(), |n| self.at + n)
    }

    #[inline]
    pub fn next_line(&mut self) {
        let start = self.line_end() + 1;
        // This is how llc indents an instruction.
        let is_indented = self.text.as_bytes().get(start..start + 4) == Some(b"    ");
        self.advance(start - self.at + if is_indented { 4 } else { 0 });
    }

    #[inline]
    pub fn eat(&mut self, byte: u8) -> bool {
        let found = self.peek() == byte;
        if found {
            self.advance(1);
        }
        found
    }

    #[inline]
    pub fn eat_str(&mut self, prefix: &str) -> bool {
        let found = self.bytes().starts_with(prefix.as_bytes());
        if found {
            self.advance(prefix.len());
        }
        found
    }

    #[inline]
    pub fn expect(&mut self, byte: u8) -> Parsed<()> {
        if self.eat(byte) { Ok(()) } else { self.expected_sign(byte) }
    }

    #[cold]
    fn expected_sign(&self, byte: u8) -> Parsed<()> {
        self.expected(&format!("'{}'", char::from(byte)))
    }

    #[inline]
    fn length_while(&self, wanted: impl Fn(u8) -> bool) -> usize {
        let bytes = self.bytes();
        bytes.iter().position(|&byte| !wanted(byte)).unwrap_or(bytes.len())
    }

    #[inline]
    fn peek_while(&self, wanted: impl Fn(u8) -> bool) -> &'a str {
        &self.text[self.at..self.at + self.length_while(wanted)]
    }

    /// `wanted` must hold for all bytes beyond ASCII, or for none.
    pub fn take_while(&mut self, wanted: impl Fn(u8) -> bool) -> &'a str {
        let taken = self.peek_while(wanted);
        if !taken.is_empty() {
            self.advance(taken.len());
        }
        taken
    }

    pub fn peek_word(&self) -> &'a str {
        self.peek_while(is_word_byte)
    }

    /// Empty if no word is next.
    pub fn word(&mut self) -> &'a str {
        self.take_while(is_word_byte)
    }

    #[inline]
    pub fn eat_word(&mut self, word: &str) -> bool {
        let rest = self.bytes().strip_prefix(word.as_bytes());
        let rest = rest.filter(|rest| !rest.first().copied().is_some_and(is_word_byte));
        rest.inspect(|rest| self.advance_to(rest)).is_some()
    }

    pub fn expect_word(&mut self, word: &str) -> Parsed<()> {
        if self.eat_word(word) { Ok(()) } else { self.expected(&format!("'{word}'")) }
    }

    /// Takes the next word if `known` makes something of it.
    pub fn keyword<T>(&mut self, known: impl FnOnce(&'a str) -> Option<T>) -> Option<T> {
        let word = self.peek_word();
        known(word).inspect(|_| self.advance(word.len()))
    }

    /// A decimal number, perhaps negative.
    pub fn number<T: TryFrom<i128>>(&mut self) -> Parsed<T> {
        if let Some((value, rest)) = short_number(self.bytes())
            && let Ok(number) = T::try_from(value.into())
        {
            self.advance_to(rest);
            return Ok(number);
        }
        self.any_number()
    }

    fn any_number<T: TryFrom<i128>>(&mut self) -> Parsed<T> {
        let is_negative = self.peek() == b'-';
        let (start, mut magnitude) = (self.at + usize::from(is_negative), Some(0u64));
        let mut end = start;
        while let digit @ b'0'..=b'9' = self.byte(end) {
            magnitude =
                magnitude.and_then(|it| it.checked_mul(10)?.checked_add((digit - b'0').into()));
            end += 1;
        }
        let signed = magnitude.map(|it| if is_negative { -i128::from(it) } else { it.into() });
        match signed.and_then(|it| T::try_from(it).ok()) {
            _ if end == start => self.expected("a number"),
            Some(number) => {
                self.advance(end - self.at);
                Ok(number)
            }
            None => self.fail("this number is out of range"),
        }
    }

    /// A string, with its quotes.
    pub fn quoted(&mut self) -> Parsed<&'a str> {
        if self.peek() != b'"' {
            return self.expected("a string");
        }
        let rest = self.rest();
        match memchr::memchr2(b'"', b'\n', &rest.as_bytes()[1..]) {
            Some(length) if rest.as_bytes()[length + 1] == b'"' => {
                self.advance(length + 2);
                Ok(&rest[..length + 2])
            }
            _ => self.fail("this string has no closing quote"),
        }
    }

    /// What follows a sigil, as LLVM would print it: with quotes only where it needs them.
    pub fn name(&mut self) -> Parsed<&'a str> {
        if self.peek() == b'"' {
            let quoted = self.quoted()?;
            let inside = &quoted[1..quoted.len() - 1];
            let is_plain = inside.bytes().all(|byte| is_word_byte(byte) && byte != b'$')
                && inside.starts_with(|first: char| !first.is_ascii_digit());
            return Ok(if is_plain { inside } else { quoted });
        }
        match self.word() {
            "" => self.expected("a name"),
            word => Ok(word),
        }
    }

    /// Takes one token, or a bracket with all that it holds.
    pub fn skip_item(&mut self) -> Parsed<()> {
        let (start, mut depth) = (*self, 0usize);
        loop {
            match self.peek() {
                b'\n' if depth > 0 => return start.fail("this bracket is never closed"),
                b'\n' => return self.expected("more"),
                b'"' => _ = self.quoted()?,
                b'`' => self.advance(self.rest()[1..].find('`').map_or(1, |length| length + 2)),
                byte if is_word_byte(byte) => self.advance(self.length_while(is_word_byte)),
                byte => {
                    match byte {
                        b'(' | b'[' | b'{' | b'<' => depth += 1,
                        b')' | b']' | b'}' | b'>' => depth = depth.saturating_sub(1),
                        _ => {}
                    }
                    self.advance(1);
                }
            }
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// Takes items up to one of `stops` or the end of the line, and returns them as written.
    #[inline]
    pub fn verbatim(&mut self, stops: &[u8]) -> Parsed<&'a str> {
        let start = self.at;
        while self.peek() != b'\n' && !stops.contains(&self.peek()) {
            self.skip_item()?;
        }
        Ok(self.text_from(start))
    }

    pub fn next_span(&self) -> Span {
        let first = self.rest().chars().next().filter(|&first| first != '\n');
        let length = self.peek_word().len().max(first.map_or(0, char::len_utf8));
        Span::new(self.at, self.at + length)
    }

    /// An error at the next token.
    #[cold]
    pub fn fail<T>(&self, message: impl Into<String>) -> Parsed<T> {
        Err(Diagnostic::error(message).at(self.next_span()).into())
    }

    #[cold]
    pub fn expected<T>(&self, what: &str) -> Parsed<T> {
        match &self.text[self.next_span().range()] {
            "" => self.fail(format!("expected {what}, but the line ends")),
            found => self.fail(format!("expected {what}, found '{}'", clipped(found))),
        }
    }
}

/// The number at the start of `bytes` and what follows it, if it has one to nine digits.
#[inline]
pub fn short_number(bytes: &[u8]) -> Option<(u32, &[u8])> {
    let (mut value, mut rest) = (0u32, bytes);
    while let [digit @ b'0'..=b'9', others @ ..] = rest {
        (value, rest) = (value.wrapping_mul(10).wrapping_add((digit - b'0').into()), others);
    }
    (1..=9).contains(&(bytes.len() - rest.len())).then_some((value, rest))
}

fn clipped(text: &str) -> &str {
    &text[..text.floor_char_boundary(60)]
}
