use std::sync::LazyLock;

use gisel_mir::diag::Span;

use crate::*;

struct Bare;

impl Host for Bare {
    fn library(&self) -> &'static Program {
        static EMPTY: LazyLock<Program> = LazyLock::new(Program::default);
        &EMPTY
    }

    fn call(&self, _: Entry, _: &mut Call) -> Result<Value> {
        unreachable!("the library is empty")
    }
}

/// What `f()` returns, or its error with the line that it is at.
fn outcome(text: &str) -> String {
    let program = Program::parse(text);
    assert_eq!(program.problems, []);
    let mut machine = Machine::new(&program, &Bare);
    let function = &program.named("f")[0];
    let surveyed = Survey::new(&program, Bare.library()).code(function);
    match surveyed.and_then(|()| machine.call_function(function, Vec::new())) {
        Ok(value) => machine.show(&value),
        Err(error) => format!("{}: {}", error.span.unwrap().line_and_column(text).0, error.message),
    }
}

fn of_body(body: &str) -> String {
    outcome(&format!("auto f() {{ {body} }}"))
}

#[test]
fn the_library_uses_only_what_it_defines() {
    let library = &*common::COMMON;
    assert_eq!(library.problems, []);
    let survey =
        |code: &&std::sync::Arc<Function>| Survey::new(library, Bare.library()).code(code).err();
    let unknown: Vec<_> = library.functions().iter().filter_map(survey).collect();
    assert_eq!(unknown, []);
}

#[test]
fn a_lambda_sees_the_class_of_a_static_method() {
    let text = "struct S { static int one() { return 1; }
                           static int two() { return [] { return one() + one(); }(); } };
                int f() { return S::two(); }";
    assert_eq!(outcome(text), "2");
}

#[test]
fn a_mutable_array_ref_writes_to_its_list() {
    let text = "void zero(MutableArrayRef<int> Items) { Items[1] = 0; }
                int f() { SmallVector<int> All = {1, 2}; zero(All); return All[1]; }";
    assert_eq!(outcome(text), "0");
}

#[test]
fn an_array_may_have_two_pairs_of_braces() {
    assert_eq!(outcome("int f() { std::array<int, 2> All = {{1, 2}}; return All[1]; }"), "2");
}

#[test]
fn a_default_template_argument_may_have_arguments() {
    let text =
        "template <typename T, typename U = SmallVector<int, 4>> T twice(T X) { return 2 * X; }
                int f() { return twice(3); }";
    assert_eq!(outcome(text), "6");
}

#[test]
fn lists_are_sorted_and_numbered() {
    let sorted = "SmallVector<int> V = {3, 1, 2}; sort(V); return 100 * V[0] + 10 * V[1] + V[2];";
    assert_eq!(of_body(sorted), "123");
    assert_eq!(of_body("SmallVector<int> V(3); iota(V.begin(), V.end(), 5); return V[2];"), "7");
}

#[test]
fn an_option_has_its_default() {
    let text = r#"static cl::opt<unsigned> Most("most", cl::Hidden, cl::init(32), cl::desc("a" "b"));
                  static cl::opt<bool> IsOn("on", cl::Hidden);
                  unsigned f() { return IsOn ? 0 : Most; }"#;
    assert_eq!(outcome(text), "32");
}

#[test]
fn mistakes_are_errors_at_their_line() {
    for (body, wanted) in [
        ("std::optional<int> X;\n return *X;", "2: this reads an optional that is empty"),
        ("int X;\n return X + 1;", "2: this reads a variable that was never given a value"),
        ("return APInt(8, 1) +\n APInt(9, 1);", "1: these APInts have unlike widths, 8 and 9"),
        ("\n return APInt::getLowBitsSet(8, 9);", "2: an assertion fails: these bits are not"),
        ("return APInt(8, -1);", "1: 18446744073709551615 does not fit in an unsigned APInt"),
        ("return 1 << 32;", "1: this shifts a 32-bit integer by 32"),
        ("return INT_MAX + 1;", "1: 2147483648 overflows a signed 32-bit integer"),
        ("SmallVector<int> V{1};\n return V[1];", "2: index 1 is not in a list of 1"),
        ("assert(1 > 2 && \"no\");", "1: an assertion fails: no"),
        ("\n for (;;) {}", "2: this code ran out of its budget"),
        ("return f();", "1: this code recurses too deeply"),
        ("SmallVector<int> V(1u << 31); return 0;", "1: this code ran out of its budget"),
        ("return LLT::scalar(8).getNumElements();", "1: s8 is not a vector"),
        ("if (false)\n return mystery(); return 1;", "2: gisel does not implement mystery"),
        (
            "std::function<int()> G; { int X = 1; G = [&] {\n return X; }; } return G();",
            "2: this uses a variable whose scope has ended",
        ),
    ] {
        let found = of_body(body);
        assert!(found.starts_with(wanted), "{body}\n{found}");
    }
}

#[test]
fn an_unreadable_function_spoils_only_its_callers() {
    let broken = "int g() {\n  return new int;\n}\nint h() {\n  if (1 {\n}\n";
    assert_eq!(outcome(&format!("{broken}int f() {{ return 1; }}")), "1");
    let calling = outcome(&format!("{broken}int f() {{ return g(); }}"));
    assert_eq!(calling, "2: gisel does not implement `new`");
}

#[test]
fn deep_text_is_refused() {
    for piece in ["(", "-", "{", "[]{", "a<", "a.b().", "1+", "if(1)"] {
        let text = format!("x = {}", piece.repeat(5000));
        let origin = Origin { span: Some(Span::new(0, text.len())), text };
        assert!(Function::of_statements(origin).is_err(), "{piece}");
    }
}
