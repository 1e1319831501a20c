//! gisel takes a rule without comment exactly where `llvm-tblgen-22` takes it.

use std::path::{Path, PathBuf};
use std::process::Command;

use gisel::Severity;

const TARGET: &str = r#"
include "llvm/Target/Target.td"
include "llvm/Target/GlobalISel/Combine.td"
def Instructions : InstrInfo;
def Machine : Target { let InstructionSet = Instructions; }
"#;

fn file(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/files/rules").join(name)
}

#[test]
fn what_tblgen_rejects_is_an_error_or_has_a_note() {
    let text = std::fs::read_to_string(file("verdicts.td")).unwrap();
    let cases: Vec<_> = text.split("\n\n").skip(1).map(|case| (rule_name(case), case)).collect();
    if std::env::var_os("BLESS").is_some() {
        let line = |&(name, case): &_| format!("{name} {}\n", verdict(tblgen_accepts(name, case)));
        std::fs::write(file("verdicts.tblgen"), cases.iter().map(line).collect::<String>())
            .unwrap();
    }
    let record = std::fs::read_to_string(file("verdicts.tblgen")).unwrap();
    assert_eq!(record.lines().count(), cases.len());
    let disagreement = |((name, case), recorded): (&(&str, &str), &str)| {
        let found = gisel::rules(case).diagnostics;
        assert!(found.iter().all(|it| it.span.is_some()), "{name}: {found:?}");
        let objects = found
            .iter()
            .any(|it| it.severity == Severity::Error || it.message.contains("does not accept"));
        let messages: Vec<_> = found.iter().map(|it| &it.message).collect();
        (recorded != format!("{name} {}", verdict(!objects)))
            .then(|| format!("{recorded}: {messages:?}"))
    };
    let failures: Vec<_> = cases.iter().zip(record.lines()).filter_map(disagreement).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n"));
}

fn rule_name(case: &str) -> &str {
    case.split(" : GICombineRule").next().unwrap().rsplit(' ').next().unwrap()
}

fn verdict(is_accepted: bool) -> &'static str {
    if is_accepted { "accepted" } else { "rejected" }
}

fn tblgen_accepts(name: &str, case: &str) -> bool {
    let input = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rule.td");
    let combiner = format!("def Combiner : GICombiner<\"Combiner\", [{name}]>;");
    std::fs::write(&input, [TARGET, case, &combiner].join("\n")).unwrap();
    let args = ["-I/usr/include/llvm-22", "-gen-global-isel-combiner", "-combiners=Combiner"];
    Command::new("llvm-tblgen-22").args(args).arg(input).output().unwrap().status.success()
}

#[test]
fn a_misspelt_flag_gets_its_name_in_tablegen() {
    let help = |flag: &str| {
        let matched = format!("(match (G_ADD $r, $a, $b, (MIFlags {flag})))");
        let rule =
            format!("def a : GICombineRule<(defs root:$r), {matched}, (apply (COPY $r, $a))>;");
        gisel::rules(&rule).diagnostics.remove(0).help
    };
    assert_eq!(help("nsw").as_deref(), Some("TableGen spells this flag NoSWrap"));
    assert_eq!(help("NoSwarp").as_deref(), Some("did you mean NoSWrap?"));
    assert_eq!(help("x"), None);
}
