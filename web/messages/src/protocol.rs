//! The calls that the page makes of a worker. Each is a method of the worker's `Session`.
//!
//! A call is one message of postcard bytes, and so is its answer. A worker also posts `null` when it
//! is ready, and a string as it panics.

use serde::{Deserialize, Serialize};

use crate::{Args, Focus, Goal, Half, Pick, Setup, Takeaway};

/// Hands the list of calls to another macro, so that both ends are made from it. Each starts with
/// the kind of worker that answers it.
#[macro_export]
macro_rules! with_calls {
    ($then:ident) => {
        $then! {
            BOTH Run run(setup: Setup) -> Outcome;
            ENGINE Show show(focus: Focus) -> Option<StepView>;
            ENGINE Draw draw(step: usize, half: Half, blocks: bool) -> Option<Graph>;
            ENGINE Explain explain(word: String, steps_done: usize) -> Option<Hover>;
            ENGINE Attempts attempts(pick: Pick) -> Vec<Attempt>;
            ENGINE OwnAttempts own_attempts() -> Vec<Attempt>;
            ENGINE Mir mir(steps_done: usize) -> String;
            ENGINE Continue continue_from(steps_done: usize) -> Option<Setup>;
            CHECKER Compare compare_with_defaults(setup: Setup, reach: u32) -> Vec<Row>;
            CHECKER Evaluate evaluate(setup: Setup, focus: Focus, inputs: Vec<(String, String)>) -> Option<StepView>;
            CHECKER Judge judge(steps: Vec<usize>) -> Vec<Judgement>;
            CHECKER JudgeRule judge_rule(setup: Setup, rule: String) -> (Judgement, Option<Setup>);
            CHECKER Reduce reduce(setup: Setup, goal: Goal) -> Result<String, String>;
            CHECKER Export export(setup: Setup, what: Takeaway, step: usize, link: String) -> Result<Document, String>;
            ENGINE Reference reference() -> Reference;
            ENGINE RuleExample rule_example(rule: String) -> Option<Setup>;
            ENGINE Disabled disabled_rules(rules: String, args: Args) -> Vec<String>;
            ENGINE Switch switch_rules(rules: String, args: Args, names: Vec<String>, on: bool) -> Args;
            ENGINE Grid grid(opcode: String, args: Args) -> Grid;
            ENGINE CellExample cell_example(opcode: String, at: (usize, usize)) -> Option<String>;
            ENGINE ReadArgs read_args(line: String) -> Result<Args, String>;
            ENGINE ReadRunLine read_run_line(input: String) -> Option<(Option<Args>, String)>;
            ENGINE WriteLink write_link(setup: Setup, step: usize) -> Result<String, String>;
            ENGINE ReadLink read_link(link: String) -> Result<(Setup, usize), String>;
        }
    };
}

macro_rules! define_call {
    ($($kind:ident $variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Call {
            $($variant { $($argument: $ty),* },)*
        }
    };
}
with_calls!(define_call);
