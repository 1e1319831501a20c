//! Which passes run, and what each changed as a whole.

use gisel::Options;
use gisel_messages::{Args, Focus, Mark, Release, Scope, Shared};
use gisel_worker::Responder;

use crate::{HOIST, run, setup, sides, texts};

const LEGALIZED: &str =
    "name: f\nlegalized: true\nbody: |\n  bb.0:\n    %x:_(s32) = COPY $w0\n    $w0 = COPY %x\n";

#[test]
fn the_page_and_the_engine_agree_on_the_passes() {
    for line in [
        "",
        "-O0",
        "--whole-pipeline",
        "--whole-pipeline -O0",
        "--whole-pipeline -stop-after=legalizer",
        "--whole-pipeline -run-pass=legalizer",
        "-stop-after=legalizer",
        "-start-before=localizer",
        "-start-after=localizer -stop-after=legalizer",
    ] {
        let args = Args::from_line(line);
        let (options, _) = Options::from_args(&args.0).unwrap();
        assert_eq!(
            args.passes(),
            Vec::from_iter(options.passes.iter().map(|it| it.name())),
            "{line}"
        );
    }
}

#[test]
fn mir_starts_at_the_pass_that_fits_it_unless_passes_are_named() {
    let first = |input, flags| {
        let timeline = Responder::default().run(setup(input, flags)).timeline.unwrap();
        timeline.passes[0].0.clone()
    };
    assert_eq!(first(HOIST, "--fit-passes"), "aarch64-prelegalizer-combiner");
    assert_eq!(
        first("%x:gpr(s32) = COPY $w0\n$w0 = COPY %x", "--whole-pipeline --fit-passes"),
        "instruction-select"
    );
    assert_eq!(first(LEGALIZED, "--fit-passes"), "aarch64-postlegalizer-combiner");
    assert_eq!(first(LEGALIZED, "--whole-pipeline"), "aarch64-prelegalizer-combiner");
}

#[test]
fn a_link_names_the_passes_that_ran_and_opens_with_those_that_were_asked_for() {
    let responder = Responder::default();
    let shared = Shared {
        setup: setup(LEGALIZED, "--llvm=23 --whole-pipeline --fit-passes"),
        step: 0,
        settings: vec![],
    };
    let link = responder.write_link(shared.clone()).unwrap();
    let passes = gisel::Link::decode(&link).unwrap().request.options.passes;
    assert_eq!(passes[0], gisel::Pass::Postlegalizer);
    assert_eq!(responder.read_link(link), Ok(shared));
}

#[test]
fn a_whole_pass_goes_from_what_it_got_to_what_it_left() {
    let (mut responder, _) = run(HOIST, "--whole-pipeline");
    for index in 0..responder.run(setup(HOIST, "--whole-pipeline")).timeline.unwrap().passes.len() {
        let view = responder
            .show(Focus { scope: Scope::Pass(index), reach: 8, ..Focus::default() })
            .unwrap();
        let (sides, (before, after)) = (sides(view.rows), view.steps_done);
        for (lines, steps_done) in
            sides.iter().zip([before, after]).take(1 + usize::from(view.two_sided))
        {
            let file = responder.mir(steps_done);
            let body = file.lines().map(str::trim).filter(|it| it.contains(" = "));
            assert_eq!(texts(lines, |line| line.text.contains(" = ")), Vec::from_iter(body));
        }
        let [old, new] = sides.each_ref().map(|lines| texts(lines, |line| line.mark == Mark::Same));
        assert!(!view.two_sided || old == new, "an unmarked line changed in pass {index}");
    }
}

#[test]
fn untyped_mir_that_the_newest_selector_refuses_is_sent_to_its_own_release() {
    let input = "%x:_(s32) = COPY $s0\n%r:_(s32) = G_FADD %x, %x\n$s0 = COPY %r";
    let advice = |input: &str| {
        let problems =
            Responder::default().run(setup(input, "--llvm=23 --whole-pipeline")).problems;
        problems.iter().find_map(|it| it.release)
    };
    assert_eq!(
        (advice(input), advice(&input.replace("s32", "f32"))),
        (Some(Release::Llvm22), None)
    );
}
