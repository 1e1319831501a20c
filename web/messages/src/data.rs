//! What the worker sends to the page. Steps count from 1 here, and step 0 is the input.

use std::ops::Range;

use gisel_mir::config::Release;
use gisel_mir::diag::{Severity, Source};
use serde::{Deserialize, Serialize};

use crate::setup::{Args, Setup};

/// How a step is shown, as names and values. Links and drafts keep them.
pub type Settings = Vec<(String, String)>;

macro_rules! data {
    ($($item:item)*) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
        $item
    )*};
}

data! {
    #[derive(Default)]
    pub struct RunReport {
        pub functions: Vec<String>,
        /// The one that was chosen.
        pub function: String,
        pub problems: Vec<Problem>,
        pub is_ir: bool,
        /// Those of the input, if it is a log.
        pub dumps: Vec<Dump>,
        pub own_rules: Vec<OwnRule>,
        /// `None` if nothing could run. The worker then keeps the last run.
        pub timeline: Option<Timeline>,
    }

    pub struct Dump {
        pub title: String,
        /// Whether it is read when none is chosen.
        pub is_default: bool,
    }

    /// One of the user's rules.
    pub struct OwnRule {
        pub name: String,
        pub line: u32,
        /// Whether it takes the place of a built-in rule.
        pub is_copy: bool,
        pub is_applied_in_cxx: bool,
    }

    pub struct Problem {
        pub severity: Severity,
        pub source: Source,
        pub message: String,
        pub help: Option<String>,
        pub place: Option<Place>,
        /// The release that it advises.
        pub release: Option<Release>,
    }

    /// A range of text in the editor's terms: UTF-16 offsets, and a line and column from 1.
    #[derive(Copy)]
    pub struct Place {
        pub from: u32,
        pub to: u32,
        pub line: u32,
        pub column: u32,
    }

    #[derive(Default)]
    pub struct Timeline {
        pub has_branches: bool,
        /// Each pass that ran, by llc's name, with how many steps it took.
        pub passes: Vec<(String, usize)>,
        /// The passes that were asked for, and that the input is already past.
        pub skipped: Vec<String>,
        pub steps: Vec<StepRow>,
        /// Whether the function ends as machine instructions.
        pub is_selected: bool,
    }

    pub struct StepRow {
        pub name: String,
        pub role: Role,
        /// The step that it is folded under.
        pub parent: Option<usize>,
    }

    #[derive(Copy)]
    pub enum Role {
        Translation,
        Rule,
        OwnRule,
        Action,
        Tidying,
        Failure,
    }

    /// Which step to show, and how.
    #[derive(Copy, Default)]
    pub struct Focus {
        pub step: usize,
        pub scope: Scope,
        pub half: Half,
        /// The instruction whose lineage is wanted.
        pub picked: Option<Pick>,
        /// How many times the user has asked for more lines.
        pub reach: u32,
    }

    /// How much of the run a listing is about.
    #[derive(Copy, Default)]
    pub enum Scope {
        #[default]
        Step,
        /// All that a pass changed, by its index in the timeline.
        Pass(usize),
        /// The function after the last step, with its assembly.
        Assembly,
    }

    #[derive(Copy, Default)]
    pub enum Half {
        Match,
        #[default]
        Apply,
    }

    #[derive(Default)]
    pub struct StepView {
        pub step: usize,
        pub scope: Scope,
        /// How many steps are done on the side before, and on the side after.
        pub steps_done: (usize, usize),
        /// Whether the rows have a side for after.
        pub two_sided: bool,
        /// Whether the rows are the IR that has yet to be translated.
        pub is_ir: bool,
        pub rows: Vec<Row>,
        pub facts: Facts,
        /// The lines of the input that the step is about.
        pub source_lines: Vec<u32>,
        /// How many instructions are illegal before and after, while the legalizer runs.
        pub illegal: Option<(usize, usize)>,
        pub evaluation: Option<Evaluation>,
        pub lineage: Option<Lineage>,
    }

    /// Where an instruction came from, and what becomes of it.
    #[derive(Default)]
    pub struct Lineage {
        /// The instruction, unless a line of the input was picked.
        pub subject: Option<String>,
        pub is_ir: bool,
        /// Lines of the input, each with its number.
        pub origins: Vec<(u32, String)>,
        pub steps: Vec<usize>,
        /// What is left of it after the last step.
        pub results: Vec<Line>,
        /// Why there is no result, or what was left out.
        pub note: Option<String>,
    }

    pub struct Assembly {
        /// A line for each instruction. Empty if it leaves no code, or none that is known here.
        pub spelling: String,
        pub meaning: String,
    }

    pub enum Row {
        /// One line that stays, or a run of lines that change: before, and after.
        Lines(Vec<Line>, Vec<Line>),
        /// This many lines are left out.
        Fold(usize),
    }

    #[derive(Default)]
    pub struct Line {
        pub text: String,
        /// The instruction's index. A block's header has none.
        pub inst: Option<usize>,
        pub mark: Mark,
        pub is_illegal: bool,
        /// Whether it is in the lineage on show.
        pub is_kin: bool,
        pub values: Vec<String>,
        pub assembly: Option<Assembly>,
    }

    #[derive(Copy, Default)]
    pub enum Mark {
        #[default]
        Same,
        Root,
        Matched,
        Erased,
        Dead,
        /// A line that changes, as it was.
        Old,
        /// A line that changed, as it is.
        New,
        Built,
        Reused,
        MovedFrom,
        MovedTo,
    }

    #[derive(Default)]
    pub struct Facts {
        pub summary: Vec<String>,
        pub bindings: Vec<(String, String)>,
        pub guards: Vec<String>,
        /// The variables of a match's C++, as it returned.
        pub locals: Vec<(String, String)>,
        /// Some flags, and what became of them.
        pub flags: Vec<(String, String)>,
        pub query: Option<String>,
        /// The lines of the legality table, and whether each is the one that answered.
        pub table: Vec<(String, bool)>,
        pub ir: Option<String>,
        /// The machine instructions that the step built.
        pub selected: Vec<Assembly>,
    }

    /// What the interpreter is given.
    #[derive(Default)]
    pub struct TypedValues {
        /// Each input's name, and what was typed for it.
        pub typed: Vec<(String, String)>,
        /// Whether they may also override what the code computes, as those of a counterexample do.
        pub may_pin: bool,
    }

    #[derive(Default)]
    pub struct Evaluation {
        /// Each input's name and type.
        pub inputs: Vec<(String, String)>,
        /// How the run ended, before the step and after it.
        pub ending: String,
        pub error: Option<String>,
    }

    #[derive(Default)]
    pub struct Graph {
        pub width: i32,
        pub height: i32,
        pub nodes: Vec<Node>,
        pub edges: Vec<Edge>,
        /// How many nodes did not fit.
        pub left_out: usize,
    }

    pub struct Node {
        /// The middle of its top side.
        pub x: i32,
        pub y: i32,
        pub width: i32,
        pub title: String,
        pub subtitle: String,
        pub mark: Mark,
    }

    pub struct Edge {
        /// SVG path data.
        pub path: String,
        pub mark: Mark,
    }

    /// A word under the pointer.
    pub struct Word {
        pub text: String,
        /// Its line, if it is in the input's editor.
        pub line: Option<u32>,
        pub steps_done: usize,
    }

    /// What to say about a word.
    pub struct Hover {
        pub title: String,
        pub details: Vec<(String, String)>,
    }

    #[derive(Copy)]
    pub enum Pick {
        SourceLine(u32),
        /// An instruction, as it is after some steps.
        Inst { index: usize, steps_done: usize },
    }

    /// A rule that was tried on an instruction.
    pub struct Attempt {
        pub pass: String,
        pub rule: String,
        pub inst: String,
        /// The first test that failed, or else the step at which it fired.
        pub result: Result<usize, String>,
    }

    #[derive(Default)]
    pub struct Attempts {
        pub attempts: Vec<Attempt>,
        /// Why there are none, or what was left out.
        pub note: Option<String>,
    }

    /// What one rule did in the whole run.
    #[derive(Default)]
    pub struct RuleReport {
        /// The counts, and how much of the lists was left out.
        pub summary: String,
        /// Each step, with the instruction that it fired on.
        pub fired: Vec<(usize, String)>,
        pub misses: Vec<Miss>,
    }

    pub struct Miss {
        pub inst: String,
        pub reason: String,
        /// The passes in which it missed so.
        pub passes: Vec<String>,
    }

    /// The run that another is compared with.
    #[derive(Copy, Default)]
    pub enum Rival {
        /// The same release, without the user's rules, switches and proposals.
        #[default]
        Defaults,
        OtherRelease,
    }

    /// The output beside that of a rival.
    pub struct Comparison {
        /// Empty if no line differs.
        pub rows: Vec<Row>,
        pub notes: Vec<String>,
        /// Where the two runs first part and, if they meet again, where they part for good.
        pub partings: Vec<Parting>,
    }

    pub struct Parting {
        pub sentence: String,
        /// The step of the user's run to look at.
        pub step: usize,
    }

    pub struct RuleEntry {
        pub name: String,
        pub group: String,
        /// Its place in each combiner that has it.
        pub numbers: Vec<String>,
        pub summary: String,
        pub source: String,
        /// Whether its source is all of it, so that a copy can be edited.
        pub is_pattern: bool,
        pub is_selection: bool,
        pub is_proposal: bool,
        pub has_example: bool,
        /// What LLVM gets wrong with it.
        pub warning: Option<String>,
        /// How it differs in the other release.
        pub difference: Option<Difference>,
    }

    pub struct Difference {
        /// Such as "new in 23".
        pub label: String,
        pub sentence: String,
        /// Whether only the other release has the rule.
        pub is_absent: bool,
    }

    #[derive(Default)]
    pub struct Reference {
        /// The names of the rules that no release has.
        pub proposals: Vec<String>,
        /// Words with their meanings, for completion.
        pub opcodes: Vec<(String, String)>,
        pub machine_opcodes: Vec<(String, String)>,
        pub rule_words: Vec<(String, String)>,
        /// The opcodes that the legality explorer can show.
        pub explorable: Vec<String>,
    }

    pub struct Judgement {
        pub verdict: Verdict,
        pub explanation: String,
        /// A counterexample's inputs, for the interpreter.
        pub inputs: Vec<(String, String)>,
    }

    #[derive(Copy)]
    pub enum Verdict {
        Proved,
        Tested,
        Counterexample,
        Unknown,
    }

    #[derive(Default)]
    pub struct Grid {
        pub opcode: String,
        pub caption: String,
        /// What the grid depends on besides the options.
        pub note: Option<String>,
        pub columns: Vec<String>,
        pub rows: Vec<(String, Vec<Option<Cell>>)>,
        /// The table as C++.
        pub chain: String,
        /// Whether that is one of the user's, and not the built-in.
        pub is_users: bool,
        /// What is wrong with the user's chains.
        pub problem: Option<String>,
    }

    pub struct Cell {
        /// The action in a word.
        pub action: String,
        pub description: String,
        /// Whether the built-in table says otherwise.
        pub is_changed: bool,
        /// Its row and column, by which its example is asked for.
        pub at: (usize, usize),
    }

    /// What must stay true while a function is reduced, of the step with this name.
    pub enum Goal {
        Fires(String),
        Wrong(String),
    }

    pub struct Reduction {
        pub input: String,
        /// How many instructions of MIR the function had, and has.
        pub before: usize,
        pub after: usize,
    }

    #[derive(Copy)]
    pub enum ExportKind {
        LitTest,
        Markdown,
    }

    /// Text to take away, with what its reader should know.
    pub struct Export {
        pub text: String,
        pub notes: Vec<String>,
        /// The name to save it under.
        pub file: String,
    }

    /// What a test's RUN line asks for.
    pub struct RunLine {
        /// `None` if gisel cannot follow it.
        pub args: Option<Args>,
        pub note: String,
    }

    /// What a link holds.
    pub struct Shared {
        pub setup: Setup,
        pub step: usize,
        pub settings: Settings,
    }
}

