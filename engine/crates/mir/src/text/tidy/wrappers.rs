//! What may be around or before each line. Each function undoes one, and says whether it did.

use super::Line;

/// Keeps the quoted lines, if most are.
pub fn unquote(lines: &mut Vec<Line>) -> bool {
    let quoted = lines.iter().filter(|line| line.text.starts_with('>')).count();
    let is_mail = 2 * quoted > lines.iter().filter(|line| !line.is_blank()).count();
    if is_mail {
        lines.retain(|line| line.text.starts_with('>'));
        lines.iter_mut().for_each(|line| line.skip(1 + usize::from(line.text.starts_with("> "))));
    }
    is_mail
}

/// Keeps the new side of a diff.
pub fn undiff(lines: &mut Vec<Line>) -> bool {
    let is_hunk_header = |line: &Line| line.text.starts_with("@@ ");
    let has_prefix = |line: &Line| line.is_blank() || line.text.starts_with(['+', '-', ' ']);
    let header = lines.iter().position(is_hunk_header);
    let adds = lines.iter().any(|line| line.text.starts_with('+'));
    let is_diff = adds && (header.is_some() || lines.iter().all(has_prefix));
    if is_diff {
        lines.drain(..header.unwrap_or(0));
        lines.retain(|line| has_prefix(line) && !line.text.starts_with('-'));
        lines.retain(|line| !line.text.starts_with("+++ "));
        lines.iter_mut().for_each(|line| line.skip(1));
    }
    is_diff
}

/// Keeps the first fenced block that looks like code, and drops the prose around it.
pub fn unfence(lines: &mut Vec<Line>) -> bool {
    let is_fence = |line: &Line| ["```", "~~~"].iter().any(|it| line.text.trim().starts_with(it));
    if !lines.iter().any(is_fence) {
        return false;
    }
    let is_code = |line: &Line| [" = ", "define ", "def "].iter().any(|it| line.text.contains(it));
    let parts: Vec<&[Line]> = lines.split(is_fence).collect();
    let mut fenced_first = parts.iter().skip(1).step_by(2).chain(&parts);
    let code = fenced_first.find(|part| part.iter().any(is_code)).copied();
    *lines = code.unwrap_or(parts[1]).to_vec();
    true
}

pub fn dedent(lines: &mut [Line]) {
    let indent = |line: &Line| line.text.chars().take_while(|c| c.is_whitespace()).count();
    let common = lines.iter().filter(|line| !line.is_blank()).map(indent).min().unwrap_or(0);
    for line in lines {
        line.skip(line.text.chars().take(common).map(char::len_utf8).sum());
    }
}

/// Takes off the numbers of `cat -n`, `grep -n` or an editor's margin, if every line has one.
pub fn unnumber(lines: &mut Vec<Line>) -> bool {
    let filled = lines.iter().filter(|line| !line.is_blank());
    let Some(margins) = filled.clone().map(margin).collect::<Option<Vec<_>>>() else {
        return false;
    };
    if margins.len() < 2 || !margins.is_sorted_by(|a, b| a.number < b.number) {
        return false;
    }
    // Numbers that are set to the left are padded to one width.
    let widest = margins.iter().map(|it| it.width).max().unwrap_or(0);
    let is_padded = filled.zip(&margins).all(|(line, own)| {
        !own.has_mark && line.text.bytes().take(widest).skip(own.width).all(|byte| byte == b' ')
    });
    for (line, own) in lines.iter_mut().filter(|line| !line.is_blank()).zip(margins) {
        line.skip(if is_padded { widest } else { own.width });
    }
    true
}

struct Margin {
    number: u64,
    /// In bytes, with what parts it from the text.
    width: usize,
    /// Whether that is more than a space.
    has_mark: bool,
}

fn margin(line: &Line) -> Option<Margin> {
    const PARTINGS: [&str; 8] = [" |", " │", "|", ":", "-", "\t", " ", "\u{a0}"];
    let numbered = line.text.trim_start();
    let after = numbered.trim_start_matches(|c: char| c.is_ascii_digit());
    let number = numbered[..numbered.len() - after.len()].parse().ok()?;
    let parted = PARTINGS.iter().find_map(|parting| after.strip_prefix(parting));
    let text = parted.or(after.is_empty().then_some(after))?;
    let has_mark = !matches!(&after[..after.len() - text.len()], "" | " ");
    Some(Margin { number, width: line.text.len() - text.len(), has_mark })
}
