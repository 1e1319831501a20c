//! Turns the tables in `src/aarch64/` into static arrays, so that reading them costs a run nothing.

#[path = "build/marked.rs"]
mod marked;

use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::path::PathBuf;

fn main() {
    convert("table.txt", "aarch64.rs", instructions);
    convert("processors.txt", "processors.rs", marked::processors);
    convert("intrinsics.txt", "intrinsics.rs", marked::intrinsics);
}

fn convert(table: &str, module: &str, code_for: fn(&str) -> String) {
    let path = format!("src/aarch64/{table}");
    println!("cargo::rerun-if-changed={path}");
    let text = std::fs::read_to_string(path).expect("the table is in the package");
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("Cargo sets it"));
    std::fs::write(folder.join(module), code_for(&text)).expect("the folder is ours");
}

fn instructions(text: &str) -> String {
    let starting = |word| text.lines().filter_map(move |line| line.strip_prefix(word));
    let banks: Vec<&str> = starting("bank ").collect();
    let classes: Vec<&str> = starting("class ").collect();
    let class_ids = classes.iter().map(|line| words(line)[0]).zip(0..).collect();

    let mut code = format!("pub static BANKS: &[&str] = &{banks:?};\n");
    write_classes(&mut code, &classes, &banks, &class_ids);
    write_forms(&mut code, starting("form"), &class_ids);
    write_names(&mut code, text);
    code
}

type Ids<'a> = HashMap<&'a str, usize>;

fn words(text: &str) -> Vec<&str> {
    text.split_whitespace().collect()
}

fn fields<const N: usize>(line: &str, separator: char) -> [&str; N] {
    let fields: Vec<_> = line.split(separator).collect();
    fields.try_into().unwrap_or_else(|_| panic!("expected {N} parts in '{line}'"))
}

fn write_array(code: &mut String, name: &str, ty: &str, items: &[String]) {
    _ = writeln!(code, "pub static {name}: &[{ty}] = &[{}];", items.join(",\n"));
}

fn write_classes(code: &mut String, lines: &[&str], banks: &[&str], ids: &Ids) {
    // A class comes before its subclasses, so theirs are known when the walk back reaches it.
    let mut within = vec![BTreeSet::new(); lines.len()];
    for (id, line) in lines.iter().enumerate().rev() {
        let [_, direct] = fields(line, ':');
        let inner = words(direct).into_iter().flat_map(|name| &within[ids[name]]);
        within[id] = inner.copied().chain([id]).collect();
    }
    let (mut rows, mut subclasses) = (Vec::new(), Vec::new());
    for (line, within) in lines.iter().zip(within) {
        let [own, _] = fields(line, ':');
        let [name, bits, bank] = fields(own.trim(), ' ');
        let (bank, first) = (banks.iter().position(|it| *it == bank), subclasses.len());
        rows.push(format!(
            "ClassRow {{ name: {name:?}, bits: {bits}, bank: {bank:?}, first_subclass: {first} }}"
        ));
        subclasses.extend(within.iter().map(usize::to_string));
    }
    write_array(code, "CLASSES", "ClassRow", &rows);
    write_array(code, "SUBCLASSES", "u16", &subclasses);
}

fn write_forms<'a>(code: &mut String, lines: impl Iterator<Item = &'a str>, ids: &Ids) {
    let (mut rows, mut operand_rows, mut implicit_rows) = (Vec::new(), Vec::new(), Vec::new());
    for line in lines {
        let [explicit, implicit, traits] = fields(line, ':');
        let [results, mut sources] = fields(explicit, '=').map(words);
        let is_variadic = sources.pop_if(|last| *last == "...").is_some();
        let first = operand_rows.len();
        operand_rows.extend(results.iter().chain(&sources).map(|word| operand(word, ids)));

        let [defs, uses] = fields(implicit, '=').map(words);
        let implicit = format!("Implicit {{ defs: &{defs:?}, uses: &{uses:?} }}");
        let implicit = implicit_rows.iter().position(|it| *it == implicit).unwrap_or_else(|| {
            implicit_rows.push(implicit);
            implicit_rows.len() - 1
        });

        let traits: String =
            words(traits).iter().map(|it| format!(".union(Traits::{it})")).collect();
        rows.push(format!(
            "Form {{ first_operand: {first}, results: {}, sources: {}, is_variadic: {is_variadic}, \
             implicit: {implicit}, traits: Traits::empty(){traits} }}",
            results.len(),
            sources.len(),
        ));
    }
    write_array(code, "FORMS", "Form", &rows);
    write_array(code, "OPERANDS", "OperandInfo", &operand_rows);
    write_array(code, "IMPLICIT", "Implicit", &implicit_rows);
}

/// `gpr64`, `gpr64^0`, `gpr64!` or `_`.
fn operand(word: &str, ids: &Ids) -> String {
    let is_early_clobber = word.ends_with('!');
    let mut parts = word.trim_end_matches('!').split('^');
    let class = match parts.next() {
        Some("_") | None => "None".into(),
        Some(name) => format!("Some(RegClass({}))", ids[name]),
    };
    let tied_to = parts.next().map_or("None".into(), |result| format!("Some({result})"));
    format!(
        "OperandInfo {{ class: {class}, tied_to: {tied_to}, is_early_clobber: {is_early_clobber} }}"
    )
}

/// Names of one length are packed in order, so that none needs an offset or a pointer.
fn write_names(code: &mut String, text: &str) {
    let (mut forms, mut named) = (0, Vec::new());
    for line in text.lines() {
        if line.starts_with("form") {
            forms += 1;
        } else if line.starts_with(' ') {
            named.extend(words(line).into_iter().map(|name| (name, forms - 1)));
        }
    }
    named.sort_by_key(|&(name, _)| (name.len(), name));
    let longest = named.last().map_or(0, |(name, _)| name.len());
    let run = |length| {
        let first = named.partition_point(|(name, _)| name.len() < length);
        let names = named[first..].iter().map(|it| it.0).take_while(|name| name.len() == length);
        format!("Run {{ first: {first}, names: {:?} }}", names.collect::<String>())
    };
    write_array(code, "NAMES", "Run", &(0..=longest).map(run).collect::<Vec<_>>());
    let forms: Vec<_> = named.iter().map(|(_, form)| form.to_string()).collect();
    write_array(code, "FORM_OF", "u16", &forms);
}
