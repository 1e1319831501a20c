//! The source of a built-in rule: the classes and fragments that it needs, its comment, and its
//! `def`. Each statement starts a line.

/// What to add to the user's `rules` for a copy: the source, less the helpers that they have. A
/// helper gets a number if they have another of its name, as two files of patterns may.
pub fn to_add(source: &str, rules: &str) -> String {
    let is_taken =
        |name: &str| rules.lines().any(|line| defined_by(line.trim_start()) == Some(name));
    let mut statements = statements(source);
    let mut added = String::new();
    while statements.len() > 1 {
        let helper = statements.remove(0);
        let name = defined_by(&helper).unwrap_or_default();
        let numbered = (2..).map(|number| format!("{name}{number}"));
        let is_had = |name_now: &str| rules.contains(renamed(&helper, name, name_now).trim());
        let mut names = [name.to_string()].into_iter().chain(numbered);
        let free = names.find(|it| is_had(it) || !is_taken(it)).unwrap_or_default();
        added.extend((!is_had(&free)).then(|| renamed(&helper, name, &free)));
        statements.iter_mut().for_each(|later| *later = renamed(later, name, &free));
    }
    added + &statements.concat()
}

/// The helpers, and then the rule with its comment.
fn statements(source: &str) -> Vec<String> {
    let (mut statements, mut is_in_rule) = (Vec::<String>::new(), false);
    for line in source.lines() {
        let is_comment = line.starts_with("//");
        let starts = !is_in_rule && (is_comment || defined_by(line).is_some());
        is_in_rule |= is_comment;
        match statements.last_mut().filter(|_| !starts) {
            Some(last) => last.extend([line, "\n"]),
            None => statements.push(format!("{line}\n")),
        }
    }
    statements
}

fn renamed(text: &str, old: &str, new: &str) -> String {
    let parts = text.split_inclusive(|it| !is_in_word(it)).flat_map(|part| {
        let (word, rest) = part.split_at(part.trim_end_matches(|it| !is_in_word(it)).len());
        [if word == old { new } else { word }, rest]
    });
    parts.collect()
}

pub fn without_comments(source: &str) -> String {
    source.lines().filter(|line| !line.starts_with("//")).collect::<Vec<_>>().join("\n")
}

pub fn mentions(source: &str, name: &str) -> bool {
    words(source).any(|word| word == name)
}

fn defined_by(line: &str) -> Option<&str> {
    let (keyword, rest) = line.split_once(' ')?;
    let defines = ["def", "defm", "defvar", "class", "multiclass"].contains(&keyword);
    words(rest.trim_start()).next().filter(|_| defines)
}

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|it| !is_in_word(it))
}

fn is_in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

#[cfg(test)]
mod tests {
    use super::to_add;

    #[test]
    fn a_helper_is_shared_only_if_it_is_the_same() {
        let source = "class Sum<int n>;\n// Why.\ndef a : Sum<1>;\n";
        assert_eq!(to_add(source, ""), source);
        assert_eq!(to_add(source, "class Sum<int n>;"), "// Why.\ndef a : Sum<1>;\n");
        assert_eq!(to_add(source, "class Sum;"), source.replace("Sum", "Sum2"));
    }
}
