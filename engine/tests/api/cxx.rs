//! Rules with C++, beside what they gave when `tests/tools/compiled_rules.py` compiled them.

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::Command;

use gisel::{Options, Request};

use crate::support::{comparable, difference, is_blessing};

fn path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..").join(relative)
}

fn read(relative: &str) -> String {
    std::fs::read_to_string(path(relative)).unwrap()
}

fn gisel(args: &str) -> String {
    let common = "-mtriple=aarch64 -run-pass=aarch64-prelegalizer-combiner --rules rules.td \
                  --rules helpers.cpp --aarch64prelegalizercombiner-only-enable-rule=compiled";
    let mut command = Command::new(env!("CARGO_BIN_EXE_gisel"));
    command.args(common.split_whitespace()).args(args.split_whitespace());
    let output = command.current_dir(path("tests/compiled")).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn rules_give_what_their_compiled_forms_gave() {
    let compiled = comparable(&read("tests/compiled/output.mir"));
    let ours = comparable(&gisel("input.mir -o -"));
    let mismatch = ours.lines().zip(compiled.lines()).find(|(ours, theirs)| ours != theirs);
    assert_eq!((mismatch, ours.len()), (None, compiled.len()));
}

#[test]
fn every_compiled_rule_fires() {
    let (rules, steps) = (read("tests/compiled/rules.td"), gisel("input.mir --trace"));
    let heads = rules.lines().filter_map(|line| line.split_once(" : GICombineRule"));
    let names: Vec<_> = heads.map(|(head, _)| head.trim_start_matches("def ")).collect();
    assert!(names.len() >= 30);
    let is_fired =
        |name: &str| steps.lines().any(|line| line.contains("step") && line.contains(name));
    assert_eq!(names.into_iter().filter(|name| !is_fired(name)).collect::<Vec<_>>(), [""; 0]);
}

/// Cutting a line short anywhere gives a diagnostic within the text, or another program.
#[test]
fn damaged_code_is_survived() {
    let text = read("tests/compiled/rules.td") + &read("tests/compiled/helpers.cpp");
    let input = "%x:_(s32) = COPY $w0\n%r:_(s32) = G_ADD %x, %x\n$w0 = COPY %r\n";
    for cut in (0..text.len() - 9).step_by(499) {
        let mut request = Request::new(input, Options::default());
        request.rules = [&text[..cut], &text[cut + 9..]].concat();
        for diagnostic in gisel::trace(&request).diagnostics {
            assert!(diagnostic.span.is_none_or(|span| span.range().end <= text.len()));
        }
    }
}

#[test]
fn the_docs_list_the_calls() {
    let mut text = "# The calls that a rule's C++ can make\n\n\
                    `BLESS=1 cargo test --test api cxx` writes this page from the tables that define \
                    them.\n[cxx.md](cxx.md) describes the language. A class also has the methods of \
                    its bases.\n"
        .to_owned();
    for listing in gisel_passes::pattern::cxx_listing() {
        _ = write!(text, "\n## {}\n\n| Class | Calls |\n|---|---|\n", listing.title);
        for (class, names) in listing.classes {
            let class = if class.is_empty() { "None".into() } else { format!("`{class}`") };
            _ = writeln!(text, "| {class} | `{}` |", names.join("` `").replace('|', "\\|"));
        }
    }
    let page = path("docs/cxx-calls.md");
    if is_blessing() {
        std::fs::write(&page, &text).unwrap();
    }
    assert_eq!(difference(&page, &text), None);
}
