//! What llc refuses of a MIR file gets a message. `tests/tools/damaged_mir.py` looks for more.

use gisel::{Diagnostic, Options, Request, Severity, run};

const FILE: &str = "\
--- |
  @g = global i32 0
  define void @f(ptr %p) {
  entry:
    ret void
  }
  define void @h() { ret void }
  !0 = !{i32 0, i32 9}
...
---
name: f
alignment: 4
tracksRegLiveness: true
registers:
  - { id: 0, class: _ }
frameInfo:
  maxAlignment: 1
body: |
  bb.0.entry:
    liveins: $x0
    %0:_(p0) = COPY $x0
    %1:_(p0) = G_GLOBAL_VALUE @g
    %2:_(s32) = G_LOAD %0 :: (load (s32) from %ir.p, !range !0)
    $w1 = COPY %2
    RET_ReallyLR implicit $w1
...
---
name: h
body: |
  bb.0:
    RET_ReallyLR
...
";

fn messages(input: &str) -> Vec<Diagnostic> {
    run(&Request::new(input, Options::default())).diagnostics
}

#[test]
fn each_kind_of_damage_is_named() {
    assert_eq!(messages(FILE), []);
    for (right, wrong, message) in [
        ("--- |", "--- |q", "should end with '|'"),
        ("--- |\n", "", "not part of"),
        ("...\n---\nname: h", "...\nname h\n---\nname: h", "not part of a function"),
        ("    ret void\n  }", "    ret void", "never closed"),
        ("    ret void\n", "    ret viod\n", "in the IR module"),
        ("name: f", "name: ff", "has no @ff"),
        ("name: f\n", "", "has no name"),
        ("alignment: 4", "alignment: 4q", "must be a number"),
        ("alignment: 4", "alignmnet: 4", "no field alignmnet"),
        ("alignment: 4", "alignment: 4\nalignment: 4", "given twice"),
        ("frameInfo:\n", "", "bad YAML"),
        ("maxAlignment", "maxAlign", "no field maxAlign"),
        ("tracksRegLiveness: true\nregisters:", "tracksRegLiveness: true", "belongs to no field"),
        (
            "  - { id: 0, class: _ }\n",
            "  - { id: 0, class: _ }\n  - { id: 0, class: _ }\n",
            "twice",
        ),
        ("  bb.0:\n", "", "needs a label"),
        ("bb.0.entry", "bb.0q", "expected ':'"),
        ("bb.0.entry", "bb.0.start", "has no block %start"),
        ("liveins: $x0", "liveins: $x0$x1", "expected ','"),
        ("liveins: $x0", "liveins: $x1", "$x0 is read before it is set"),
        ("VALUE @g", "VALUE @k", "has no @k"),
        ("%ir.p", "%ir.q", "has no value %q"),
        ("!range !0", "!range !1", "has no !1"),
        ("!range !0", "!rnage !0", "expected 'align'"),
        ("...\n---\nname: h", "name: h", "name is given twice"),
        ("  bb.0:\n    RET_ReallyLR\n", "", "h has no instructions"),
    ] {
        assert!(FILE.contains(right), "{right}");
        let found = messages(&FILE.replace(right, wrong));
        let is_told =
            |it: &Diagnostic| it.severity > Severity::Note && it.message.contains(message);
        assert!(found.iter().any(is_told), "{wrong:?} for {right:?}: {found:?}");
    }
}

#[test]
fn no_function_of_a_file_that_is_cut_short_vanishes() {
    let last_label = FILE.rfind("bb.0:").unwrap();
    for end in FILE.find("define").unwrap() + 1..last_label {
        assert_ne!(messages(&FILE[..end]), [], "{}", &FILE[..end]);
    }
}

#[test]
fn a_value_at_a_limit_is_read() {
    let nested = |depth: usize| format!("{}1{}", "[".repeat(depth), "]".repeat(depth));
    let is_over = |depth: usize, is_yaml: bool| {
        let mut request = Request::new("RET_ReallyLR", Options::default());
        match is_yaml {
            true => request.input = format!("name: f\nstack: {}\nbody: |\n bb.0:", nested(depth)),
            false => request.rules = format!("defvar x = {};", nested(depth)),
        }
        // Unoptimized code needs more stack than a test's thread has.
        let thread = std::thread::Builder::new().stack_size(16 << 20);
        let report = thread.spawn(move || run(&request)).unwrap().join().unwrap();
        report.diagnostics.iter().any(|it| it.message.contains("limit"))
    };
    for is_yaml in [false, true] {
        assert_eq!([is_over(200, is_yaml), is_over(201, is_yaml)], [false, true]);
    }
}
