//! The source of a built-in rule: the classes and fragments that it needs, its comment, and its
//! `def`. Each statement starts a line.

/// What to add to the user's `rules` for a copy: the source, less the helpers that they have.
pub fn to_add(source: &str, rules: &str) -> String {
    let own_name = source.lines().rev().find_map(defined_by);
    let is_there = |name| rules.lines().any(|line| defined_by(line.trim_start()) == Some(name));
    let mut is_left_out = false;
    let mut added = String::new();
    for line in source.lines() {
        match defined_by(line) {
            Some(name) => is_left_out = Some(name) != own_name && is_there(name),
            None if line.starts_with("//") => is_left_out = false,
            None => {}
        }
        if !is_left_out {
            added.extend([line, "\n"]);
        }
    }
    added
}

pub fn without_comments(source: &str) -> String {
    source.lines().filter(|line| !line.starts_with("//")).collect::<Vec<_>>().join("\n")
}

pub fn mentions(source: &str, name: &str) -> bool {
    words(source).any(|word| word == name)
}

fn defined_by(line: &str) -> Option<&str> {
    words(line.strip_prefix("def ").or(line.strip_prefix("class "))?.trim_start()).next()
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it: char| !it.is_ascii_alphanumeric() && it != '_')
}
