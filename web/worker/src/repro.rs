//! What goes into a bug report: a lit test, Markdown, or a smaller input.

use gisel::Request;
use gisel_mir::diag::Severity;
use gisel_mir::text::{Tidied, llvm};

use super::run::Run;
use super::session::{first_error, sentence};
use super::sharing::request_of;
use super::{Args, Document, Focus, Goal, Half, Line, Mark, Row, Session, Setup, Takeaway};

/// GitHub takes no more characters in an issue.
const LONGEST_ISSUE: usize = 65_536;

impl Session {
    pub fn export(
        &mut self,
        setup: Setup,
        what: Takeaway,
        step: usize,
        link: String,
    ) -> Result<Document, String> {
        let request = shown_alone(self.run_of(setup)?);
        match what {
            Takeaway::LitTest => {
                let gisel::Report { output, diagnostics, .. } = gisel::export(&request);
                let warnings = diagnostics.iter().filter(|it| it.severity == Severity::Warning);
                let notes = warnings.cloned().map(sentence).collect();
                Ok(Document { text: output.ok_or_else(|| first_error(diagnostics))?, notes })
            }
            Takeaway::Markdown => {
                let command = gisel::unstable::llc_command(&request, file_name(&request))
                    .map_err(first_error)?;
                let text = self.markdown(&request, step, &command, &link).unwrap_or_default();
                let note = "This is too long for a GitHub issue. Reduce the input first.";
                Ok(Document {
                    notes: Vec::from_iter((text.len() > LONGEST_ISSUE).then(|| note.into())),
                    text,
                })
            }
        }
    }

    pub fn reduce(&self, setup: Setup, goal: Goal) -> Result<String, String> {
        let (Goal::Fires(step) | Goal::Wrong(step)) = &goal;
        let (request, wrong) =
            (request_of(&setup).map_err(sentence)?, matches!(goal, Goal::Wrong(_)));
        let report = gisel::reduce(&request, setup.function.as_deref(), Some(step), wrong);
        report.output.ok_or_else(|| first_error(report.diagnostics))
    }

    /// The user's text goes only into code blocks, where Markdown leaves it alone.
    fn markdown(
        &mut self,
        request: &Request,
        step: usize,
        command: &str,
        link: &str,
    ) -> Option<String> {
        let language = if file_name(request).ends_with(".ll") { "llvm" } else { "yaml" };
        let mut parts =
            vec![format!("**Input** (`{}`)", file_name(request)), fenced(language, &request.input)];
        if !request.rules.trim().is_empty() {
            parts.extend([
                "**Added rules**, which llc does not have".into(),
                fenced("tablegen", &request.rules),
            ]);
        }
        let run = self.run.as_mut()?;
        if let Some(row) =
            step.checked_sub(1).and_then(|index| run.timeline().steps.into_iter().nth(index))
        {
            let (count, pass) = (run.trace.steps.len(), run.trace.pass_of(step - 1)?.name);
            let view = run.view(Focus { step, half: Half::Apply, reach: 0 });
            let diff = format!("@@ {} @@\n{}", row.name, unified(&view.rows));
            parts.extend([
                format!("**Step {step} of {count}**, in `{pass}`"),
                fenced("diff", &diff),
            ]);
            if row.role.is_judged() {
                let judgement = self.judge(vec![step]).pop()?;
                parts.extend([
                    format!("**Verdict: {}**", judgement.verdict.word()),
                    fenced("text", &judgement.explanation),
                ]);
            } else if !view.two_sided {
                parts.push(fenced("text", &view.facts.summary.join("\n")));
            }
        }
        parts.extend(["**With LLVM 22**".into(), fenced("sh", command)]);
        let own = Args(request.options.to_args());
        let proposed = ["--rule-flags=", "--cse-flags=", "--padding=", "--ir-poison="];
        let proposed =
            proposed.iter().filter_map(|option| Some(format!("`{option}{}`", own.get(option)?)));
        let proposed = proposed.collect::<Vec<_>>().join(", ");
        parts.extend((!proposed.is_empty()).then(|| {
            format!("The step above was taken with {proposed}, which llc does not have.")
        }));
        parts.push(format!("[Open this step in GISel Playground](<{link}>)\n"));
        Some(parts.join("\n\n"))
    }
}

/// The request without the other functions of a MIR file.
fn shown_alone(run: &Run) -> Request {
    let mut request = run.request.clone();
    let has_others = request.input.matches("\nbody:").nth(1).is_some();
    if has_others {
        request.input = run.print_input();
    }
    request
}

fn file_name(request: &Request) -> &'static str {
    if llvm::is_ir(&Tidied::new(&request.input).text) { "input.ll" } else { "input.mir" }
}

fn unified(rows: &[Row]) -> String {
    let mut text = String::new();
    let mut put = |sign, line: &str| text.extend([sign, line, "\n"]);
    let is_context =
        |line: &&Line| matches!(line.mark, Mark::Same | Mark::Matched | Mark::Root | Mark::Reused);
    for row in rows {
        match row {
            Row::Fold(_) => put("  ", "..."),
            Row::Lines(before, after) => {
                before
                    .iter()
                    .for_each(|line| put(if is_context(&line) { "  " } else { "- " }, &line.text));
                after
                    .iter()
                    .filter(|line| !is_context(line))
                    .for_each(|line| put("+ ", &line.text));
            }
        }
    }
    text
}

/// The fence is longer than any run of backticks in the text.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|it| it != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}", text.trim_end())
}

#[cfg(test)]
mod tests {
    #[test]
    fn text_cannot_close_its_fence() {
        assert_eq!(super::fenced("yaml", "a\n```\nb\n"), "````yaml\na\n```\nb\n````");
    }
}
