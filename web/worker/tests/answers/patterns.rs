//! Selection patterns: the user's and the built-in ones, listed, switched and explained.

use gisel_messages::{Pick, Release, Role, Setup};
use gisel_worker::Responder;

use crate::{built_ins, setup};

const SHIFTS: &str = "\
define i32 @f(i32 %x) {
  %a = shl i32 %x, 1
  %b = shl i32 %x, 2
  %r = udiv i32 %a, %b
  ret i32 %r
}";

fn with_rules(rules: &str) -> Setup {
    Setup { rules: rules.into(), ..setup(SHIFTS, "--whole-pipeline") }
}

#[test]
fn the_users_pattern_fires_says_why_it_missed_and_has_a_switch() {
    let mut responder = Responder::default();
    let own =
        with_rules("// Doubling.\ndef double : Pat<(shl GPR32:$x, (i64 1)), (ADDWrr $x, $x)>;");
    let report = responder.run(own.clone());
    assert!(report.own_rules.iter().map(|it| (&*it.name, it.line)).eq([("double", 2)]));
    let steps = report.timeline.unwrap().steps;
    assert!(steps.iter().any(|it| it.name == "double" && it.role == Role::OwnRule));
    assert_eq!(responder.rule_report("double".into()).summary, "It fired once, and missed once.");
    let tried = responder.attempts(Pick::SourceLine(3)).attempts;
    assert!(tried.iter().any(|it| it.rule == "double" && it.result.is_err()), "{tried:?}");
    assert!(tried.last().is_some_and(|it| it.pass == "instruction-select" && it.result.is_ok()));

    let off =
        Setup { args: responder.switch_rules(own.clone(), vec!["double".into()], false), ..own };
    assert_eq!(responder.disabled_rules(off.clone()), ["double"]);
    assert!(
        responder.run(off.clone()).timeline.unwrap().steps.iter().all(|it| it.name != "double")
    );
    assert!(responder.run(Setup { rules: String::new(), ..off }).timeline.is_some());
}

#[test]
fn each_step_that_is_called_a_rule_is_in_the_list_once() {
    let names: Vec<_> = built_ins().into_iter().map(|rule| rule.name).collect();
    let twice = names.iter().filter(|&name| names.iter().filter(|&it| it == name).count() > 1);
    assert_eq!(Vec::from_iter(twice), [""; 0]);
    let steps = Responder::default().run(with_rules("")).timeline.unwrap().steps;
    assert!(
        steps.iter().all(|step| step.role.is_rule() == names.contains(&step.name)),
        "{steps:?}"
    );
}

#[test]
fn a_switch_of_a_pattern_that_only_the_other_release_has_outlives_other_switches() {
    let responder = Responder::default();
    let mut rules = responder.rule_list(Release::Llvm22, Release::Llvm23).into_iter();
    let only_in_23 =
        rules.find(|it| it.is_selection && it.difference.as_ref().is_some_and(|it| it.is_absent));
    let name = only_in_23.unwrap().name;

    let mut setup = with_rules("");
    for (release, rule) in [(Release::Llvm23, name.as_str()), (Release::Llvm22, "mul_to_shl")] {
        setup.args.set_release(release);
        setup.args = responder.switch_rules(setup.clone(), vec![rule.into()], false);
    }
    setup.args.set_release(Release::Llvm23);
    let disabled = responder.disabled_rules(setup);
    assert!(disabled.contains(&name) && disabled.contains(&"mul_to_shl".into()), "{disabled:?}");
}
