//! Inputs that once made the engine panic, hang or overflow its stack.

use std::path::Path;

use gisel::{Options, Request};

const OPTIONS: [&[&str]; 8] = [
    &[],
    &["--llvm=23"],
    &["--whole-pipeline"],
    &["--llvm=23", "--whole-pipeline", "-O0"],
    &["-O0"],
    &["--proposals", "-run-pass=cse,aarch64-prelegalizer-combiner,legalizer"],
    &["-mtriple=arm64-apple-ios", "-mattr=+fullfp16,+cssc,+lse", "-run-pass=legalizer"],
    &["-mtriple=aarch64_be", "-run-pass=aarch64-postlegalizer-combiner"],
];

/// Each ends with a result or with a message, and no pass builds invalid MIR.
#[test]
fn saved_inputs_end_well() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/fuzzed");
    for path in folder.read_dir().unwrap().map(|entry| entry.unwrap().path()) {
        let text = gisel::decode(std::fs::read(&path).unwrap()).unwrap();
        for args in OPTIONS {
            let mut request = Request::new(&text, Options::from_args(args).unwrap().0);
            request.options.verify = true;
            if path.extension().is_some_and(|it| it == "td") {
                request.rules = std::mem::replace(&mut request.input, "$w0 = COPY $w1".into());
            }
            let report = gisel::trace(&request);
            assert!(report.output.is_some() || report.diagnostics.iter().any(|it| it.is_error()));
            let broken = report.diagnostics.iter().find(|it| it.message.starts_with("after "));
            assert_eq!(broken, None, "{} {args:?}", path.display());
        }
    }
}

/// llc-22 never ends on this. The unrelated wide value must not put off noticing the circle.
#[test]
fn a_circle_of_actions_is_stopped_early() {
    let input = "%a:_(<16 x s1>) = G_IMPLICIT_DEF
        %b:_(<16 x s1>) = G_CTLZ %a
        %wide:_(<16 x s256>) = G_IMPLICIT_DEF
        $h0 = COPY %b";
    let options = Options::from_args(&["-run-pass=legalizer"]).unwrap().0;
    let report = gisel::trace(&Request::new(input, options));
    assert!(report.diagnostics.iter().any(|it| it.message.contains("budget")), "{report:?}");
    assert!(report.functions[0].steps.len() < 2000);
}

#[test]
fn deep_nesting_is_refused_by_name() {
    let deep = |open: &str, middle: &str, close: &str| {
        [&open.repeat(5000), middle, &close.repeat(5000)].concat()
    };
    for input in [
        format!("define void @f({} %a) {{ ret void }}", deep("[1 x ", "i8", "]")),
        format!("define i8 @f() {{ ret i8 {} }}", deep("xor (i8 1, i8 ", "1", ")")),
        format!("name: f\nstack: {}\nbody: |\n  bb.0:\n", deep("[", "", "]")),
        "%a = type %b\n%b = type %a\ndefine void @f(%a %x) { ret void }".into(),
        "%a = type { %a }\ndefine void @f(%a %x) { ret void }".into(),
        "define void @f([99999999999 x i8] %a) { ret void }".into(),
        "%0:_(<5000 x s8>) = G_IMPLICIT_DEF".into(),
    ] {
        // Unoptimized code needs more stack than a test's thread has.
        let run = move || gisel::run(&Request::new(&input, Options::default()));
        let report =
            std::thread::Builder::new().stack_size(16 << 20).spawn(run).unwrap().join().unwrap();
        assert!(report.diagnostics[0].message.contains("limit"), "{:?}", report.diagnostics);
    }
}
