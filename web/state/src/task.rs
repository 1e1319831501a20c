//! Whether a lesson's exercise is done. `docs/lessons.md` lists the conditions.

use gisel_messages::{Args, Role, Timeline};

use crate::content::Page;
use crate::verdicts::Verdicts;

/// What the reader's run did.
pub struct Submission<'a> {
    pub input: &'a str,
    pub timeline: &'a Timeline,
    pub output: &'a str,
    pub verdicts: &'a Verdicts,
}

impl Submission<'_> {
    pub fn solves(&self, page: &Page) -> bool {
        self.has_run_passes_of(page) && page.task.iter().all(|(kind, text)| self.meets(kind, text))
    }

    /// Switching a pass off, or making it fail, solves nothing.
    fn has_run_passes_of(&self, page: &Page) -> bool {
        let wanted = Args::from_line(page.scene.flags.as_deref().unwrap_or_default()).passes();
        let has_run = |pass: &&str| self.timeline.passes.iter().any(|(name, _)| name == pass);
        wanted.iter().all(has_run) && self.timeline.steps.iter().all(|it| it.role != Role::Failure)
    }

    fn meets(&self, kind: &str, text: &str) -> bool {
        let fires = || self.timeline.steps.iter().any(|step| step.name.contains(text));
        let is_wrong = || self.verdicts.tally().wrong > 0;
        match kind {
            "fires" => fires(),
            "never" => !fires(),
            "has" => has_line_with(self.output, text),
            "lacks" => !has_line_with(self.output, text),
            "keeps" => has_line_with(self.input, text),
            "within" => text.parse().is_ok_and(|most| instruction_count(self.output) <= most),
            "verdict" => self.verdicts.is_complete() && is_wrong() == (text == "wrong"),
            _ => false,
        }
    }
}

/// In the body of a printed function.
fn instruction_count(output: &str) -> usize {
    let body = output.rsplit("\nbody:").next().unwrap_or_default();
    let lines = body.lines().skip(1).filter_map(|line| line.strip_prefix("    "));
    let is_of_block = |line: &str| line.starts_with("liveins:") || line.starts_with("successors:");
    lines.filter(|line| !line.trim().is_empty() && !is_of_block(line)).count()
}

/// Whether a line has these words in this order. Others, such as more flags, may stand between.
fn has_line_with(text: &str, words: &str) -> bool {
    text.lines().any(|line| {
        let after = |rest, word| str::split_once(rest, word).map(|(_, rest)| rest);
        words.split_whitespace().try_fold(line, after).is_some()
    })
}
