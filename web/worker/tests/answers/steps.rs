//! The steps as the page shows them.

use gisel_messages::{Focus, Half, Line, Mark, Setup, TypedValues, Word};
use gisel_worker::Responder;

use crate::{HOIST, run, setup, sides, texts};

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

#[test]
fn each_diff_starts_where_the_last_one_ended_and_marks_all_that_changed() {
    for input in [HOIST, LOOP] {
        let (mut responder, steps) = run(input, "");
        let mut diff = |step| {
            sides(responder.show(Focus { step, reach: 8, ..Focus::default() }).unwrap().rows)
        };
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
    let (mut responder, steps) = run(LOOP, "");
    for step in 0..=steps {
        for (half, blocks) in [(Half::Match, false), (Half::Apply, false), (Half::Apply, true)] {
            let graph = responder.draw(step, half, blocks).unwrap();
            assert!(graph.nodes.iter().all(|node| node.x + node.width / 2 <= graph.width));
        }
        let Setup { input, args, .. } = responder.continue_from(step).unwrap();
        run(&input, &args.line());
    }
}

#[test]
fn an_error_keeps_the_last_run() {
    let (mut responder, _) = run(HOIST, "");
    let output = responder.mir(usize::MAX);
    let report = responder.run(setup("; 😀\n%a:_(s8) = G_NOPE", ""));
    assert_eq!(report.problems[0].place.map(|it| (it.from, it.line)), Some((16, 2)));
    assert_eq!((report.timeline, responder.mir(usize::MAX)), (None, output));
}

#[test]
fn the_page_prints_in_the_same_style_as_the_command() {
    let input = "%a:_(s8), %b:_(s8) = G_UNMERGE_VALUES %x(s16)\n$b0 = COPY %a\n$b1 = COPY %b";
    let input = format!("%x:_(s16) = G_POISON\n{input}");
    for style in ["--for-llc", "-simplify-mir"] {
        let (mut responder, _) = run(&input, &format!("-run-pass=cse {style}"));
        let options = gisel::Options::from_args(&["-run-pass=cse", style]).unwrap().0;
        let output = gisel::run(&gisel::Request::new(&input, options)).output;
        assert_eq!(Some(responder.mir(usize::MAX)), output);
    }
}

fn hover(responder: &mut Responder, text: &str, line: u32, steps_done: usize) -> String {
    let hover =
        responder.explain(Word { text: text.into(), line: Some(line), steps_done }).unwrap();
    let details = hover.details.into_iter().map(|(name, value)| format!("\n{name}: {value}"));
    hover.title + &details.collect::<String>()
}

#[test]
fn hover_in_the_editor_describes_the_step_on_show() {
    let (mut responder, steps) = run(HOIST, "-stop-before=legalizer");
    assert!(hover(&mut responder, "%r", 5, 0).contains("Definition: %r:_(s64) = G_XOR"));
    assert!(hover(&mut responder, "%r", 5, steps).contains("Definition: %r:_(s64) = G_ZEXT"));
    assert!(hover(&mut responder, "%a", 3, steps).contains("It is gone after step"));
}

#[test]
fn a_line_of_another_function_gets_no_answer_about_this_one() {
    let function =
        |name| format!("---\nname: {name}\nbody: |\n  bb.0:\n    %x:_(s32) = COPY $w0\n...\n");
    let (mut responder, _) = run(&(function("f") + &function("g")), "");
    assert!(hover(&mut responder, "%x", 5, 0).contains("Definition"));
    assert!(hover(&mut responder, "%x", 11, 0).contains("not in the body of f"));
    let note = responder.attempts(gisel_messages::Pick::SourceLine(11)).note;
    assert!(note.unwrap().contains("not in the body of f"));
}

#[test]
fn ir_has_hovers_and_a_first_step_that_shows_it() {
    let (mut responder, _) = run(LOOP, "-stop-after=irtranslator");
    assert!(hover(&mut responder, "%w", 8, 0).contains("= G_MUL"));
    assert!(hover(&mut responder, "%w", 8, 0).starts_with("%w is %"));
    assert!(hover(&mut responder, "%p", 7, 0).contains("= COPY $x0"));
    assert!(hover(&mut responder, "%both", 9, 0).contains("Becomes"));
    assert!(hover(&mut responder, "icmp", 11, 0).contains("G_ICMP"));
    let view = responder.show(Focus::default()).unwrap();
    let [lines, _] = sides(view.rows);
    assert!(texts(&lines, |_| true).into_iter().eq(LOOP.trim().lines().map(str::trim)));
}

#[test]
fn a_value_left_from_another_function_overrides_no_register() {
    let ending = |may_pin| {
        let typed = [("%x", "6"), ("%a", "200")].map(|(a, b)| (a.into(), b.into())).into();
        let (focus, values) = (Focus::default(), TypedValues { typed, may_pin });
        let input = "%x:_(s32) = COPY $w0\n%a:_(s32) = G_ADD %x, %x\n$w0 = COPY %a\nRET_ReallyLR implicit $w0";
        Responder::default()
            .evaluate(setup(input, ""), focus, values)
            .unwrap()
            .evaluation
            .unwrap()
            .ending
    };
    assert!(ending(false).contains("12"), "{}", ending(false));
    assert!(ending(true).contains("200"), "{}", ending(true));
}