impl Timeline {
    /// The steps of each pass, counted from 1.
    pub fn steps_by_pass(&self) -> impl Iterator<Item = (&str, Range<usize>)> {
        self.passes.iter().scan(1, |next, (name, count)| {
            *next += count;
            Some((name.as_str(), *next - count..*next))
        })
    }

    /// Steps count from 1, since 0 is the input.
    pub fn row(&self, step: usize) -> Option<&StepRow> {
        self.steps.get(step.checked_sub(1)?)
    }
}

impl Role {
    pub fn is_rule(self) -> bool {
        matches!(self, Self::Rule | Self::OwnRule)
    }

    /// The checker compares MIR with MIR, and only a step that finished.
    pub fn is_judged(self) -> bool {
        !matches!(self, Self::Translation | Self::Failure)
    }
}

impl Judgement {
    pub fn of_stopped_checker(reason: &str) -> Self {
        let explanation = format!("The checker stopped: {reason}.");
        Self { verdict: Verdict::Unknown, explanation, inputs: Vec::new() }
    }
}

impl Verdict {
    /// The higher, the worse.
    pub fn gravity(self) -> u8 {
        match self {
            Self::Proved => 0,
            Self::Tested => 1,
            Self::Unknown => 2,
            Self::Counterexample => 3,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Proved => "proved",
            Self::Tested => "tested",
            Self::Counterexample => "counterexample",
            Self::Unknown => "unknown",
        }
    }
}
