//! Text that has been through an editor, a mail or a review gives what the clean text gives.

use gisel::{Options, Request, Severity, run};

const MIR: &str = "---\nname: f\nbody: |\n  bb.0:\n    liveins: $w0\n    ; é\n    %a:_(s32) = COPY $w0\n    \
    %b:_(s32) = G_XOR %a, %a\n    $w0 = COPY %b\n...\n";
const IR: &str = "; é\ndefine i32 @f(i32 %a) {\n  %b = xor i32 %a, %a\n  ret i32 %b\n}\n";
const RULES: &str = "def mine : GICombineRule<(defs root:$r),\n  (match (G_XOR $r, $x, $x)),\n  (apply (G_SUB $r, $x, $x))>;\n";

fn manglings(text: &str) -> Vec<String> {
    let prefixed =
        |prefix: &str| text.lines().map(|line| format!("{prefix}{line}\n")).collect::<String>();
    vec![
        text.replace('\n', "\r\n"),
        text.replace('\n', "\r"),
        format!("\u{feff}{text}"),
        text.replace("  ", "\t"),
        text.replace(' ', "\u{a0}"),
        text.replace('\n', "  \n\n"),
        text.trim_end().to_owned(),
        text.lines().map(|line| format!("{}\n", line.trim())).collect(),
        format!("This crashes:\n\n```llvm\n{text}```\n\nAny idea?"),
        format!("On Monday you wrote:\n{}", prefixed("> ")),
        format!("--- /dev/null\n+++ b/test\n@@ -0,0 +1,9 @@\n{}", prefixed("+")),
        prefixed("    "),
    ]
}

fn body(request: &Request) -> String {
    let report = run(request);
    assert!(
        report.diagnostics.iter().all(|it| it.severity == Severity::Note),
        "{request:?} {report:?}"
    );
    report.output.unwrap().split_once("\nbody:").unwrap().1.to_owned()
}

#[test]
fn input_survives() {
    for clean in [MIR, IR] {
        let expected = body(&Request::new(clean, Options::default()));
        for pasted in manglings(clean) {
            assert_eq!(body(&Request::new(&pasted, Options::default())), expected, "{pasted:?}");
        }
    }
}

#[test]
fn rules_survive() {
    let only = [
        "-run-pass=aarch64-prelegalizer-combiner",
        "-aarch64prelegalizercombiner-only-enable-rule=mine",
    ];
    let mut request = Request::new(MIR, Options::from_args(&only).unwrap().0);
    for pasted in manglings(RULES) {
        request.rules = pasted;
        assert!(body(&request).contains("G_SUB %a, %a"), "{:?}", request.rules);
    }
}

#[test]
fn errors_point_into_the_text_as_pasted() {
    for (clean, right, wrong) in [(MIR, "G_XOR", "G_XORR"), (IR, "xor", "xorr")] {
        for pasted in manglings(&clean.replace(right, wrong)) {
            let report = run(&Request::new(&pasted, Options::default()));
            let error = report.diagnostics.iter().find(|it| it.is_error()).unwrap();
            assert_eq!(&pasted[error.span.unwrap().range()], wrong, "{pasted:?}");
        }
    }
}

#[test]
fn what_is_not_for_aarch64_says_so() {
    for (input, message) in [
        ("%0:_(s32) = COPY $edi", "not an AArch64 register"),
        (
            "target triple = \"riscv64\"\ndefine void @f() {\n ret void\n}",
            "does not implement the target riscv64",
        ),
    ] {
        let report = run(&Request::new(input, Options::default()));
        assert!(
            report.output.is_none() && report.diagnostics[0].message.contains(message),
            "{report:?}"
        );
    }
}
