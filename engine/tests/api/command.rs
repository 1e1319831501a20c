//! What the command does with files, pipes and links.

use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

const GOOD: &str = "%a:_(s32) = COPY $w0\n%b:_(s32) = G_AND %a, %a\n$w0 = COPY %b\n";

fn start(args: &[&str]) -> std::process::Child {
    let mut command = Command::new(env!("CARGO_BIN_EXE_gisel"));
    command
        .args(args)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

fn gisel(args: &[&str], input: &str) -> Output {
    let mut child = start(args);
    // It may end without reading.
    _ = child.stdin.take().unwrap().write_all(input.as_bytes());
    child.wait_with_output().unwrap()
}

fn folder(name: &str) -> PathBuf {
    let folder =
        PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{}", std::process::id()));
    _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

#[test]
fn a_failed_run_leaves_the_output_file_alone() {
    let folder = folder("output");
    let path = folder.join("out.mir");
    fs::write(&path, "precious").unwrap();
    for more in ["-O2", "--trace", "--check"] {
        let failed = gisel(&["-", more, "-o", path.to_str().unwrap()], "%a:_(s32) = G_NOPE");
        assert_eq!(failed.status.code(), Some(1));
        assert_eq!(fs::read_to_string(&path).unwrap(), "precious");
    }
    assert!(gisel(&["-", "-o", path.to_str().unwrap()], GOOD).status.success());
    assert!(fs::read_to_string(&path).unwrap().contains("$w0 = COPY %a"));
    assert_eq!(folder.read_dir().unwrap().count(), 1);
}

#[cfg(unix)]
#[test]
fn a_link_to_a_file_is_written_through() {
    let folder = folder("symlink");
    let (file, link) = (folder.join("file"), folder.join("link"));
    fs::write(&file, "").unwrap();
    std::os::unix::fs::symlink(&file, &link).unwrap();
    assert!(gisel(&["-", "-o", link.to_str().unwrap()], GOOD).status.success());
    assert!(link.is_symlink() && fs::read_to_string(file).unwrap().contains("COPY"));
}

#[test]
fn a_closed_pipe_ends_it_quietly() {
    for mode in ["-O2", "--check"] {
        let mut child = start(&["-", mode]);
        drop(child.stdout.take());
        child.stdin.take().unwrap().write_all(GOOD.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), &*output.stderr), (Some(0), &b""[..]));
    }
}

#[test]
fn bad_usage_is_told_from_bad_input() {
    for (arg, message) in [
        ("-run-pass=legaliser", "did you mean legalizer?"),
        ("--padding=zero", "it can be undef, poison"),
        ("-mtripel=aarch64", "did you mean -mtriple?"),
        ("-mtriple=x86_64", "only AArch64"),
        ("--base=x", "no use with this command"),
    ] {
        let output = gisel(&[arg, "-"], GOOD);
        assert_eq!(output.status.code(), Some(2), "{arg}");
        assert!(String::from_utf8_lossy(&output.stderr).contains(message), "{output:?}");
    }
}

#[test]
fn a_link_replays_its_run() {
    let link = gisel(
        &["link", "--base", "https://example.org/play/#old", "-run-pass=legalizer", "-"],
        GOOD,
    )
    .stdout;
    let link = String::from_utf8(link).unwrap();
    assert!(link.starts_with("https://example.org/play/#v1/"));
    assert_eq!(
        gisel(&["replay", &link], "").stdout,
        gisel(&["-run-pass=legalizer", "-"], GOOD).stdout
    );
}

#[test]
fn a_rule_is_checked_at_the_types_asked_for() {
    let rules = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/files/proofs/rules.td");
    let check = |more: &[&str]| {
        let output = gisel(&[&["check", "--rules", rules], more].concat(), "");
        (output.status.code(), String::from_utf8(output.stdout).unwrap())
    };
    let (status, text) = check(&["--type=s1", "--type", "<2 x s7>", "--rule=or_of_self"]);
    assert_eq!((status, text.lines().next()), (Some(0), Some("proved for s1, <2 x s7>")));

    let (status, text) = check(&["--type=s8"]);
    assert_eq!(status, Some(3));
    assert!(text.starts_with("product_to_shift: counterexample for s8\n"), "{text}");
    assert!(text.contains("drop nsw") && text.contains("\nor_of_self: proved for s8\n"), "{text}");

    let (_, text) =
        check(&["--type=s8", "--rule=product_to_shift", "--markdown", "--base=http://a/"]);
    assert!(text.contains("| wrong | `s8` |"), "{text}");
    let link = text.split_once("(<http://a/").unwrap().1.trim_end_matches(">)\n");
    assert_eq!(gisel(&["replay", "--check", link], "").status.code(), Some(3));
}
