//! Plays a lesson before any reader does, to find what would go wrong for them.

use gisel_messages::{Problem, Role, Setup, Severity};

use crate::content::{Chapter, Mistake, Page};
use crate::task::Submission;
use crate::view::View;

/// A page as it opens, or its solution.
pub struct Trial<'a> {
    pub setup: Setup,
    page: &'a Page,
    view: View,
    is_solution: bool,
}

impl Chapter {
    pub fn trials(&self) -> Vec<Trial<'_>> {
        let mut trials = Vec::new();
        for page in &self.pages {
            let (setup, view) = page.scene.over(&Setup::default());
            let solution = page.has_solution().then(|| page.solution.over(&setup));
            trials.push(Trial { setup, page, view, is_solution: false });
            if let Some((setup, view)) = solution {
                trials.push(Trial { setup, page, view, is_solution: true });
            }
        }
        trials
    }
}

impl Trial<'_> {
    pub fn needs_verdicts(&self) -> bool {
        self.page.task.iter().any(|(kind, _)| kind == "verdict")
    }

    /// `run` is `None` if nothing could run.
    pub fn mistakes(&self, problems: &[Problem], run: Option<&Submission>) -> Vec<Mistake> {
        // A page may be about a pass that stops.
        let has_stopped =
            run.is_some_and(|run| run.timeline.steps.iter().any(|it| it.role == Role::Failure));
        let error = problems.iter().find(|it| it.severity == Severity::Error && !has_stopped);
        let found = match (error, run) {
            (Some(error), _) => vec![format!("has an error: {}", error.message)],
            (None, Some(run)) => self.missing(run).into_iter().chain(self.misjudged(run)).collect(),
            (None, None) => vec!["does not run".into()],
        };
        found.iter().map(|predicate| self.mistake(predicate)).collect()
    }

    pub fn mistake(&self, predicate: &str) -> Mistake {
        let subject = if self.is_solution { "the solution of" } else { "the page" };
        let message = format!("{subject} \"{}\" {predicate}", self.page.title);
        Mistake { line: self.page.line, message }
    }

    /// What the settings name, and the run does not have.
    fn missing(&self, run: &Submission) -> Vec<String> {
        let scene = if self.is_solution { &self.page.solution } else { &self.page.scene };
        let has_step = |name: &str| run.timeline.steps.iter().any(|it| it.name.contains(name));
        let has_pass = |name: &str| run.timeline.passes.iter().any(|(it, _)| it == name);
        let missing = [
            ("step", self.view.sought.as_ref().filter(|name| !has_step(name))),
            ("pass", scene.pass.as_ref().filter(|name| !has_pass(name))),
            ("line", scene.line.as_ref().filter(|text| !run.input.contains(*text))),
            ("line", scene.follow.as_ref().filter(|text| !run.input.contains(*text))),
        ];
        let said = |(kind, name): (_, Option<_>)| Some(format!("has no {kind} \"{}\"", name?));
        missing.into_iter().filter_map(said).collect()
    }

    fn misjudged(&self, run: &Submission) -> Option<String> {
        match (self.is_solution, run.solves(self.page)) {
            _ if self.page.task.is_empty() => None,
            (false, true) => Some("is solved before the reader does anything".into()),
            (true, false) => Some("does not solve it".into()),
            _ => None,
        }
    }
}
