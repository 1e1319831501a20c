//! The calls that the page makes of a worker. Each is a method of the worker's `Responder`.
//!
//! A call is one message of postcard bytes, and so is its answer. A worker also posts `null` when it
//! is ready, and a string as it panics.

use serde::{Deserialize, Serialize};

use crate::Release;
use crate::data::*;
use crate::setup::{Args, Setup};

/// Hands the list of calls to another macro, so that both ends are made from it. Each starts with
/// the kind of worker that answers it.
#[macro_export]
macro_rules! with_calls {
    ($then:ident) => {
        $then! {
            BOTH Run run(setup: Setup) -> RunReport;
            ENGINE Show show(focus: Focus) -> Option<StepView>;
            ENGINE Draw draw(step: usize, half: Half, blocks: bool) -> Option<Graph>;
            ENGINE Explain explain(word: Word) -> Option<Hover>;
            ENGINE Attempts attempts(pick: Pick) -> Attempts;
            ENGINE RuleReport rule_report(rule: String) -> RuleReport;
            ENGINE Mir mir(steps_done: usize) -> String;
            ENGINE Continue continue_from(steps_done: usize) -> Option<Setup>;
            CHECKER Compare compare(setup: Setup, rival: Rival, reach: u32) -> Result<Comparison, String>;
            CHECKER Evaluate evaluate(setup: Setup, focus: Focus, values: TypedValues) -> Option<StepView>;
            CHECKER Judge judge(steps: Vec<usize>) -> Vec<Judgement>;
            CHECKER JudgeRule judge_rule(setup: Setup, rule: String) -> RuleCheck;
            CHECKER Reduce reduce(setup: Setup, goal: Goal) -> Result<Reduction, String>;
            CHECKER Export export(setup: Setup, kind: ExportKind, step: usize, link: String) -> Result<Export, String>;
            ENGINE Reference reference(release: Release) -> Reference;
            ENGINE RuleList rule_list(release: Release, other: Release) -> Vec<RuleEntry>;
            ENGINE RuleExample rule_example(basis: Setup, rule: String) -> Option<Setup>;
            ENGINE Disabled disabled_rules(setup: Setup) -> Vec<String>;
            ENGINE Switch switch_rules(setup: Setup, names: Vec<String>, on: bool) -> Args;
            ENGINE Grid grid(opcode: String, args: Args, of_run: bool) -> Grid;
            ENGINE CellExample cell_example(basis: Setup, opcode: String, at: (usize, usize), of_run: bool) -> Option<Setup>;
            ENGINE ReadArgs read_args(line: String) -> Result<Args, String>;
            ENGINE ReadRunLine read_run_line(input: String) -> Option<RunLine>;
            ENGINE WriteLink write_link(shared: Shared) -> Result<String, String>;
            ENGINE ReadLink read_link(link: String) -> Result<Shared, String>;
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
