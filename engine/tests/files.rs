//! Runs the command on each file under `tests/files`. `tests/README.md` gives the format.

mod support;

use std::fmt::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, ExitCode, Output};

use libtest_mimic::{Arguments, Trial};
use support::{comparable, difference, is_blessing};

fn main() -> ExitCode {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files");
    let mut paths = Vec::new();
    collect(&folder, &mut paths);
    paths.sort();
    let trial = |path: PathBuf| {
        let name = path.strip_prefix(&folder).unwrap().display().to_string();
        Trial::test(name, move || match check(&path).join("\n\n") {
            differences if differences.is_empty() => Ok(()),
            differences => Err(differences.into()),
        })
    };
    libtest_mimic::run(&Arguments::from_args(), paths.into_iter().map(trial).collect()).exit_code()
}

fn collect(folder: &Path, tests: &mut Vec<PathBuf>) {
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        if path.is_dir() {
            collect(&path, tests);
        } else if path.extension().is_some_and(|it| it == "mir" || it == "ll") {
            tests.push(path);
        }
    }
}

fn check(path: &Path) -> Vec<String> {
    const GISEL: &str = env!("CARGO_BIN_EXE_gisel");
    let text = std::fs::read_to_string(path).unwrap();
    let commands = |tool: &str| -> Vec<&str> {
        text.lines()
            .filter_map(|line| line.get(1..)?.strip_prefix(&format!(" RUN: {tool} ")))
            .collect()
    };
    let (like_llc, our_own) = (commands("llc"), commands("gisel"));
    assert!(like_llc.len() + our_own.len() > 0, "{} has no RUN line", path.display());

    let bodies = |of_llc: bool| {
        transcript(&like_llc, |args| {
            let (program, args) = if of_llc { as_llc(args) } else { (GISEL.into(), args.into()) };
            let output = run(&program, &format!("{args} -o -"), path);
            assert!(output.status.success(), "{program} {}: {output:?}", path.display());
            comparable(&String::from_utf8_lossy(&output.stdout))
        })
    };
    let whole = transcript(&our_own, |args| {
        let Output { status, stdout, stderr } = run(GISEL, args, path);
        format!("{}{status}\n", String::from_utf8_lossy(&[stdout, stderr].concat()))
    });
    let records = [path.with_extension("llc"), path.with_extension("out")];
    if is_blessing() {
        for (record, text) in records.iter().zip([&bodies(true), &whole]) {
            if !text.is_empty() {
                std::fs::write(record, text).unwrap();
            }
        }
    }
    records
        .iter()
        .zip([&bodies(false), &whole])
        .filter_map(|(it, text)| difference(it, text))
        .collect()
}

/// The llc of the release that `--llvm` names first among the arguments, and the rest of them.
/// Legality chains are compiled into one of their own.
fn as_llc(args: &str) -> (String, String) {
    let named = args.strip_prefix("--llvm=").and_then(|it| it.split_once(' '));
    let (release, rest) = named.unwrap_or(("22", args));
    if rest.contains("--rules") {
        let compiling = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/tools/chain_llc.py");
        return (compiling.into(), args.into());
    }
    (format!("llc-{release}"), rest.into())
}

fn transcript(commands: &[&str], result: impl Fn(&str) -> String) -> String {
    commands.iter().fold(String::new(), |mut text, args| {
        _ = write!(text, "### {args}\n{}", result(args));
        text
    })
}

/// The file is the last argument unless `%s` places it.
fn run(program: &str, args: &str, path: &Path) -> Output {
    let name = path.file_name().unwrap().to_str().unwrap();
    let args =
        if args.contains("%s") { args.replace("%s", name) } else { format!("{args} {name}") };
    let mut command = Command::new(program);
    command.args(args.split_whitespace()).current_dir(path.parent().unwrap()).output().unwrap()
}
