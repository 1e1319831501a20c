//! A test's CHECK lines, pasted alone, as the MIR that they describe.

use super::Line;

const SUFFIXES: [&str; 6] = ["-LABEL", "-NEXT", "-DAG", "-EMPTY", "-NOT", "-SAME"];
/// The fields that a test may check before a body, and that passes depend on.
const PROPERTIES: [&str; 4] = ["legalized:", "regBankSelected:", "selected:", "tracksRegLiveness:"];

/// Such as `; CHECK-NEXT: pattern`.
struct Directive<'a> {
    prefix: &'a str,
    suffix: &'a str,
    pattern: Line<'a>,
}

impl<'a> Directive<'a> {
    fn of(line: Line<'a>) -> Option<Self> {
        let (name, pattern) = line.text.trim_start_matches(is_comment_mark).split_once(':')?;
        let is_in_name = |c: char| matches!(c, 'A'..='Z' | '0'..='9' | '-' | '_');
        if !name.starts_with(char::is_uppercase) || !name.chars().all(is_in_name) {
            return None;
        }
        let suffix = SUFFIXES.into_iter().find(|it| name.ends_with(it)).unwrap_or_default();
        let mut rest = line;
        rest.skip(line.text.len() - pattern.trim_start().len());
        let directive = Self { prefix: &name[..name.len() - suffix.len()], suffix, pattern: rest };
        let is_check = !matches!(name, "RUN" | "NOTE" | "REQUIRES" | "FIXME" | "TODO" | "COM");
        is_check.then_some(directive)
    }
}

fn is_comment_mark(character: char) -> bool {
    character.is_whitespace() || matches!(character, ';' | '#')
}

/// Whether the text has directives for FileCheck, and besides them only comments.
pub fn are_all(text: &str) -> bool {
    let lines = || text.lines().map(|text| Line { start: 0, text });
    lines().all(holds_no_code) && lines().any(|line| Directive::of(line).is_some())
}

fn holds_no_code(line: Line) -> bool {
    line.is_blank()
        || line.text.trim_start().starts_with([';', '#'])
        || Directive::of(line).is_some()
}

/// Keeps the patterns. Where a function is checked under several prefixes, the first counts.
pub fn uncheck(lines: &mut Vec<Line>) -> bool {
    if !lines.iter().copied().all(holds_no_code) {
        return false;
    }
    let directives: Vec<_> = lines.iter().copied().filter_map(Directive::of).collect();
    let is_mir = |text: &str| text.contains(" G_") || text.contains("= COPY ");
    if !directives.iter().any(|it| is_mir(it.pattern.text)) {
        return false;
    }
    lines.clear();
    let (mut own_prefix, mut function, mut is_in_header) = (directives[0].prefix, None, false);
    for Directive { prefix, suffix, pattern } in directives {
        let name = pattern.text.strip_prefix("name:").map(str::trim);
        let is_skipped = name.is_some()
            || prefix != own_prefix
            || matches!(suffix, "-NOT" | "-SAME")
            || pattern.text.starts_with("body:");
        if name.is_some() && name != function {
            (own_prefix, function, is_in_header) = (prefix, name, true);
            lines.extend([Line { text: "---", ..pattern }, pattern]);
        } else if !is_skipped {
            if is_in_header && !PROPERTIES.iter().any(|it| pattern.text.starts_with(it)) {
                let label = Line { text: "bb.0:", ..pattern };
                lines.push(Line { text: "body: |", ..pattern });
                lines.extend((!pattern.text.starts_with("bb.")).then_some(label));
                is_in_header = false;
            }
            lines.push(pattern);
        }
    }
    true
}

/// How many bytes of FileCheck's own syntax `text` starts with, and what stands for them in MIR.
/// `[[SUM:%[0-9]+]]` and `[[SUM]]` both become `%SUM`.
pub fn syntax(text: &str) -> Option<(usize, &'static str)> {
    const SPELLINGS: [(&str, &str); 7] = [
        ("%[[", "%"),
        ("[[", "%"),
        ("]]", ""),
        ("{{  $}}", ""),
        ("{{ $}}", ""),
        ("{{$}}", ""),
        ("{{^}}", ""),
    ];
    if [":%[", ":%.", ":["].iter().any(|it| text.starts_with(it)) {
        return Some((text.find("]]")?, ""));
    }
    SPELLINGS.iter().find(|(it, _)| text.starts_with(it)).map(|&(it, plain)| (it.len(), plain))
}
