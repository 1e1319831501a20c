//! What the page is told about a run, checked against the engine's own output.

use gisel_messages::{Args, Focus, Half, Line, Mark, Pick, Row, Setup};
use gisel_worker::Session;

const HOIST: &str = "\
%x:_(s32) = COPY $w0
%y:_(s32) = COPY $w1
%a:_(s64) = G_ZEXT %x
%b:_(s64) = G_ZEXT %y
%r:_(s64) = G_XOR %a, %b
%k:_(s64) = G_CONSTANT i64 7
%q:_(s64) = G_UDIV %r, %k
$x0 = COPY %q";

/// It has branches, phis, and types to widen and to narrow.
const LOOP: &str = "
define i8 @f(ptr %p, i128 %n) {
entry:
  br label %loop
loop:
  %i = phi i128 [ 0, %entry ], [ %next, %loop ]
  %v = load i8, ptr %p
  %w = mul i8 %v, 4
  %both = call { i8, i1 } @llvm.uadd.with.overflow.i8(i8 %w, i8 %v)
  %next = add i128 %i, 1
  %more = icmp ult i128 %next, %n
  br i1 %more, label %loop, label %done
done:
  %r = extractvalue { i8, i1 } %both, 0
  ret i8 %r
}";

fn setup(input: &str, flags: &str) -> Setup {
    Setup { input: input.into(), args: Args::from_line(flags), ..Setup::default() }
}

fn run(input: &str, flags: &str) -> (Session, usize) {
    let mut session = Session::default();
    let outcome = session.run(setup(input, flags));
    assert_eq!(outcome.problems.iter().find(|it| it.severity == gisel::Severity::Error), None);
    (session, outcome.timeline.unwrap().steps.len())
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

#[test]
fn each_diff_starts_where_the_last_one_ended_and_marks_all_that_changed() {
    for input in [HOIST, LOOP] {
        let (mut session, steps) = run(input, "");
        let mut diff =
            |step| sides(session.show(Focus { step, half: Half::Apply, reach: 8 }).unwrap().rows);
        for step in (2..=steps).rev() {
            let ([before, after], [_, earlier]) = (diff(step), diff(step - 1));
            let ids = |lines: &[Line]| lines.iter().map(|line| line.inst).collect::<Vec<_>>();
            assert_eq!(ids(&before), ids(&earlier), "step {step}");
            let is_unmarked =
                |line: &Line| line.inst.is_some() && matches!(line.mark, Mark::Same | Mark::Reused);
            assert!(
                texts(&before, is_unmarked)
                    .iter()
                    .all(|text| texts(&after, is_unmarked).contains(text)),
                "step {step}"
            );
        }
    }
}

#[test]
fn every_step_can_be_drawn_and_continued_from() {
    let (mut session, steps) = run(LOOP, "");
    for step in 0..=steps {
        for (half, blocks) in [(Half::Match, false), (Half::Apply, false), (Half::Apply, true)] {
            let graph = session.draw(step, half, blocks).unwrap();
            assert!(graph.nodes.iter().all(|node| node.x + node.width / 2 <= graph.width));
        }
        let Setup { input, args, .. } = session.continue_from(step).unwrap();
        run(&input, &args.line());
    }
}

#[test]
fn a_miss_says_why() {
    let (mut session, _) = run(&format!("{HOIST}\n$x1 = COPY %a"), "-stop-before=legalizer");
    let attempts = session.attempts(Pick::SourceLine(5));
    let hoist = attempts.iter().find(|it| it.rule.starts_with("hoist_logic")).unwrap();
    assert_eq!(hoist.result, Err("%a has 2 uses".into()));
}

#[test]
fn switches_stay_short_and_leave_the_users_rules_on() {
    let session = Session::default();
    let all: Vec<_> = session.reference().rules.into_iter().map(|rule| rule.name).collect();
    let none = session.switch_rules(String::new(), Args::default(), all.clone(), false);
    let one = session.switch_rules(String::new(), none, vec!["mul_to_shl".into()], true);
    assert!(one.line().len() < 600, "{}", one.line());
    assert_eq!(session.disabled_rules(String::new(), one.clone()).len(), all.len() - 1);

    let rules = "def mine : GICombineRule<(defs root:$r), (match (G_XOR $r, $a, $b)), (apply (G_OR $r, $a, $b))>;";
    let outcome =
        Session::default().run(Setup { rules: rules.into(), ..setup(HOIST, &one.line()) });
    assert_eq!(outcome.timeline.unwrap().steps[0].name, "mine");
    assert!(!session.switch_rules(String::new(), one, all, true).line().contains("rule"));
}

#[test]
fn renumbered_registers_are_no_difference_from_the_defaults() {
    assert_eq!(Session::default().compare_with_defaults(setup(HOIST, ""), 0), []);
    let flags = "-stop-before=legalizer -aarch64prelegalizercombiner-disable-rule=hoist_logic_op_with_same_opcode_hands";
    let [before, after] = sides(Session::default().compare_with_defaults(setup(HOIST, flags), 0));
    let is_changed = |line: &Line| line.mark != Mark::Same;
    assert_eq!((texts(&before, is_changed).len(), texts(&after, is_changed).len()), (2, 3));
}

#[test]
fn an_error_keeps_the_last_run() {
    let (mut session, _) = run(HOIST, "");
    let output = session.mir(usize::MAX);
    let outcome = session.run(setup("; 😀\n%a:_(s8) = G_NOPE", ""));
    assert_eq!(outcome.problems[0].place.map(|it| (it.from, it.line)), Some((16, 2)));
    assert_eq!((outcome.timeline, session.mir(usize::MAX)), (None, output));
}

#[test]
fn the_page_prints_in_the_same_style_as_the_command() {
    let input = "%a:_(s8), %b:_(s8) = G_UNMERGE_VALUES %x(s16)\n$b0 = COPY %a\n$b1 = COPY %b";
    let input = format!("%x:_(s16) = G_POISON\n{input}");
    for style in ["--for-llc", "-simplify-mir"] {
        let (mut session, _) = run(&input, &format!("-run-pass=cse {style}"));
        let options = gisel::Options::from_args(&["-run-pass=cse", style]).unwrap().0;
        let output = gisel::run(&gisel::Request::new(&input, options)).output;
        assert_eq!(Some(session.mir(usize::MAX)), output);
    }
}
