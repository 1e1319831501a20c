//! The page's state, and every change to it, with no browser in it.
//!
//! A [`Workspace`] is one tab. It holds a [`Document`], which is saved and shared, the [`Run`] that
//! is derived from it, and a [`View`], which is reset with it.

mod browser;
mod content;
mod document;
mod drafts;
mod files;
mod filing;
mod flag_line;
mod listing;
pub mod options;
mod rehearsal;
pub mod rule_source;
mod run;
mod snapshot;
mod step_tree;
pub mod strip;
mod task;
mod verdicts;
mod view;
mod words;
mod workspace;

pub use browser::{Browser, HistoryEntry};
pub use content::{Bookmark, Chapter, Content, Mistake, Page, Scene, Shelf};
pub use document::Document;
pub use files::{File, head_with_run_line, is_lesson_file};
pub use flag_line::{FlagLine, may_hold_instruction};
pub use listing::DraftRow;
pub use rehearsal::Trial;
pub use run::{Run, RunResult};
pub use snapshot::Snapshot;
pub use step_tree::{StepTree, TreeRow};
pub use task::Submission;
pub use verdicts::{Tally, Verdicts};
pub use view::{Panel, RuleFilter, Stage, View};
pub use words::counted;
pub use workspace::Workspace;
