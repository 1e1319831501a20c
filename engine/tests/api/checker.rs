//! The checker and the interpreter, on every rule's example and on every listed fault.

use std::path::Path;

use gisel::{CheckedStep, NamedValue, Options, Request, Verdict};

fn steps(request: &Request) -> Vec<CheckedStep> {
    let mut steps = Vec::new();
    let diagnostics = gisel::check_steps(request, |step| steps.push(step));
    assert!(!diagnostics.iter().any(gisel::Diagnostic::is_error), "{diagnostics:?}");
    steps
}

/// The requests of `tests/files/faults`, by file name.
fn faults() -> Vec<(String, Request)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files/faults");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let read = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let run = text.lines().find_map(|line| line.strip_prefix("# RUN: llc ")).unwrap();
        let (options, _) = Options::from_args(&run.split(' ').collect::<Vec<_>>()).unwrap();
        (path.file_name().unwrap().to_string_lossy().into(), Request::new(text.clone(), options))
    };
    paths.filter(|path| path.extension().is_some_and(|it| it == "mir")).map(read).collect()
}

#[test]
fn no_example_is_wrong_unless_its_rule_carries_a_warning() {
    for rule in gisel::rules("").rules.into_iter().filter(|rule| rule.fault.is_none()) {
        for step in rule.example.iter().flat_map(steps).filter(|step| step.name == rule.name) {
            assert!(!step.verdict.is_wrong(), "{step:?}");
        }
    }
}

#[test]
fn each_fault_is_caught_and_documented_and_its_rule_carries_a_warning() {
    let (rules, page) = (gisel::rules("").rules, include_str!("../../../docs/llvm-faults.md"));
    for (name, request) in faults() {
        let wrong = steps(&request).into_iter().find(|step| step.verdict.is_wrong()).expect(&name);
        assert!(page.contains(&name), "{name} is not in the docs");
        let rule = rules.iter().find(|rule| rule.name == wrong.name);
        assert!(rule.is_none_or(|rule| rule.fault.is_some()), "{} has no warning", wrong.name);
    }
}

#[test]
fn a_counterexample_replays_in_the_interpreter() {
    let mut compared = 0;
    for (name, request) in faults() {
        let [CheckedStep { verdict: Verdict::Counterexample(found), .. }] = &steps(&request)[..]
        else {
            continue;
        };
        let (runs, _) = gisel::interpret(&request, &found.replay);
        for NamedValue { name: reg, value } in
            found.after.iter().filter(|it| !it.value.contains("undef"))
        {
            let row = runs[0].1.values.iter().find(|row| row.name == *reg);
            assert!(
                row.is_none_or(|row| row.value == *value),
                "{name}: {reg} is not {value}: {row:?}"
            );
            compared += usize::from(row.is_some());
        }
    }
    assert!(compared > 30, "{compared}");
}
