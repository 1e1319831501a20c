//! Turns the engine's byte offsets into the editor's lines and UTF-16 offsets.

use std::ops::RangeInclusive;

use gisel_mir::diag::Span;

use super::Place;

pub struct Lines {
    starts: Vec<u32>,
}

impl Lines {
    pub fn of(text: &str) -> Self {
        let ends = memchr::memchr_iter(b'\n', text.as_bytes()).map(|newline| newline as u32 + 1);
        Self { starts: std::iter::once(0).chain(ends).collect() }
    }

    pub fn number(&self, span: Span) -> u32 {
        self.starts.partition_point(|&start| start <= span.start) as u32
    }

    pub fn spanned(&self, span: Span) -> RangeInclusive<u32> {
        let last = span.end.saturating_sub(1).max(span.start);
        self.number(span)..=self.number(Span { start: last, end: last })
    }

    /// Empty if `text` has no such line.
    pub fn text<'a>(&self, text: &'a str, number: u32) -> &'a str {
        let start = number.checked_sub(1).and_then(|index| self.starts.get(index as usize));
        start.and_then(|&start| text[start as usize..].lines().next()).unwrap_or_default()
    }
}

pub fn place(text: &str, span: Span) -> Place {
    let units = |end: u32| {
        let before = &text[..text.floor_char_boundary(end as usize)];
        (if before.is_ascii() { before.len() } else { before.encode_utf16().count() }) as u32
    };
    let (line, column) = span.line_and_column(text);
    let (from, to) = (units(span.start), units(span.end.max(span.start)));
    Place { from, to, line: line as u32, column: column as u32 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn offsets_count_utf16_units() {
        let text = "é\n😀x";
        let span = Span::new(text.len() - 1, text.len());
        assert_eq!(place(text, span), Place { from: 4, to: 5, line: 2, column: 2 });
        assert_eq!(Lines::of(text).number(span), 2);
    }
}
