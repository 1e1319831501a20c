//! Hunting finds what is planted, and the same again from the same seed.

use gisel::{Findings, Options, Request};

const HALVE: &str = r#"def halve : GICombineRule<(defs root:$r),
  (match (G_SDIV $r, $x, 2)), (apply (G_ASHR $r, $x, (GITypeOf<"$x"> 1)))>;"#;

fn hunt(rules: &str, args: &[&str], seed: u64) -> Findings {
    let mut request = Request::new("", Options::from_args(args).unwrap().0);
    request.rules = rules.into();
    gisel::hunt(&request, seed, 12, |_| {}).unwrap()
}

fn hunt_alone(rules: &str, seed: u64) -> Findings {
    let only = "--aarch64prelegalizercombiner-only-enable-rule=halve";
    hunt(rules, &["-run-pass=aarch64-prelegalizer-combiner", only], seed)
}

#[test]
fn a_wrong_rule_is_named_once_with_a_small_input_that_shows_it() {
    let findings = hunt_alone(HALVE, 1);
    let is_wrong_value = |it: &&gisel::Fault| it.step == "halve" && it.cause == "a wrong value";
    let [fault] = findings.faults.iter().filter(is_wrong_value).collect::<Vec<_>>()[..] else {
        panic!("{findings:?}");
    };
    assert!(fault.count > 1);
    assert!(fault.request.input.matches(" = ").count() <= 6, "{}", fault.request.input);
    let mut wrong = Vec::new();
    let note =
        |step: gisel::CheckedStep| wrong.extend(step.verdict.is_wrong().then_some(step.name));
    assert_eq!(gisel::check_steps(&fault.request, note), []);
    assert_eq!(wrong, ["halve"]);
}

#[test]
fn a_right_rule_raises_no_alarm() {
    let right = HALVE.replace("G_SDIV", "G_UDIV").replace("G_ASHR", "G_LSHR");
    let findings = hunt_alone(&right, 1);
    assert_eq!(findings.faults, []);
    assert!(findings.proved > 0);
}

#[test]
fn the_seed_decides_the_findings() {
    assert_eq!(hunt_alone(HALVE, 1), hunt_alone(HALVE, 1));
    assert_ne!(hunt_alone(HALVE, 1), hunt_alone(HALVE, 2));
}

#[test]
fn a_late_pass_is_given_functions_that_are_ready_for_it() {
    let wrong = "def swapped : Pat<(sub GPR32:$a, GPR32:$b), (SUBWrr $b, $a)>;";
    let findings = hunt(wrong, &["-run-pass=instruction-select"], 1);
    assert!(findings.faults.iter().any(|fault| fault.step == "swapped"), "{findings:?}");
}
