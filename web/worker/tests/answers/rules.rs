//! The user's rules: what each did, copies of built-in ones, and checks.

use gisel_messages::{Args, Pick, Role, RuleReport, Setup, Severity, Verdict};
use gisel_state::{options, rule_source};
use gisel_worker::Responder;

use crate::{HOIST, PRELEGALIZER, run, setup};

pub fn rule(name: &str, matched: &str, built: &str) -> String {
    format!("def {name} : GICombineRule<(defs root:$r), (match ({matched})), (apply ({built}))>;\n")
}

fn report(input: &str, rules: &str, name: &str) -> RuleReport {
    let mut responder = Responder::default();
    responder.run(Setup { rules: rules.into(), ..setup(input, "") }).timeline.unwrap();
    responder.rule_report(name.into())
}

fn source_of(name: &str) -> String {
    crate::built_ins().into_iter().find(|it| it.name == name).unwrap().source
}

#[test]
fn a_miss_says_why() {
    let (mut responder, _) = run(&format!("{HOIST}\n$x1 = COPY %a"), PRELEGALIZER);
    let attempts = responder.attempts(Pick::SourceLine(5)).attempts;
    let hoist = attempts.iter().find(|it| it.rule.starts_with("hoist_logic")).unwrap();
    assert_eq!(hoist.result, Err("%a has 2 uses".into()));
}

#[test]
fn a_report_counts_the_whole_run_and_names_each_misss_passes() {
    let chain: String =
        (0..50).map(|n| format!("%v{}:_(s32) = G_MUL %v{n}, %y\n", n + 1)).collect();
    let input = format!(
        "%v0:_(s32) = COPY $w0\n%y:_(s32) = COPY $w1\n{chain}%r:_(s32) = G_MUL %v50, %v50\n$w0 = COPY %r"
    );
    let rules = rule("square", "G_MUL $r, $a, $a", "G_SHL $r, $a, $a");
    let RuleReport { summary, fired, misses } = report(&input, &rules, "square");
    assert_eq!(summary, "It fired once, and missed 50 times (the first 30 are listed).");
    assert!(fired[0].1.contains("G_MUL %v50"));
    assert_eq!(misses[0].passes.len(), 2);
}

#[test]
fn a_rule_that_lost_to_another_is_not_called_untried() {
    let rules =
        ["first", "second"].map(|it| rule(it, "G_XOR $r, $a, $b", "G_OR $r, $a, $b")).concat();
    assert_eq!(
        report(HOIST, &rules, "second").misses[0].reason,
        "it matches, but first is tried first"
    );
}

#[test]
fn rules_are_listed_and_checked_without_an_input() {
    let rules = rule("same", "G_ADD $r, $a, $b", "G_SUB $r, $a, $b")
        + &rule("right", "G_OR $r, $a, $a", "COPY $r, $a");
    let setup = Setup { rules, ..Setup::default() };
    let mut responder = Responder::default();
    assert!(responder.run(setup.clone()).own_rules.iter().map(|it| it.line).eq([1, 2]));
    let check = responder.judge_rule(setup, "right".into(), "https://example.org/".into());
    assert_eq!(check.judgement.verdict, Verdict::Proved);
    assert!(check.judgement.explanation.starts_with("For s1 to s16, s24"), "{check:?}");

    let report = check.markdown.unwrap();
    assert!(report.contains("| flags | `every set on G_OR` |"), "{report}");
    let link = report.split_once("(<https://example.org/").unwrap().1.trim_end_matches(">)\n");
    let opened = responder.read_link(link.into()).unwrap().setup;
    assert_eq!(responder.run(opened).timeline.unwrap().steps[0].name, "right");
}

#[test]
fn a_wrong_case_switches_nothing_that_it_need_not() {
    let rules = rule("bad", "G_ADD $r, $a, $b", "G_SUB $r, $a, $b");
    let check = Responder::default().judge_rule(
        Setup { rules, ..Setup::default() },
        "bad".into(),
        String::new(),
    );
    let case = check.wrong_case.unwrap();
    assert_eq!(case.args.line(), PRELEGALIZER);
    assert_eq!(Responder::default().run(case).timeline.unwrap().steps[0].name, "bad");
}

#[test]
fn copies_of_all_the_pattern_rules_can_stand_together() {
    let mut rules = String::new();
    let patterns: Vec<_> = crate::built_ins();
    let patterns = patterns.into_iter().filter(|rule| rule.is_pattern);
    let count =
        patterns.map(|it| rules += &rule_source::to_add(&it.source, &rules.clone())).count();
    let report = Responder::default().run(Setup { rules, ..setup(HOIST, "") });
    assert_eq!(report.problems.iter().find(|it| it.severity == Severity::Error), None);
    assert_eq!(report.own_rules.iter().filter(|rule| rule.is_copy).count(), count);
}

#[test]
fn a_copy_is_marked_as_the_users_and_judged_by_its_own_text() {
    let copy = Setup { rules: source_of("narrow_binop_add"), ..Setup::default() };
    let mut responder = Responder::default();
    let example = responder.rule_example(copy.clone(), "narrow_binop_add".into()).unwrap();
    let report = responder.run(example);
    assert!(report.own_rules[0].is_applied_in_cxx);
    assert!(report.timeline.unwrap().steps.iter().any(|step| step.role == Role::OwnRule));

    let broken =
        Setup { rules: copy.rules.replace("(op $r, $a, $b)", "(G_SUB $r, $a, $b)"), ..copy };
    let verdict =
        responder.judge_rule(broken, "narrow_binop_add".into(), String::new()).judgement.verdict;
    assert_eq!(verdict, Verdict::Counterexample);
}

#[test]
fn every_example_fires_and_keeps_the_users_rules_and_proposals() {
    let mut args = Args::default();
    options::choose_preset(&mut args, true);
    let basis = Setup { rules: "// mine".into(), args, ..Setup::default() };
    let mut responder = Responder::default();
    let rules = crate::built_ins().into_iter().filter(|rule| rule.has_example);
    let mut silent = Vec::new();
    for name in rules.map(|rule| rule.name) {
        let case = responder.rule_example(basis.clone(), name.clone()).unwrap();
        assert!(case.rules == basis.rules && options::has_preset(&case.args, true), "{name}");
        let steps = responder.run(case).timeline.unwrap().steps;
        silent.extend(steps.iter().all(|step| step.name != name).then_some(name));
    }
    assert_eq!(silent, [""; 0]);
}

#[test]
fn a_hunt_puts_the_users_wrong_rule_first_with_a_case_in_which_it_is_wrong() {
    let rules = rule("bad", "G_ADD $r, $a, $b", "G_OR $r, $a, $b");
    let hunted = Setup { rules, ..setup("", PRELEGALIZER) };
    let mut responder = Responder::default();
    let haul = responder.hunt(hunted.clone(), 1, 6).unwrap();
    let fault = &haul.faults[0];
    assert_eq!((haul.functions, &*fault.step, fault.is_of_own_rule), (6, "bad", true));
    let report = responder.run(Setup { input: fault.input.clone(), ..hunted });
    let step = report.timeline.unwrap().steps.iter().position(|it| it.name == "bad").unwrap();
    assert_eq!(responder.judge(vec![step + 1])[0].verdict, Verdict::Counterexample);
}
