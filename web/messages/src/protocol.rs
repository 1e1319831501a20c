//! The calls that the page makes of a worker. Each is a method of the worker's `Responder`.
//!
//! A call is one message of postcard bytes, and so is its answer. A worker is first sent the
//! first part of the engine, compiled, and later the rest. It posts `null` when it is ready, a
//! string as it fails, a job's progress as an array that holds the bytes of a `Progress`, and the rest
//! of the engine if it had to download that itself.

use serde::{Deserialize, Serialize};

use crate::Release;
use crate::data::*;
use crate::setup::{Args, Setup};

/// Hands the list of calls to another macro, so that both ends are made from it.
#[macro_export]
macro_rules! with_calls {
    ($then:ident) => {
        $then! {
            Run run(setup: Setup) -> RunReport;
            Show show(focus: Focus) -> Option<StepView>;
            Draw draw(step: usize, half: Half, blocks: bool) -> Option<Graph>;
            Explain explain(word: Word) -> Option<Hover>;
            Attempts attempts(pick: Pick) -> Attempts;
            RuleReport rule_report(rule: String) -> RuleReport;
            Mir mir(steps_done: usize) -> String;
            Continue continue_from(steps_done: usize) -> Option<Setup>;
            Compare compare(setup: Setup, rival: Rival, reach: u32) -> Result<Comparison, String>;
            Evaluate evaluate(setup: Setup, focus: Focus, values: TypedValues) -> Option<StepView>;
            Judge judge(steps: Vec<usize>) -> Vec<Judgement>;
            JudgeRule judge_rule(setup: Setup, rule: String, base: String) -> RuleCheck;
            Hunt hunt(setup: Setup, seed: u64, count: u64) -> Result<Haul, String>;
            Reduce reduce(setup: Setup, goal: Goal) -> Result<Reduction, String>;
            Export export(setup: Setup, kind: ExportKind, step: usize, link: String) -> Result<Export, String>;
            Reference reference(release: Release) -> Reference;
            RuleList rule_list(release: Release, other: Release) -> Vec<RuleEntry>;
            RuleExample rule_example(basis: Setup, rule: String) -> Option<Setup>;
            Disabled disabled_rules(setup: Setup) -> Vec<String>;
            Switch switch_rules(setup: Setup, names: Vec<String>, on: bool) -> Args;
            Grid grid(opcode: String, rules: String, args: Args, of_run: bool) -> Grid;
            CellExample cell_example(basis: Setup, opcode: String, at: (usize, usize), of_run: bool) -> Option<Setup>;
            ReadArgs read_args(line: String) -> Result<Args, String>;
            ReadRunLine read_run_line(input: String) -> Option<RunLine>;
            WriteLink write_link(shared: Shared) -> Result<String, String>;
            ReadLink read_link(link: String) -> Result<Shared, String>;
        }
    };
}

macro_rules! define_call {
    ($($variant:ident $method:ident($($argument:ident: $ty:ty),*) -> $answer:ty;)*) => {
        #[derive(Serialize, Deserialize)]
        pub enum Call {
            $($variant { $($argument: $ty),* },)*
        }
    };
}
with_calls!(define_call);
