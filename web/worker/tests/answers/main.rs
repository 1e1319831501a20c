//! What the page is told about a run, checked against the engine's own output.

mod assembly;
mod lineage;
mod options;
mod patterns;
mod pipeline;
mod recorded;
mod rules;
mod steps;
mod takeaways;
mod versus;

use gisel_messages::{Args, Line, Release, Row, RuleEntry, Setup};
use gisel_worker::Responder;

const HOIST: &str = "\
%x:_(s32) = COPY $w0
%y:_(s32) = COPY $w1
%a:_(s64) = G_ZEXT %x
%b:_(s64) = G_ZEXT %y
%r:_(s64) = G_XOR %a, %b
%k:_(s64) = G_CONSTANT i64 7
%q:_(s64) = G_UDIV %r, %k
$x0 = COPY %q";

const PRELEGALIZER: &str = "-run-pass=aarch64-prelegalizer-combiner";

fn setup(input: &str, flags: &str) -> Setup {
    Setup { input: input.into(), args: Args::from_line(flags), ..Setup::default() }
}

fn run(input: &str, flags: &str) -> (Responder, usize) {
    let mut responder = Responder::default();
    let report = responder.run(setup(input, flags));
    assert_eq!(report.problems.iter().find(|it| it.severity == gisel::Severity::Error), None);
    (responder, report.timeline.unwrap().steps.len())
}

fn built_ins() -> Vec<RuleEntry> {
    Responder::default().rule_list(Release::Llvm22, Release::Llvm22)
}

fn sides(rows: Vec<Row>) -> [Vec<Line>; 2] {
    let mut sides = [Vec::new(), Vec::new()];
    for row in rows {
        if let Row::Lines(before, after) = row {
            sides[0].extend(before);
            sides[1].extend(after);
        }
    }
    sides
}

fn texts(lines: &[Line], wanted: impl Fn(&Line) -> bool) -> Vec<&str> {
    lines.iter().filter(|line| wanted(line)).map(|line| line.text.as_str()).collect()
}
