//! Replaying a trace gives the run's output, from any direction.

use gisel_aarch64::combines::known_rules;
use gisel_aarch64::pipeline::{self, declaration};
use gisel_aarch64::{AArch64, subtarget};
use gisel_mir::config::{self, OptLevel};
use gisel_mir::edit::Editor;
use gisel_mir::mir::Function;
use gisel_mir::text::{body_text, parse_function};
use gisel_mir::trace::{Replay, Trace};
use gisel_passes::pass::Job;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

const OPERATIONS: [&str; 10] = [
    "G_ADD",
    "nsw G_SUB",
    "G_MUL",
    "G_AND",
    "G_XOR",
    "G_SHL",
    "G_UDIV",
    "G_SMIN",
    "G_ROTL",
    "G_UADDSAT",
];

fn function() -> impl Strategy<Value = String> {
    let instruction = (0..OPERATIONS.len(), any::<usize>(), any::<usize>());
    let bits = prop::sample::select(vec![7, 8, 32, 64, 88]);
    (bits, -2..9, prop::collection::vec(instruction, 1..12)).prop_map(|(bits, constant, body)| {
        let mut lines = vec![
            "%p:_(p0) = COPY $x0".to_owned(),
            format!("%0:_(s{bits}) = G_LOAD %p :: (load (s{bits}))"),
            format!("%1:_(s{bits}) = G_CONSTANT i{bits} {constant}"),
        ];
        for (result, (operation, a, b)) in (2..).zip(&body) {
            lines.push(format!(
                "%{result}:_(s{bits}) = {} %{}, %{}",
                OPERATIONS[*operation],
                a % result,
                b % result
            ));
        }
        format!("{}\nG_STORE %{}, %p :: (store (s{bits}))", lines.join("\n"), body.len() + 1)
    })
}

fn run(input: &str, tracing: bool) -> (Function, Option<Trace>) {
    let config = config::Config { subtarget: subtarget::plain(), ..Default::default() };
    let (target, known) = (AArch64(config.subtarget), known_rules("", config.release));
    let mut editor = Editor::new(parse_function(input).unwrap(), config, tracing);
    for pass in pipeline::at(OptLevel::O2).into_iter().map(declaration) {
        let rules = pass.combiner.and_then(|combiner| known.select(combiner, &[]).ok());
        let mut notes = Vec::new();
        let job = Job { rules: rules.as_ref(), ..Job::new(&mut editor, &target, &mut notes) };
        if pass.run_on(job).is_err() {
            break;
        }
    }
    editor.finish()
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(22), failure_persistence: None, ..Config::default() })]

    #[test]
    fn replay_reaches_every_state(input in function(), stop in any::<usize>()) {
        let ((output, trace), (untraced, _)) = (run(&input, true), run(&input, false));
        let trace = &trace.unwrap();
        let (mut replay, stop) = (Replay::new(trace), stop % (trace.steps.len() + 1));
        let going_on = body_text(replay.seek(trace, stop));
        prop_assert_eq!(body_text(replay.seek(trace, usize::MAX)), body_text(&untraced));
        prop_assert_eq!(&body_text(replay.seek(trace, stop)), &going_on);
        let mut from_the_end = Replay::at_end(trace, output);
        prop_assert_eq!(body_text(from_the_end.seek(trace, stop)), going_on);
        prop_assert_eq!(body_text(replay.seek(trace, 0)), body_text(&trace.input));
    }
}
