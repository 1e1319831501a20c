//! MIR that comes inside something else: a log of dumps, or a test's CHECK lines.

use gisel::{Options, Report, Request, dumps, run};

fn read(input: &str, args: &[&str]) -> Report {
    let (mut options, _) = Options::from_args(args).unwrap();
    options.passes.clear();
    run(&Request::new(input, options))
}

fn dump(title: &str, name: &str, opcode: Option<&str>) -> String {
    let body = opcode.map_or(String::new(), |opcode| {
        format!("bb.1.entry:\n  %0:_(s32) = COPY $w0\n  %1:_(s32) = {opcode} %0:_, %0:_\n")
    });
    format!(
        "# *** IR Dump Before {title} ***:\n# Machine code for function {name}: IsSSA\n\n{body}\n\
         # End machine code for function {name}.\n\n"
    )
}

/// A block of the IR is called `body`, as a field of a `.mir` file is.
fn log() -> String {
    let ir = "*** IR Dump Before Verifier ***\ndefine void @f() {\nbody:\n  ret void\n}\n";
    let passes = [("Translator", None), ("Combiner", Some("G_MUL")), ("Legalizer", Some("G_SHL"))];
    let of = |name| passes.map(|(title, opcode)| dump(title, name, opcode)).concat();
    [ir.into(), of("f"), of("g")].concat()
}

#[test]
fn a_log_starts_at_its_first_generic_dump_unless_another_is_chosen() {
    let listed = dumps(&log()).into_iter().map(|it| (it.number, it.title, it.is_default));
    let wanted = [(1, "Translator", false), (2, "Combiner", true), (3, "Legalizer", false)];
    assert!(listed.eq(wanted.map(|(number, pass, is)| (number, format!("Before {pass}"), is))));
    let count = |args: &[&str], opcode| read(&log(), args).output.unwrap().matches(opcode).count();
    assert_eq!([count(&[], "G_MUL"), count(&["--dump=3"], "G_SHL")], [2, 2]);
    assert_eq!(read(&log(), &["--dump=1"]).diagnostics[0].message, "f has no instructions");
    assert_eq!(read(&log(), &["--dump=4"]).diagnostics[0].message, "f has no dump 4, only 1 to 3");
    assert_eq!(dumps("$w0 = COPY $w1"), []);
}

#[test]
fn a_dump_that_is_cut_short_says_so() {
    let whole = dump("Legalizer", "f", Some("G_ADD"));
    let cut = &whole[..whole.find("  %1").unwrap()];
    assert_eq!(read(&whole, &[]).diagnostics, []);
    assert!(read(cut, &[]).diagnostics[0].message.contains("cut short"));
}

const CHECKS: &str = "\
    ; FAST-LABEL: name: twice
    ; FAST: liveins: $w0
    ; FAST-NEXT: {{  $}}
    ; FAST-NEXT: [[COPY:%[0-9]+]]:_(s32) = COPY $w0
    ; FAST-NEXT: %sum:_(s32) = G_ADD [[COPY]], [[COPY]]
    ; FAST-NOT: G_MUL
    ; FAST-NEXT: $w0 = COPY %sum(s32)
    ;
    ; SLOW-LABEL: name: twice
    ; SLOW: [[COPY:%[0-9]+]]:_(s64) = COPY $x0
    ; SLOW-LABEL: name: other
    ; SLOW: [[DEF:%[0-9]+]]:_(s8) = G_IMPLICIT_DEF
";

#[test]
fn check_lines_are_read_as_their_mir() {
    let mir = "---\nname: twice\nbody: |\n bb.0:\n  liveins: $w0\n  %COPY:_(s32) = COPY $w0\n  \
        %sum:_(s32) = G_ADD %COPY, %COPY\n  $w0 = COPY %sum\n\
        ---\nname: other\nbody: |\n bb.0:\n  %DEF:_(s8) = G_IMPLICIT_DEF\n";
    let report = read(CHECKS, &[]);
    assert_eq!(report.output.unwrap(), read(mir, &[]).output.unwrap());
    assert!(report.diagnostics[0].message.contains("CHECK lines"));

    let misspelt = CHECKS.replace("G_ADD", "G_ADDD");
    let error = read(&misspelt, &[]).diagnostics.pop().unwrap();
    assert_eq!(&misspelt[error.span.unwrap().range()], "G_ADDD");
}

#[test]
fn check_lines_of_assembly_are_called_what_they_are() {
    let report = read("; CHECK-LABEL: f:\n; CHECK: add w0, w0, w1\n", &[]);
    assert!(report.output.is_none() && report.diagnostics[0].message.contains("CHECK lines"));
}
