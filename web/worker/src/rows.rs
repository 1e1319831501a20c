//! Chooses which lines of a diff to show, and sets them side by side.

use super::{Line, Mark, Row};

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
    let (mut rows, mut next, mut is_in_run) = (Vec::new(), 0, false);
    let (first, last) = match (changes.first(), changes.last()) {
        (Some(first), Some(last)) if !shows_all => (first.saturating_sub(context), last + context),
        _ => (0, entries.len()),
    };
    for at in (first..entries.len().min(last + 1)).filter(|&at| shows_all || is_near(at)).take(most)
    {
        rows.extend((at > next).then_some(Row::Fold(at - next)));
        let (before, after) = draw(&entries[at]);
        let stays = before.as_ref().is_some_and(|line| line.mark == Mark::Same);
        match rows.last_mut() {
            Some(Row::Lines(old, new)) if is_in_run && !stays => {
                old.extend(before);
                new.extend(after);
            }
            _ => rows.push(Row::Lines(Vec::from_iter(before), Vec::from_iter(after))),
        }
        (next, is_in_run) = (at + 1, !stays);
    }
    rows.extend((entries.len() > next).then_some(Row::Fold(entries.len() - next)));
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sketch(signs: &str, reach: u32) -> String {
        let line = |mark| Some(Line { mark, ..Line::default() });
        let draw = |sign: &u8| match sign {
            b'-' => (line(Mark::Erased), None),
            b'+' => (None, line(Mark::Built)),
            _ => (line(Mark::Same), line(Mark::Same)),
        };
        let rows = fold(signs.as_bytes(), reach, |&sign| sign == b'.', draw);
        let sketch = rows.iter().map(|row| match row {
            Row::Fold(count) => format!("[{count}]"),
            Row::Lines(old, _) if old.iter().any(|line| line.mark == Mark::Same) => ".".into(),
            Row::Lines(old, new) => format!("({}:{})", old.len(), new.len()),
        });
        sketch.collect()
    }

    #[test]
    fn new_lines_stand_beside_the_old() {
        assert_eq!(sketch(".--+.+-+", 0), ".(2:1).(1:2)");
    }

    #[test]
    fn far_lines_are_folded_until_asked_for() {
        let signs = format!("{0}-{0}", ".".repeat(20));
        assert_eq!(sketch(&signs, 0), "[17]...(1:0)...[17]");
        assert!(!sketch(&signs, 2).contains('['));
    }
}
