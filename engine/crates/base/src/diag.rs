//! Messages about the user's text, as data. The CLI and the page each draw them in their own way.

use serde::{Deserialize, Serialize};

/// An error, warning or note, with its place and a likely fix where there is one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Diagnostic {
    pub severity: Severity,
    pub message: String,
    /// What would probably fix it.
    pub help: Option<String>,
    pub source: Source,
    pub span: Option<Span>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// The part of a request that a diagnostic is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Source {
    Input,
    Rules,
    Options,
}

/// A range of UTF-8 bytes in the text as the user gave it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

impl Diagnostic {
    #[doc(hidden)]
    #[cold]
    pub fn error(message: impl Into<String>) -> Self {
        Self::new(Severity::Error, message.into())
    }

    #[doc(hidden)]
    #[cold]
    pub fn warning(message: impl Into<String>) -> Self {
        Self::new(Severity::Warning, message.into())
    }

    #[doc(hidden)]
    #[cold]
    pub fn note(message: impl Into<String>) -> Self {
        Self::new(Severity::Note, message.into())
    }

    fn new(severity: Severity, message: String) -> Self {
        Self { severity, message, help: None, source: Source::Input, span: None }
    }

    #[doc(hidden)]
    pub fn at(self, span: impl Into<Option<Span>>) -> Self {
        Self { span: span.into(), ..self }
    }

    #[doc(hidden)]
    pub fn with_severity(self, severity: Severity) -> Self {
        Self { severity, ..self }
    }

    #[doc(hidden)]
    pub fn with_message(self, message: String) -> Self {
        Self { message, ..self }
    }

    #[doc(hidden)]
    pub fn about(self, source: Source) -> Self {
        Self { source, ..self }
    }

    #[doc(hidden)]
    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    /// Offers the candidate nearest to a misspelt word, if one is near enough.
    #[doc(hidden)]
    pub fn suggesting<'a>(self, word: &str, candidates: impl IntoIterator<Item = &'a str>) -> Self {
        match nearest(word, &mut candidates.into_iter()) {
            Some(candidate) => self.with_help(format!("did you mean {candidate}?")),
            None => self,
        }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

fn nearest<'a>(word: &str, candidates: &mut dyn Iterator<Item = &'a str>) -> Option<&'a str> {
    let word = word.to_lowercase();
    let tolerance = (word.len() / 3).clamp(1, 4);
    candidates
        .filter(|candidate| !candidate.is_empty())
        .filter(|candidate| candidate.len().abs_diff(word.len()) <= tolerance)
        .map(|candidate| (strsim::osa_distance(&word, &candidate.to_lowercase()), candidate))
        .filter(|&(distance, _)| distance <= tolerance)
        .min_by_key(|&(distance, _)| distance)
        .map(|(_, candidate)| candidate)
}

impl Span {
    #[doc(hidden)]
    pub fn new(start: usize, end: usize) -> Self {
        Self { start: start as u32, end: end as u32 }
    }

    /// From the start of this span to the end of `last`.
    #[doc(hidden)]
    pub fn to(self, last: Span) -> Self {
        Self { start: self.start, end: last.end }
    }

    pub fn range(self) -> std::ops::Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Where the span starts in `text`. Both count from 1, and columns count characters.
    pub fn line_and_column(self, text: &str) -> (usize, usize) {
        let before = &text[..text.floor_char_boundary(self.start as usize)];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        let earlier_lines = memchr::memchr_iter(b'\n', before.as_bytes()).count();
        (earlier_lines + 1, before[line_start..].chars().count() + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_characters() {
        let text = "a\né→x";
        assert_eq!(Span::new(text.len() - 1, text.len()).line_and_column(text), (2, 3));
    }

    #[test]
    fn suggests_only_near_words() {
        let help = |word| Diagnostic::error("").suggesting(word, ["G_ADD", "G_SELECT"]).help;
        assert_eq!(help("g_addd").as_deref(), Some("did you mean G_ADD?"));
        assert_eq!(help("G_FRAME"), None);
        assert_eq!(Diagnostic::error("").suggesting("x", [""]).help, None);
    }
}
