//! Comparing output with what is on record.

use std::collections::HashMap;
use std::path::Path;

/// With `BLESS=1`, tests rewrite what is on record. Recording llc's output needs `llc-22`.
pub fn is_blessing() -> bool {
    std::env::var_os("BLESS").is_some()
}

/// Returns a description of the first difference from the file, if there is one.
pub fn difference(record: &Path, actual: &str) -> Option<String> {
    let expected = std::fs::read_to_string(record).unwrap_or_default();
    let same = expected.lines().zip(actual.lines()).take_while(|(a, b)| a == b).count();
    let from_there = |text: &str| text.lines().skip(same).take(5).collect::<Vec<_>>().join("\n");
    (expected != actual).then(|| {
        let (expected, actual) = (from_there(&expected), from_there(actual));
        format!("{}:{}\n-- on record\n{expected}\n-- now\n{actual}", record.display(), same + 1)
    })
}

/// What gisel and llc must agree on: names, bodies and stack objects, with unnamed registers
/// renumbered by first appearance and metadata numbers blanked.
pub fn comparable(mir: &str) -> String {
    let mut result = String::new();
    for document in mir.split("\n---") {
        let field =
            |key: &str| document.lines().find_map(|line| line.strip_prefix(key)).map(str::trim);
        let (Some(name), Some((head, body))) = (field("name:"), document.split_once("\nbody:"))
        else {
            continue;
        };
        result += &format!("name: {name}\n");
        if field("failedISel:") == Some("true") {
            result += "  failedISel\n";
            continue;
        }
        for object in head.split(" size: ").skip(1) {
            let words: Vec<&str> =
                object.split([',', ' ', '\n']).filter(|it| !it.is_empty()).collect();
            result += &format!("  stack object: size {}, alignment {}\n", words[0], words[2]);
        }
        let mut numbers = HashMap::new();
        for line in body.lines().skip(1).filter(|line| !matches!(line.trim(), "" | "...")) {
            result += &renumbered(line.trim_end(), &mut numbers);
            result += "\n";
        }
    }
    result
}

fn renumbered(line: &str, numbers: &mut HashMap<String, usize>) -> String {
    let mut result = String::new();
    for piece in line.split_inclusive(['%', '!']) {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        let digits = &piece[..piece.len() - rest.len()];
        if !digits.is_empty() && result.ends_with('%') {
            let next = numbers.len();
            result += &numbers.entry(digits.to_owned()).or_insert(next).to_string();
        } else if !digits.is_empty() {
            result += "N";
        }
        result += rest;
    }
    result
}
