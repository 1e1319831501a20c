//! Chooses which lines of a diff to show, and sets them side by side.

use super::{Line, Row};

/// A diff up to this long is shown whole.
const SHORT: usize = 28;
const CONTEXT: usize = 3;
/// Past this many lines the rest is folded too, so that a huge step draws at once.
const MOST: usize = 80;

/// Only the entries on show are drawn. Each step of `reach` shows four times as many.
pub fn fold<T>(
    entries: &[T],
    reach: u32,
    is_plain: impl Fn(&T) -> bool,
    mut draw: impl FnMut(&T) -> (Option<Line>, Option<Line>),
) -> Vec<Row> {
    let scale = 4usize.pow(reach.min(8));
    let (context, most) = (CONTEXT * scale, MOST * scale);
    let changes: Vec<usize> = (0..entries.len()).filter(|&at| !is_plain(&entries[at])).collect();
    let is_near = |at: usize| {
        let next = changes.partition_point(|&change| change + context < at);
        changes.get(next).is_some_and(|&change| change <= at + context)
    };
    let shows_all = entries.len() <= SHORT || changes.is_empty();
    let (mut rows, mut next) = (Rows::default(), 0);
    for at in (0..entries.len()).filter(|&at| shows_all || is_near(at)).take(most) {
        rows.skip(at - next);
        rows.push(draw(&entries[at]));
        next = at + 1;
    }
    rows.skip(entries.len() - next);
    rows.rows
}

#[derive(Default)]
struct Rows {
    rows: Vec<Row>,
    /// The first row of the current run whose right side is still free.
    free: usize,
}

impl Rows {
    fn skip(&mut self, count: usize) {
        if count > 0 {
            self.rows.push(Row::Fold(count));
            self.free = self.rows.len();
        }
    }

    fn push(&mut self, (before, after): (Option<Line>, Option<Line>)) {
        match (before, after, self.rows.get_mut(self.free)) {
            (None, after, Some(Row::Lines(_, free))) => {
                *free = after;
                self.free += 1;
            }
            (before, None, _) => self.rows.push(Row::Lines(before, None)),
            (before, after, _) => {
                self.rows.push(Row::Lines(before, after));
                self.free = self.rows.len();
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(marks: &str, reach: u32) -> String {
        let line = |present: bool| present.then(Line::default);
        let draw = |&mark: &u8| (line(mark != b'+'), line(mark != b'-'));
        let rows = fold(marks.as_bytes(), reach, |&mark| mark == b'.', draw);
        let sketch = rows.iter().map(|row| match row {
            Row::Fold(count) => format!("[{count}]"),
            Row::Lines(Some(_), Some(_)) => "=".into(),
            Row::Lines(Some(_), None) => "<".into(),
            Row::Lines(None, _) => ">".into(),
        });
        sketch.collect()
    }

    #[test]
    fn new_lines_stand_beside_the_old() {
        assert_eq!(sketch(".--+.-++", 0), "==<==>");
    }

    #[test]
    fn far_lines_are_folded_until_asked_for() {
        let marks = format!("{0}-{0}", ".".repeat(20));
        assert_eq!(sketch(&marks, 0), "[17]===<===[17]");
        assert!(!sketch(&marks, 2).contains('['));
    }
}
