//! Runs the example of every built-in rule.

use std::path::Path;
use std::process::Command;

use gisel::{Pass, Request, RuleInfo};

use crate::support::{comparable, difference, is_blessing};

fn examples() -> impl Iterator<Item = (RuleInfo, Request)> {
    gisel::rules("").rules.into_iter().filter_map(|rule| Some((rule.clone(), rule.example?)))
}

#[test]
fn every_rule_has_a_summary_and_an_example_or_says_why_not() {
    let lacks = |rule: &RuleInfo| {
        let needs_none =
            rule.summary.contains("never fires") || rule.passes[0].0 == Pass::InstructionSelect;
        !rule.summary.ends_with('.') || rule.example.is_none() != needs_none
    };
    let lacking: Vec<_> =
        gisel::rules("").rules.into_iter().filter(lacks).map(|it| it.name).collect();
    assert_eq!(lacking, [""; 0]);
}

#[test]
fn every_rule_fires_on_its_example() {
    let failure = |(rule, request): (RuleInfo, Request)| {
        let (attempts, diagnostics) = gisel::explain(&request, &rule.name);
        let fires = attempts.iter().any(|attempt| attempt.reason.is_none());
        (!fires).then(|| format!("{}: {attempts:?} {diagnostics:?}", rule.name))
    };
    let failures: Vec<_> = examples().filter_map(failure).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

#[test]
fn examples_give_what_llc_gave() {
    let record = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files/combine/examples.llc");
    let requests = || examples().filter(|(rule, _)| !rule.is_proposal).map(|(_, request)| request);
    if is_blessing() {
        std::fs::write(&record, requests().map(|it| comparable(&llc(&it))).collect::<String>())
            .unwrap();
    }
    let ours: String =
        requests().map(|it| comparable(&gisel::run(&it).output.unwrap_or_default())).collect();
    assert_eq!(difference(&record, &ours), None);
}

/// A release build of llc knows its rules by number only.
fn with_rule_number(flag: String) -> String {
    let Some((switch, name)) = flag.split_once("-rule=") else { return flag };
    let rule = gisel::rules("").rules.into_iter().find(|rule| rule.name == name).unwrap();
    format!("{switch}-rule={}", rule.passes[0].1.unwrap())
}

fn llc(request: &Request) -> String {
    let input = Path::new(env!("CARGO_TARGET_TMPDIR")).join("example.mir");
    std::fs::write(&input, &request.input).unwrap();
    let mut command = Command::new("llc-22");
    let output = command
        .args(request.options.to_args().into_iter().map(with_rule_number))
        .args(["-verify-machineinstrs", "-o", "-"])
        .arg(input)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}{}",
        request.input,
        String::from_utf8_lossy(&output.stderr)
    );
    String::from_utf8_lossy(&output.stdout).into()
}

#[test]
fn a_copy_of_a_pattern_rule_does_what_the_built_in_does() {
    for (rule, mut request) in examples().filter(|(rule, _)| rule.is_pattern) {
        let built_in = gisel::run(&request).output;
        request.rules = rule.source;
        assert_eq!(gisel::run(&request).output, built_in, "{}", rule.name);
    }
}
