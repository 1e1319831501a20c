//! Telling the TableGen in the user's text from the C++, and taking the new side of a diff.
//!
//! Each side keeps the length of the text, with blanks for the rest, so that places stay right.

use std::ops::Range;

use gisel_mir::diag::{Diagnostic, Source, Span};

pub struct Sources {
    pub tablegen: String,
    pub cxx: String,
    pub warnings: Vec<Diagnostic>,
}

/// The lines after a `@@`, and where those that it adds start.
struct Hunk {
    range: Range<usize>,
    added: Vec<usize>,
}

const CHAIN_START: &str = "getActionDefinitionsBuilder";
const TABLEGEN_WORDS: [&str; 10] = [
    "def",
    "defm",
    "defvar",
    "defset",
    "deftype",
    "multiclass",
    "foreach",
    "let",
    "include",
    "dump",
];
const CXX_WORDS: [&str; 12] = [
    "static",
    "const",
    "constexpr",
    "inline",
    "using",
    "namespace",
    "struct",
    "enum",
    "template",
    "typedef",
    "unsigned",
    "auto",
];

impl Sources {
    pub fn of(given: &str) -> Self {
        let (mut bytes, hunks) = new_side(given);
        let warnings = hunks.iter().filter_map(|hunk| hunk.trim(&mut bytes)).collect();
        let text = String::from_utf8_lossy(&bytes).into_owned();
        let (mut cxx, has_includes) = (bytes.clone(), text.contains("#include"));
        let (mut start, mut has_cxx) = (0, false);
        while start < text.len() {
            let first = start + blank_length(&text[start..]);
            let end = item_length(&text[first..]).map_or(text.len(), |length| first + length);
            let item = &text[first..end];
            let is_cxx = is_cxx(item, has_cxx) || (item.starts_with('#') && has_includes);
            has_cxx |= is_cxx;
            blank(&mut if is_cxx { &mut bytes } else { &mut cxx }[start..end]);
            start = end;
        }
        let [tablegen, cxx] = [bytes, cxx].map(|it| String::from_utf8_lossy(&it).into_owned());
        match has_cxx || !hunks.is_empty() {
            true => Self { tablegen, cxx, warnings },
            false => Self { tablegen: given.into(), cxx: String::new(), warnings },
        }
    }
}

fn blank(bytes: &mut [u8]) {
    bytes.iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
}

/// The text without code fences, a diff's headers and removed lines, and its files of other kinds.
fn new_side(given: &str) -> (Vec<u8>, Vec<Hunk>) {
    const HEADERS: [&str; 6] =
        ["diff --git ", "index ", "--- ", "+++ ", "new file ", "deleted file "];
    let (mut bytes, mut hunks) = (given.as_bytes().to_vec(), Vec::<Hunk>::new());
    let is_diff = given.lines().any(|line| line.starts_with("@@ "));
    let (mut start, mut is_in_hunk, mut is_code) = (0, false, true);
    for line in given.split_inclusive('\n') {
        let range = start..start + line.len();
        start = range.end;
        let is_header = is_diff && HEADERS.iter().any(|header| line.starts_with(header));
        if let Some(path) = line.strip_prefix("+++ ").filter(|_| is_diff) {
            let name = path.split('\t').next().unwrap_or_default().trim();
            let extension = name.rsplit_once('.').map(|(_, extension)| extension);
            is_code = matches!(extension, None | Some("td" | "cpp" | "cc" | "h" | "inc"));
        }
        is_in_hunk &= !is_header && line.starts_with([' ', '+', '-', '\\', '\n', '\r']);
        let is_gone = is_in_hunk && (!is_code || line.starts_with(['-', '\\']));
        if line.starts_with("@@ ") {
            is_in_hunk = true;
            hunks.push(Hunk { range: range.end..range.end, added: Vec::new() });
            blank(&mut bytes[range]);
        } else if is_header || is_gone || line.starts_with("```") {
            blank(&mut bytes[range]);
        } else if let Some(hunk) = hunks.last_mut().filter(|_| is_in_hunk) {
            hunk.range.end = range.end;
            let is_added = line.starts_with('+') && !line[1..].trim().is_empty();
            hunk.added.extend(is_added.then_some(range.start));
            // Ending the line before one byte later puts this one back in its column.
            if line.starts_with([' ', '+']) {
                (bytes[range.start - 1], bytes[range.start]) = (b' ', b'\n');
            }
        }
    }
    (bytes, hunks)
}

