//! What the crates' boundaries leave open: `gisel-mir` has parts that are for the passes alone, and
//! parts that are not for them. These tests read the source for the names of those parts.

use std::path::Path;

/// The lines of a crate's source that have any of `words`.
fn lines_with(of_crate: &str, words: &[&str]) -> Vec<String> {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join(of_crate).join("src");
    let (mut pending, mut found) = (vec![source], Vec::new());
    while let Some(path) = pending.pop() {
        if path.is_dir() {
            pending.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
            continue;
        }
        let text = std::fs::read_to_string(&path).unwrap();
        let lines = text.lines().filter(|line| words.iter().any(|word| line.contains(word)));
        found.extend(lines.map(|line| format!("{}: {line}", path.display())));
    }
    found
}

#[test]
fn no_pass_names_a_machine_instruction_or_class() {
    let mut found = lines_with("crates/passes", &["target_opcode!", "reg_class!", "mnemonic() =="]);
    let of_any_target = [
        "(DBG_",
        "(LIFETIME_",
        "(EH_LABEL)",
        "(INLINEASM)",
        "(IMPLICIT_DEF)",
        "(PHI)",
        "(REG_SEQUENCE)",
        "(FAKE_USE)",
        "(LOCAL_ESCAPE)",
        "(LOAD_STACK_GUARD)",
        "y.mnemonic()",
    ];
    found.retain(|line| !of_any_target.iter().any(|word| line.contains(word)));
    assert_eq!(found, [""; 0]);
}

#[test]
fn the_checker_uses_neither_the_builder_nor_known_bits() {
    let theirs = ["edit::", "known_bits(", "Values::new"];
    assert_eq!(lines_with("crates/check", &theirs), [""; 0]);
    assert!(theirs.iter().all(|word| !lines_with("crates/passes", &[word]).is_empty()));
}

#[test]
fn no_test_is_where_it_would_not_run() {
    assert_eq!(lines_with(".", &["#[test]"]), [""; 0]);
}
