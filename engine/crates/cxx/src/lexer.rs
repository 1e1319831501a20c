//! Tokens. Of the preprocessor, only `#ifdef` and its like have an effect, and no macro is defined.

use gisel_mir::diag::Span;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// A name, a keyword, or a rule's `${name}`.
    Word,
    Number,
    Text,
    Character,
    Mark,
    End,
}

#[derive(Clone, Copy)]
pub struct Token<'t> {
    pub kind: Kind,
    pub text: &'t str,
    pub span: Span,
}

/// `>` always stands alone, since `>>` may close two lists of template arguments.
const MARKS: [&str; 20] = [
    "<<=", "...", "::", "->", "++", "--", "<<", "<=", "==", "!=", "&&", "||", "+=", "-=", "*=",
    "/=", "%=", "&=", "|=", "^=",
];

/// Words that change nothing in what code does.
const IGNORED: [&str; 8] = [
    "inline",
    "typename",
    "volatile",
    "LLVM_ABI",
    "LLVM_ATTRIBUTE_UNUSED",
    "LLVM_FALLTHROUGH",
    "LLVM_LIKELY",
    "LLVM_UNLIKELY",
];

pub fn tokens(text: &str) -> Vec<Token<'_>> {
    let mut tokens = Vec::with_capacity(text.len() / 4);
    let mut conditions = Conditions::default();
    let mut start = 0;
    while start < text.len() {
        let rest = &text[start..];
        let (kind, length) = next(rest);
        let piece = &rest[..length];
        let is_kept = match piece.strip_prefix('#') {
            Some(directive) => !conditions.follow(directive),
            None => kind != Some(Kind::Word) || !IGNORED.contains(&piece),
        };
        if let Some(kind) = kind.filter(|_| is_kept && conditions.left_out == 0) {
            tokens.push(Token { kind, text: piece, span: Span::new(start, start + length) });
        }
        start += length;
    }
    let end = tokens.last().map_or(0, |last| last.span.end as usize);
    tokens.push(Token { kind: Kind::End, text: "", span: Span::new(end, end) });
    tokens
}

/// The kind and the length of what `rest` starts with. Blanks and comments have no kind.
fn next(rest: &str) -> (Option<Kind>, usize) {
    let through = |end: &str| rest[2..].find(end).map_or(rest.len(), |at| 2 + at + end.len());
    let run = |fits: fn(char) -> bool| rest.find(|it| !fits(it)).unwrap_or(rest.len());
    match rest.as_bytes() {
        [b'/', b'/', ..] => (None, through("\n")),
        [b'/', b'*', ..] => (None, through("*/")),
        [b'[', b'[', ..] => (None, through("]]")),
        [b'$', b'{', ..] => (Some(Kind::Word), through("}")),
        [b'#', ..] => (Some(Kind::Mark), directive_length(rest)),
        [b'"', ..] => (Some(Kind::Text), quoted_length(rest)),
        [b'\'', ..] => (Some(Kind::Character), quoted_length(rest)),
        [b'0'..=b'9', ..] | [b'.', b'0'..=b'9', ..] => (Some(Kind::Number), number_length(rest)),
        [b'a'..=b'z' | b'A'..=b'Z' | b'_', ..] => {
            (Some(Kind::Word), run(|it| it.is_ascii_alphanumeric() || it == '_'))
        }
        _ if rest.starts_with(char::is_whitespace) => (None, run(char::is_whitespace)),
        _ => {
            let mark = MARKS.iter().find(|&&mark| rest.starts_with(mark));
            (Some(Kind::Mark), mark.map_or(rest.ceil_char_boundary(1), |mark| mark.len()))
        }
    }
}

fn directive_length(rest: &str) -> usize {
    let mut ends = rest.match_indices('\n').map(|(at, _)| at);
    ends.find(|&at| !rest[..at].trim_end_matches('\r').ends_with('\\')).unwrap_or(rest.len())
}

fn quoted_length(rest: &str) -> usize {
    let quote = char::from(rest.as_bytes()[0]);
    let mut characters = rest.char_indices().skip(1);
    while let Some((at, character)) = characters.next() {
        match character {
            '\\' => drop(characters.next()),
            '\n' => return at,
            _ if character == quote => return at + 1,
            _ => {}
        }
    }
    rest.len()
}

fn number_length(rest: &str) -> usize {
    let (bytes, is_hex) = (rest.as_bytes(), rest.starts_with("0x") || rest.starts_with("0X"));
    let continues = |at: usize| match bytes[at] {
        b'+' | b'-' => !is_hex && matches!(bytes[at - 1], b'e' | b'E'),
        byte => byte.is_ascii_alphanumeric() || matches!(byte, b'.' | b'\''),
    };
    (1..bytes.len()).find(|&at| !continues(at)).unwrap_or(bytes.len())
}

#[derive(Default)]
struct Conditions {
    /// How many `#if`s deep the text is within one whose branch is not taken.
    left_out: usize,
}

impl Conditions {
    /// False for a condition that is not understood, which then spoils the function around it.
    fn follow(&mut self, directive: &str) -> bool {
        let mut words = directive.split_whitespace();
        match (words.next().unwrap_or_default(), words.next(), self.left_out) {
            ("if" | "ifdef" | "ifndef", _, 1..) | ("ifdef", ..) | ("if", Some("0"), _) => {
                self.left_out += 1;
            }
            ("endif", _, 1..) | ("else", _, 1) => self.left_out -= 1,
            ("else", _, 0) => self.left_out = 1,
            ("if", Some("1"), _) => {}
            ("if", ..) | ("elif", _, 0) => return false,
            ("elif", _, 1) => {
                self.left_out = 0;
                return false;
            }
            _ => {}
        }
        true
    }
}
