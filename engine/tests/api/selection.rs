//! Selection patterns: the user's own, their explanations, and their checks.

use gisel::{Options, Request, Verdict};

const MADD: &str = r#"
foreach w = Widths in
def madd#w : Pat<(add w.reg:$c, (mul w.reg:$a, w.reg:$b)), (inst<"MADD", w, "rrr"> $a, $b, $c)>;
"#;

fn request(body: &str, rules: &str, more: &[&str]) -> Request {
    let args = [&["-stop-after=instruction-select"], more].concat();
    let input = format!("define i32 @f(i32 %a, i32 %b, i32 %c) {{\n{body}\n  ret i32 %r\n}}\n");
    let mut request = Request::new(input, Options::from_args(&args).unwrap().0);
    request.rules = rules.into();
    request
}

fn opcodes(request: &Request) -> Vec<String> {
    let output = gisel::run(request).output.unwrap();
    let (_, body) = output.split_once("\nbody:").unwrap();
    let opcodes = body.lines().filter_map(|line| line.split_once(" = ")?.1.split(' ').next());
    opcodes.filter(|&opcode| opcode != "COPY").map(str::to_owned).collect()
}

fn reasons(request: &Request, rule: &str) -> Vec<Option<String>> {
    gisel::explain(request, rule).0.into_iter().map(|attempt| attempt.reason).collect()
}

#[test]
fn a_users_pattern_comes_before_the_built_in_ones() {
    let body = "%product = mul i32 %a, %b\n%r = add i32 %product, %c";
    assert_eq!(opcodes(&request(body, "", &[])), ["MADDWrrr", "ADDWrr"]);
    assert_eq!(opcodes(&request(body, MADD, &[])), ["MADDWrrr"]);
}

#[test]
fn a_pattern_that_is_off_gives_way_to_the_next() {
    let body = "%r = add i32 %a, 5";
    assert_eq!(opcodes(&request(body, "", &[])), ["ADDWri"]);
    let off = "--instruction-select-disable-rule=add_immediate";
    assert_eq!(opcodes(&request(body, "", &[off])), ["MOVi32imm", "ADDWrr"]);
}

#[test]
fn a_miss_has_its_reason() {
    let large = request("%r = add i32 %a, 4097", "", &[]);
    assert_eq!(reasons(&large, "add_immediate"), [Some("4097 is no arithmetic immediate".into())]);
    let fitting = request("%r = add i32 %a, 4096", "", &[]);
    assert_eq!(reasons(&fitting, "add_immediate"), [None]);
}

#[test]
fn a_mistake_in_a_pattern_has_its_place() {
    let rules = "def sum : Pat<(add GPR32:$a, GPR32:$b), (ADDWrrr $a, $b)>;";
    let errors = gisel::rules(rules).diagnostics;
    assert!(rules[errors[0].span.unwrap().range()].contains("ADDWrrr"), "{errors:?}");
}

#[test]
fn a_pattern_is_checked_on_inputs_of_its_own() {
    let verdicts = |rules: &str| {
        let cases = gisel::check_rule(&request("", rules, &[]), "madd").unwrap();
        cases.into_iter().map(|case| case.verdict).collect::<Vec<_>>()
    };
    assert_eq!(verdicts(MADD), [const { Verdict::Proved }; 4]);
    assert!(verdicts(&MADD.replace("MADD", "MSUB"))[0].is_wrong());
}
