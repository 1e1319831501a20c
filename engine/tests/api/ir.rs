//! IR at its limits, and IR that is cut short.

use gisel::{Options, Report, Request, Severity, run};

fn translate(ir: &str) -> Report {
    let mut options = Options::default();
    options.passes.clear();
    run(&Request::new(ir, options))
}

fn first_error(ir: &str) -> Option<String> {
    let mut diagnostics = translate(ir).diagnostics.into_iter();
    diagnostics.find(|it| it.severity == Severity::Error).map(|it| it.message)
}

fn loading(ty: &str) -> String {
    format!("define void @f(ptr %p) {{\n  %v = load {ty}, ptr %p\n  ret void\n}}\n")
}

fn nested(open: &str, innermost: &str, close: &str, levels: usize) -> String {
    open.repeat(levels) + innermost + &close.repeat(levels)
}

#[test]
fn a_value_at_a_limit_works_and_one_past_it_does_not() {
    type Shape = fn(usize) -> String;
    let shapes: [(usize, Shape); 6] = [
        (4096, |count| loading(&format!("[{count} x i32]"))),
        (4096, |count| loading(&format!("<{count} x i32>"))),
        (200, |levels| loading(&nested("[1 x ", "i8", "]", levels))),
        (200, |levels| loading(&nested("{", "i8", "}", levels))),
        (200, |levels| format!("{}!0 = {}\n", loading("i8"), nested("!{", "null", "}", levels))),
        (200, |levels| {
            let address = nested("getelementptr (i8, ptr ", "@f", ", i64 1)", levels);
            format!("define ptr @f() {{\n  ret ptr {address}\n}}\n")
        }),
    ];
    for (limit, shape) in shapes {
        assert_eq!(first_error(&shape(limit)), None, "{}", shape(2));
        let error = first_error(&shape(limit + 1));
        assert!(error.is_some_and(|it| it.contains("limit")), "{}", shape(2));
    }
}

#[test]
fn no_function_vanishes_when_a_bracket_does() {
    const IR: &str = "@g = global [1 x { i8 }] zeroinitializer\ndeclare void @h(<2 x i8>) #0\n\
        define i16 @first(i8 %x) {\n  switch i8 %x, label %a [ i8 0, label %a ]\na:\n  ret i16-1\n}\n\
        attributes #0 = { memory(none) }\n!0 = !{!{}}\ndefine void @last() {\n  ret void\n}\n";
    let output = translate(IR).output.unwrap();
    assert_eq!(output.matches("\nname:").count(), 2);
    for (at, _) in IR.match_indices(['(', ')', '[', ']', '{', '}', '<', '>']) {
        let damaged = [&IR[..at], &IR[at + 1..]].concat();
        assert!(first_error(&damaged).is_some(), "{damaged}");
    }
}
