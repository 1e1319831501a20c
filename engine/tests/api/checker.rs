//! The checker and the interpreter, on every rule's example and on every listed fault.

use std::path::Path;

use gisel::{CheckedStep, NamedValue, Options, Release, Request, Verdict};

fn steps(request: &Request) -> Vec<CheckedStep> {
    let mut steps = Vec::new();
    let diagnostics = gisel::check_steps(request, |step| steps.push(step));
    assert!(!diagnostics.iter().any(gisel::Diagnostic::is_error), "{diagnostics:?}");
    steps
}

/// The requests of `tests/files/faults`, by file name: one for each release that it is run as.
fn faults() -> Vec<(String, Request)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files/faults");
    let paths = folder.read_dir().unwrap().map(|entry| entry.unwrap().path());
    let mut faults = Vec::new();
    for path in paths.filter(|path| path.extension().is_some_and(|it| it == "mir")) {
        let name = path.file_name().unwrap().to_string_lossy();
        let text = std::fs::read_to_string(&path).unwrap();
        for run in text.lines().filter_map(|line| line.strip_prefix("# RUN: llc ")) {
            let (flags, chains) = run.split_once(" --rules=").unzip();
            let flags: Vec<_> = flags.unwrap_or(run).split(' ').collect();
            let mut request = Request::new(&text, Options::from_args(&flags).unwrap().0);
            request
                .rules
                .extend(chains.map(|it| std::fs::read_to_string(folder.join(it)).unwrap()));
            faults.push((name.to_string(), request));
        }
    }
    faults
}

#[test]
fn no_example_is_wrong_unless_its_rule_carries_a_warning() {
    let rules = [Release::Llvm22, Release::Llvm23].map(|it| gisel::rules_in("", it).rules);
    let mut wrong = Vec::new();
    for rule in rules.into_iter().flatten().filter(|rule| rule.fault.is_none()) {
        let own = rule.example.iter().flat_map(steps).filter(|step| step.name == rule.name);
        wrong.extend(own.filter(|step| step.verdict.is_wrong()));
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn each_fault_is_caught_and_documented_and_its_rule_carries_a_warning() {
    let page = include_str!("../../../docs/llvm-faults.md");
    let lists = [Release::Llvm22, Release::Llvm23].map(|it| (it, gisel::rules_in("", it).rules));
    for (name, request) in faults() {
        let release = request.options.llvm;
        let row = page.lines().find(|row| row.contains(&format!("/{name})"))).expect(&name);
        let is_listed = row.split('|').nth(2).unwrap().contains(&release.number().to_string());
        let wrong = steps(&request).into_iter().find(|step| step.verdict.is_wrong());
        assert_eq!(wrong.is_some(), is_listed, "{name} in {release:?}");
        let Some(wrong) = wrong else { continue };
        let (_, rules) = lists.iter().find(|(it, _)| *it == release).unwrap();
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
