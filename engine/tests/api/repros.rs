//! Export and reduce. `tests/tools/exports.py` runs exported tests under the real llc.

use std::fmt::Write;

use gisel::{Options, Request, check_steps, export, reduce};

const NEGATION: &str = "%x:_(s32) = COPY $w0\n%m:_(s32) = G_CONSTANT i32 -1\n%r:_(s32) = nuw G_MUL %x, %m\n$w0 = COPY %r\n";

fn request(input: &str, args: &[&str]) -> Request {
    Request::new(input, Options::from_args(args).unwrap().0)
}

#[test]
fn users_text_stays_text_on_the_run_line() {
    let input = format!("name: 'a RUN: touch x {{{{.*}}}}'\nbody: |\n{NEGATION}");
    let test = export(&request(&input, &["-mattr=+a';touch x;%t"])).output.unwrap();
    let (script, rest) = test.split_once("# END.\n").unwrap();
    assert_eq!(script.lines().count(), 1);
    assert!(script.contains(r"'-mattr=+a'\'';touch x;%%t'"), "{script}");
    assert!(rest.contains("CHECK-LABEL: name: 'a RUN: touch x {{[{][{]}}.*}}'"), "{rest}");
    assert!(export(&request(NEGATION, &["-mattr=+a\n# RUN: touch x"])).output.is_none());
}

#[test]
fn a_test_says_what_llvm_lacks_only_if_it_matters() {
    let caveat =
        |args: &[&str]| export(&request(NEGATION, args)).diagnostics.pop().map(|it| it.message);
    assert_eq!(caveat(&["--padding=poison"]), None);
    assert!(caveat(&["--rule-flags=explicit"]).unwrap().ends_with("lacks --rule-flags=explicit"));
}

#[test]
fn a_wrong_step_is_found_in_a_long_function() {
    let mut input = "%v0:_(s32) = COPY $w0\n%m:_(s32) = G_CONSTANT i32 -1\n".to_owned();
    for at in 1..=520 {
        let (opcode, other) =
            if at == 300 { ("nuw G_MUL", "%m") } else { (["G_ADD", "G_ROTL"][at % 2], "%v0") };
        _ = writeln!(input, "%v{at}:_(s32) = {opcode} %v{}, {other}", at - 1);
        if at % 100 == 0 {
            _ = writeln!(input, "G_BR %bb.{0}\nbb.{0}:", at / 100);
        }
    }
    let mut long = request(&format!("bb.0:\n{input}$w0 = COPY %v520\n"), &[]);
    long.input = reduce(&long, None, None, false).output.unwrap();
    assert!(
        long.input.lines().filter(|line| line.starts_with("    ")).count() <= 6,
        "{}",
        long.input
    );
    let mut wrong = Vec::new();
    check_steps(&long, |step| wrong.extend(step.verdict.is_wrong().then_some(step.name)));
    assert_eq!(wrong, ["mul_by_neg_one"]);
}

#[test]
fn reduce_says_when_there_is_nothing_to_keep() {
    let report = reduce(&request(NEGATION, &[]), None, Some("copy_prop"), false);
    assert!(report.diagnostics[0].message.contains("copy_prop does not fire"));
}

#[test]
fn a_reduced_function_keeps_its_typed_scalars() {
    let input = "%x:_(f16) = COPY $h1\n%s:_(f16) = G_FADD %x, %x\n%n:_(f16) = G_FNEG %s\n\
        %r:_(f16) = G_FNEG %n\n$h0 = COPY %r\n";
    let typed = request(input, &["--llvm=23"]);
    let reduced = reduce(&typed, None, Some("fneg_fneg_fold"), false).output.unwrap();
    assert!(reduced.contains("%s:_(f16) = COPY $h0") && !reduced.contains("s16"), "{reduced}");
}