impl Hunk {
    /// Blanks the ends of its neighbours, and warns if it changes one of those.
    fn trim(&self, bytes: &mut [u8]) -> Option<Diagnostic> {
        let text = String::from_utf8_lossy(&bytes[self.range.clone()]).into_owned();
        // Beside a legality chain, the statements of the constructor around it are the items.
        let chain = text.lines().find(|line| line.contains(CHAIN_START));
        let indent = chain.map_or("", |line| &line[..line.len() - line.trim_start().len()]);
        let opens_item = |line: &str| {
            let code = line.strip_prefix(indent).unwrap_or(line);
            code.starts_with(|it: char| it.is_ascii_alphabetic() || matches!(it, '/' | '#'))
                || line.trim_start().starts_with(CHAIN_START)
        };
        let head = text.split_inclusive('\n').take_while(|line| !opens_item(line));
        let first: usize = head.map(str::len).sum();
        let mut last = first;
        loop {
            last += blank_length(&text[last..]);
            match item_length(&text[last..]) {
                Some(length) => last += length,
                None => break,
            }
        }
        let (first, last) = (self.range.start + first, self.range.start + last);
        blank(&mut bytes[self.range.start..first]);
        blank(&mut bytes[last..self.range.end]);
        let lost = self.added.iter().find(|&&line| !(first..last).contains(&(line + 1)))?;
        let warning =
            Diagnostic::warning("this changes a definition that the diff has only part of");
        let help = "it is left out; give the whole definition, as git diff --function-context does";
        Some(warning.at(Span::new(*lost, lost + 1)).about(Source::Rules).with_help(help))
    }
}

/// The length of the blanks and comments that `text` starts with.
fn blank_length(text: &str) -> usize {
    let mut rest = text.trim_start();
    while let Some(end) = [("//", "\n"), ("/*", "*/")].iter().find(|it| rest.starts_with(it.0)) {
        rest = rest[2..].split_once(end.1).map_or("", |(_, after)| after.trim_start());
    }
    text.len() - rest.len()
}

/// Up to the `;` or the `}` that ends the first item. `None` if nothing does.
fn item_length(text: &str) -> Option<usize> {
    if text.starts_with('#') {
        return text.find('\n');
    }
    let (mut at, mut open) = (0_usize, 0);
    loop {
        at += blank_length(&text[at..]);
        let character = text[at..].chars().next()?;
        at += character.len_utf8();
        match character {
            '"' => at += string_length(&text[at..]),
            '{' if text.starts_with("namespace") => return Some(at),
            '(' | '[' | '{' => open += 1,
            ';' if open <= 0 => return Some(at),
            '}' if open <= 1 && !text[at..].trim_start().starts_with([';', ',', '>']) => {
                return Some(at);
            }
            ')' | ']' | '}' => open -= 1,
            _ => {}
        }
    }
}

fn string_length(text: &str) -> usize {
    let mut is_escaped = false;
    let ends = |it: char| {
        let is_end = it == '\n' || (it == '"' && !is_escaped);
        is_escaped = it == '\\' && !is_escaped;
        is_end
    };
    text.find(ends).map_or(text.len(), |at| at + 1)
}

/// What could be neither is TableGen, unless it follows C++.
fn is_cxx(item: &str, follows_cxx: bool) -> bool {
    fn word(text: &str) -> (&str, &str) {
        let length = text.find(|it: char| !it.is_ascii_alphanumeric() && it != '_');
        let (word, rest) = text.split_at(length.unwrap_or(text.len()));
        (word, rest.trim_start())
    }
    let (first, rest) = word(item);
    let (second, after) = word(rest);
    match first {
        "" => follows_cxx,
        "class" => item.contains("public") || (follows_cxx && after.starts_with(';')),
        "if" | "assert" => rest.starts_with('('),
        _ if TABLEGEN_WORDS.contains(&first) => false,
        _ if CXX_WORDS.contains(&first) || follows_cxx => true,
        _ if second.is_empty() => rest.starts_with(['(', '<', '*', '&']) || rest.starts_with("::"),
        _ => after.starts_with(['(', '=', ';', ',']) || after.starts_with("::"),
    }
}
