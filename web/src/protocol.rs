//! The calls that the page makes of a worker. Each is a method of [`gisel::page::Session`].
//!
//! A call is one message of postcard bytes, and so is its answer. A worker also posts `null` when it
//! is ready, and a string as it panics.

use gisel::page::{Args, Focus, Goal, Half, Pick, Setup, Takeaway};
use serde::{Deserialize, Serialize};

/// Hands the list of calls to another macro, so that both ends are made from it.
macro_rules! with_calls {
    ($then:ident) => {
        $then! {
            Run run(setup: Setup) -> Outcome;
            Show show(focus: Focus) -> Option<StepView>;
            Draw draw(step: usize, half: Half, blocks: bool) -> Option<Graph>;
            Explain explain(word: String, steps_done: usize) -> Option<Hover>;
            Attempts attempts(pick: Pick) -> Vec<Attempt>;
            OwnAttempts own_attempts() -> Vec<Attempt>;
            Mir mir(steps_done: usize) -> String;
            Continue continue_from(steps_done: usize) -> Option<Setup>;
            Compare compare_with_defaults(reach: u32) -> Vec<Row>;
            Judge judge(steps: Vec<usize>) -> Vec<Judgement>;
            JudgeRule judge_rule(setup: Setup, rule: String) -> Judgement;
            Reduce reduce(setup: Setup, goal: Goal) -> Result<String, String>;
            Export export(what: Takeaway, step: usize, link: String) -> Result<Document, String>;
            Reference reference() -> Reference;
            RuleExample rule_example(rule: String) -> Option<Setup>;
            Switch switch_rules(setup: Setup, rules: Vec<String>, on: bool) -> Args;
            Grid grid(opcode: String, args: Args) -> Grid;
            CellExample cell_example(opcode: String, at: (usize, usize)) -> Option<String>;
            ReadArgs read_args(line: String) -> Result<Args, String>;
            ReadRunLine read_run_line(input: String) -> Option<(Option<Args>, String)>;
            ReadFile read_file(bytes: Vec<u8>) -> Result<String, String>;
            WriteLink write_link(setup: Setup, step: usize) -> Result<String, String>;
            ReadLink read_link(link: String) -> Result<(Setup, usize), String>;
        }
    };
}
pub(crate) use with_calls;

macro_rules! define_call {
    ($($variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Call {
            $($variant { $($argument: $ty),* },)*
        }
    };
}
with_calls!(define_call);
