//! Runs the example of every built-in rule.

use std::path::Path;
use std::process::Command;

use gisel::{Pass, Release, Request, RuleInfo};

use crate::support::{comparable, difference, is_blessing};

const RELEASES: [Release; 2] = [Release::Llvm22, Release::Llvm23];

fn rules() -> impl Iterator<Item = RuleInfo> {
    RELEASES.into_iter().flat_map(|release| gisel::rules_in("", release).rules)
}

fn examples() -> impl Iterator<Item = (RuleInfo, Request)> {
    rules().filter_map(|rule| Some((rule.clone(), rule.example?)))
}

#[test]
fn every_rule_has_a_summary_and_an_example_or_says_why_not() {
    let lacks = |rule: &RuleInfo| {
        let is_case = rule.passes[0].0 == Pass::InstructionSelect && !rule.is_pattern;
        let needs_none = is_case || rule.summary.contains("never fires");
        !rule.summary.ends_with('.') || rule.example.is_none() != needs_none
    };
    let lacking: Vec<_> = rules().filter(lacks).map(|it| it.name).collect();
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
    for release in RELEASES {
        let name = format!("../tests/files/combine/examples-{}.llc", release.number());
        let record = Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
        let of_llvm = gisel::rules_in("", release).rules.into_iter().filter(|it| !it.is_proposal);
        let requests: Vec<_> = of_llvm.filter_map(|rule| rule.example).collect();
        if is_blessing() {
            let theirs: String = requests.iter().map(|it| comparable(&llc(it))).collect();
            std::fs::write(&record, theirs).unwrap();
        }
        let outputs = requests.iter().map(|it| gisel::run(it).output.unwrap_or_default());
        let ours: String = outputs.map(|it| comparable(&it)).collect();
        assert_eq!(difference(&record, &ours), None);
    }
}

/// A release build of llc knows its rules by number only.
fn with_rule_number(flag: String, release: Release) -> String {
    let Some((switch, name)) = flag.split_once("-rule=") else { return flag };
    let rule =
        gisel::rules_in("", release).rules.into_iter().find(|rule| rule.name == name).unwrap();
    format!("{switch}-rule={}", rule.passes[0].1.unwrap())
}

fn llc(request: &Request) -> String {
    let input = Path::new(env!("CARGO_TARGET_TMPDIR")).join("example.mir");
    std::fs::write(&input, &request.input).unwrap();
    let release = request.options.llvm;
    let mut command = Command::new(format!("llc-{}", release.number()));
    let args = request.options.to_args().into_iter().filter(|arg| !arg.starts_with("--llvm"));
    let output = command
        .args(args.map(|arg| with_rule_number(arg, release)))
        .args(["-verify-machineinstrs", "-o", "-"])
        .arg(input)
        .output()
        .unwrap();
    // A refusal goes on record, where it is seen with all the others.
    let complaint = String::from_utf8_lossy(&output.stderr).replace('\n', " ");
    match output.status.success() {
        true => String::from_utf8_lossy(&output.stdout).into(),
        false => format!("name: refused by llc\nbody:\n{complaint}\n"),
    }
}

#[test]
fn a_copy_of_a_pattern_rule_does_what_the_built_in_does() {
    for (rule, mut request) in examples().filter(|(rule, _)| rule.is_pattern) {
        let built_in = gisel::run(&request).output;
        request.rules = rule.source;
        assert_eq!(gisel::run(&request).output, built_in, "{}", rule.name);
    }
}
