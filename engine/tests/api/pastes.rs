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
        (1..).zip(text.lines()).map(|(number, line)| format!("{number:6}\t{line}\n")).collect(),
        (8..).zip(text.lines()).map(|(number, line)| format!("{number}: {line}\n")).collect(),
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

/// `text` with `byte` in place of each `marker`, as a run gets it from a file.
fn with_byte(text: &str, marker: &str, byte: u8) -> String {
    let pieces: Vec<_> = text.split(marker).map(str::as_bytes).collect();
    gisel::decode(pieces.join(&byte)).unwrap()
}

#[test]
fn utf_16_and_a_stray_byte_in_a_comment_are_harmless() {
    for clean in [MIR, IR] {
        let expected = body(&Request::new(clean, Options::default()));
        let marked = format!("\u{feff}{clean}");
        let utf_16 = gisel::decode(marked.encode_utf16().flat_map(u16::to_le_bytes).collect());
        for text in [utf_16.unwrap(), with_byte(clean, "é", 0xe9), with_byte(clean, "é", 0)] {
            assert_eq!(body(&Request::new(&text, Options::default())), expected, "{text:?}");
        }
    }
}

#[test]
fn a_stray_byte_elsewhere_is_named() {
    let first_error = |input: &str, rules: &str| {
        let mut request = Request::new(input, Options::default());
        request.rules = rules.into();
        run(&request).diagnostics.into_iter().find(|it| it.is_error()).unwrap().message
    };
    for (byte, message) in [(0xa0, "not UTF-8"), (0, "zero byte")] {
        let [mir, ir, rules] = [MIR, IR, RULES].map(|clean| {
            let ends = [("G_XOR ", "G_XOR~"), ("xor i32 ", "xor i32~")];
            with_byte(
                &ends.iter().fold(clean.into(), |it: String, (a, b)| it.replace(a, b)),
                "~",
                byte,
            )
        });
        for error in [first_error(&mir, ""), first_error(&ir, ""), first_error(MIR, &rules)] {
            assert!(error.contains(message), "{error}");
        }
    }
    let bitcode = gisel::decode(b"BC\xc0\xde\x35\x14\0\0".to_vec()).unwrap();
    assert!(first_error(&bitcode, "").contains("bitcode"));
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
