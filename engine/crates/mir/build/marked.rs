//! The tables that cover both releases: processors and intrinsics.

use std::fmt::Write;

use super::{fields, words, write_array};

/// Each line, with the number of the one release that has it, or zero.
fn rows(text: &str) -> impl Iterator<Item = (&str, u8)> {
    text.lines().filter(|line| !line.starts_with('#')).map(|line| match line.rsplit_once(" @") {
        Some((row, release)) => (row, release.parse().expect("a mark is a number")),
        None => (line, 0),
    })
}

pub fn processors(text: &str) -> String {
    let starting = |word| {
        rows(text).filter_map(move |(row, only_in)| Some((row.strip_prefix(word)?, only_in)))
    };
    let mut names: Vec<&str> = starting("feature ").map(|(row, _)| words(row)[0]).collect();
    names.sort_unstable();
    names.dedup();
    let bit = |name: &str| names.binary_search(&name).expect("each feature has a line");
    let bits = |list| words(list).into_iter().map(bit).collect::<Vec<_>>();

    let mut implications = Vec::new();
    for (row, only_in) in starting("feature ") {
        let [name, implied] = fields(row, ':');
        let edge = |implied| (bit(name.trim()), implied, only_in);
        implications.extend(bits(implied).into_iter().map(edge));
    }
    implications.sort_unstable();
    let implications = implications.iter().map(|(feature, implied, only_in)| {
        format!("Implication {{ feature: {feature}, implied: {implied}, only_in: {only_in} }}")
    });
    let processors = starting("cpu ").map(|(row, only_in)| {
        let [name, features, tuning] = fields(row, ':');
        format!(
            "Processor {{ name: {:?}, features: &{:?}, tuning: &{:?}, only_in: {only_in} }}",
            name.trim(),
            bits(features),
            bits(tuning),
        )
    });

    let mut code = format!("const NAMES: &[&str] = &{names:?};\n");
    write_array(&mut code, "IMPLICATIONS", "Implication", &implications.collect::<Vec<_>>());
    write_array(&mut code, "PROCESSORS", "Processor", &processors.collect::<Vec<_>>());
    code
}

/// The names are packed into one string, and those of one signature and traits share a form.
pub fn intrinsics(text: &str) -> String {
    let mut lines: Vec<_> =
        rows(text).map(|(row, only_in)| (fields::<4>(row, ':'), only_in)).collect();
    lines.sort_by_key(|([name, ..], _)| name.trim());
    let (mut names, mut entries, mut forms) = (String::new(), Vec::new(), Vec::new());
    for ([name, result, parameters, traits], only_in) in lines {
        let (name, result, parameters) = (name.trim(), result.trim(), parameters.trim());
        let traits: String =
            words(traits).iter().map(|it| format!(".union(IntrinsicTraits::{it})")).collect();
        let form = format!(
            "Form {{ result: {result:?}, parameters: {parameters:?}, \
             traits: IntrinsicTraits::empty(){traits} }}"
        );
        let form = forms.iter().position(|it| *it == form).unwrap_or_else(|| {
            forms.push(form);
            forms.len() - 1
        });
        let (start, length) = (names.len(), name.len());
        names += name;
        entries.push(format!(
            "Intrinsic {{ start: {start}, length: {length}, only_in: {only_in}, form: {form} }}"
        ));
    }
    let mut code = String::new();
    _ = writeln!(code, "static NAMES: &str = {names:?};");
    write_array(&mut code, "INTRINSICS", "Intrinsic", &entries);
    write_array(&mut code, "FORMS", "Form", &forms);
    code
}
